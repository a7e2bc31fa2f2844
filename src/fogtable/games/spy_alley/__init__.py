"""Spy Alley: the rules, the library calls, views, reviews and bots."""
