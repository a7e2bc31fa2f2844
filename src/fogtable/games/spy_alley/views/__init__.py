"""What each seat knows, as data and in words."""
