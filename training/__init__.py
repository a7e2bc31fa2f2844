"""Fits `mastermind`'s networks, and players that exploit it. See docs/spy-alley-bots.md."""
