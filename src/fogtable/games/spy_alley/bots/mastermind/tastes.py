"""What things are worth to a planner, in dollars."""

from typing import NamedTuple


class Tastes(NamedTuple):
    """The defaults are `mastermind`'s. The benchmark's exploiters have others."""

    discounts: tuple[float, ...] = (0.8, 0.8, 0.65, 0.6)
    """The part of its worth that a set keeps without its password, disguise, codebook and key."""
    full_set: float = 600
    homecoming: float = 360
    """Landing on the embassy with its set."""
    rival_set: float = 300
    """Taking a full set from the only opponent. It is shared out among several."""
    right_guess: float = 270
    last_guess: float = 675
    """A right guess at the only opponent."""
    found_out: float = 450
    card: float = 40
    """The first move card."""
    card_glut: float = 5
    """So many move cards halve the worth of the next."""
    fresh_card: float = 1.2
    """Drawing a card, over what it is worth in the hand."""
    gift: float = 0.7
    """A gift, over what it adds to the sets."""
    dollar: float = 0.6
    """A dollar picked up, which may never find a use."""
    another_turn: float = 10
    step: float = 1.25
    next_turn: float = 0.6
    """The weight of what the next turn could bring."""


TASTES = Tastes()
