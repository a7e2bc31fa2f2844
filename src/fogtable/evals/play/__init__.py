"""Playing a run's games, under a referee."""
