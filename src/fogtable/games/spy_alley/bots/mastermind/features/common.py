"""What several of the networks are shown."""

from fogtable.games.spy_alley.bots.mastermind.facts import (
    embassy,
    lacking,
    nearness,
    progress,
    steps_to,
)
from fogtable.games.spy_alley.bots.mastermind.measures import (
    completion,
    hand,
    lead,
)
from fogtable.games.spy_alley.bots.mastermind.scorecards import Scorecard
from fogtable.games.spy_alley.rules.board import ENTRANCE

Features = tuple[float, ...]


def squashed(count: float, half: float = 2.0) -> float:
    """Between -1 and 1, and a half at `half`."""
    return count / (abs(count) + half)


def standing(me: Scorecard, nation: int) -> Features:
    """One of the player's own sets, and what the table makes of it."""
    items, short = me.items[nation], lacking(me.items[nation], me.wild_cards)
    return (
        completion(me, nation),
        short == 0,
        short == 1,
        items & 1,
        items >> 1 & 1,
        items >> 2 & 1,
        items >> 3,
        steps_to(ENTRANCE - 1, embassy(nation)) > 0,
        nation / 5,
        nearness(nation, hand(me, 0), me.location),
        me.hunch[nation],
        me.face_value[nation],
        me.bought[nation] / 3,
        squashed(lead(me.bought, nation)),
        me.passed_up[nation] > 0,
        squashed(me.bought_before[nation]),
        me.named[nation],
        me.wrongly_called[nation],
        me.ruled_out[nation],
        me.unmasked[nation],
    )


def loot(me: Scorecard, spy: Scorecard, nation: int) -> float:
    """How full a set would be after a takeover."""
    return progress(me.items[nation] | spy.items[nation], me.wild_cards + spy.wild_cards)
