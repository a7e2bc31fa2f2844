"""The interval that leaderboards and evaluations put round a win rate."""

from math import sqrt

_Z = 1.959963984540054


def wilson(wins: float, games: float) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest with few games and at 0% or 100%."""
    if not games:
        return 0.0, 1.0
    rate, prior = wins / games, _Z**2 / games
    centre = (rate + prior / 2) / (1 + prior)
    margin = sqrt(prior * rate * (1 - rate) + prior**2 / 4) / (1 + prior)
    return (centre - margin if wins else 0.0), (centre + margin if wins < games else 1.0)
