"""Agents against each other, at one table."""
