"""From results to figures, intervals and comparisons."""
