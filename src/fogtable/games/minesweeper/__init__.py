"""Minesweeper: the board, the hosted rules, the exact odds, reviews and bots."""
