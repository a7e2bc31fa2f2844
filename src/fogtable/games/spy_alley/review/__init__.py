"""What can be said for certain about a finished game."""
