"""A run's settings and results, and the folder that keeps them."""
