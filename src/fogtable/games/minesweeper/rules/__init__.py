"""The board, the deal and the three moves."""
