"""Spy Alley: the rules, the library calls, views, reviews and bots."""

from fogtable.games.spy_alley.library import Result, User, execute_action, new_game

__all__ = ["Result", "User", "execute_action", "new_game"]
