"""What every request passes through, whichever handler answers it."""
