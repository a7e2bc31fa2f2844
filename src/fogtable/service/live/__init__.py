"""Reading hosted games: as they are played, and as they were."""
