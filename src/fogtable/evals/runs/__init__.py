"""The folder that keeps a run or a tournament."""
