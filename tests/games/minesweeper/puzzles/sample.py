"""The puzzles that the tests share, since the deeper ones take a while to make."""

from functools import cache

from fogtable import puzzles

SEED = "sample"
_SIZES = {"single": 40, "pair": 40, "chain": 20, "deep": 5, "count": 5, "guess": 30}


def sample(level, task="safest"):
    return _made(level, task)


@cache
def _made(level, task):
    return list(puzzles.generate(_SIZES[level], seed=SEED, level=level, task=task))
