"""A scorecard, for the hunches."""

from fogtable.games.spy_alley.bots.mastermind.features.common import Features, squashed
from fogtable.games.spy_alley.bots.mastermind.measures import (
    is_full,
    lead,
)
from fogtable.games.spy_alley.bots.mastermind.scorecards import Scorecard


def evidence(spy: Scorecard) -> Features:
    """All that is public about who a player is."""
    return (
        (squashed(spy.takeovers, 1.0), squashed(spy.wild_cards))
        + (_clues(spy, 0) + _clues(spy, 1) + _clues(spy, 2))
        + (_clues(spy, 3) + _clues(spy, 4) + _clues(spy, 5))
    )


def _clues(spy: Scorecard, nation: int) -> Features:
    items = spy.items[nation]
    return (
        items & 1,
        items >> 1 & 1,
        items >> 2 & 1,
        items >> 3,
        is_full(spy, nation),
        spy.bought[nation] / 3,
        max(lead(spy.bought, nation), 0) / 2,
        squashed(spy.passed_up[nation], 4.0),
        spy.passed_up[nation] > 0,
        squashed(spy.headed_for[nation], 1.0),
        squashed(spy.turned_away[nation], 1.0),
        squashed(spy.bought_before[nation]),
        squashed(spy.passed_up_before[nation]),
        spy.named[nation],
        spy.wrongly_called[nation],
        spy.ruled_out[nation],
        spy.unmasked[nation],
        spy.victim_could_be[nation],
        squashed(spy.victim_bought[nation]),
        squashed(spy.victim_passed_up[nation]),
    )
