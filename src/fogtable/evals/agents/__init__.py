"""Whoever chooses the moves: a bot, a function or a model."""
