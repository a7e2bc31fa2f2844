"""What a batch of games leaves to learn from."""

from typing import NamedTuple

import numpy as np

from training.networks import SECRETS, SIZES

DECISION = np.dtype(
    [
        ("next", np.int64),  # the same player's next decision, or 0 after their last
        ("won", np.float64),  # after their last
        ("exploited", np.float64),  # after their last: a reader won
        ("is_open", np.float64),  # the table's other players are all scripts
        ("leak", np.float64),  # what it told a reader about the player's identity, in nats
    ],
    align=True,
)
CHOICE = np.dtype(
    [
        ("decision", np.int64),
        ("surprise", np.float64),  # the slope of the log chance of what was chosen
        ("variety", np.float64),  # the slope of the entropy
    ],
    align=True,
)
COUNTS = np.dtype(
    [(name, np.int64) for name in ("hunches", "decisions", "travel", "dealing")], align=True
)
MOST_OPTIONS = 128


class Diary(NamedTuple):
    counts: np.ndarray
    """How many rows are kept. Those after them are scratch space."""
    hunches: np.ndarray
    truths: np.ndarray
    """The right hunch, face value and style. One of the first two is `UNKNOWN`."""
    decisions: np.ndarray
    wants: np.ndarray
    secrets: np.ndarray
    travel: np.ndarray
    travel_choices: np.ndarray
    dealing: np.ndarray
    dealing_choices: np.ndarray


def blank(steps: int) -> Diary:
    def rows(name: str, count: int) -> np.ndarray:
        return np.zeros((count, sum(SIZES[name])), np.float32)

    # Pages that are never written take no memory.
    hunches, options = (steps + 1) * 6, (steps + 1) * MOST_OPTIONS
    return Diary(
        np.zeros(1, COUNTS),
        rows("hunch", hunches),
        np.zeros((hunches, 3), np.int64),
        np.zeros(steps + 1, DECISION),
        rows("wants", steps + 1),
        np.zeros((steps + 1, SECRETS), np.float32),
        rows("travel", options),
        np.zeros(options, CHOICE),
        rows("dealing", options),
        np.zeros(options, CHOICE),
    )
