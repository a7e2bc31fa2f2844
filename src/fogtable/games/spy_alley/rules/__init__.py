"""The game as it is in the box, and what the players remember of it."""
