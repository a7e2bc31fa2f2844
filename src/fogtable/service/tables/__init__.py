"""Hosted games, from the request for a table to its last move."""
