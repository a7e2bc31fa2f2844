"""Rated results, and the leaderboards that they make."""
