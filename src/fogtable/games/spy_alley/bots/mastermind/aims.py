"""Which sets to collect, and how keenly."""

from fogtable.games.spy_alley.bots.mastermind.hunches import (
    Weights,
    credit,
    latest_habits,
    normalised,
)
from fogtable.games.spy_alley.bots.mastermind.progress import progress
from fogtable.games.spy_alley.rules.board import NATIONALITIES, Nationality
from fogtable.games.spy_alley.views.view import Spy, View

HANDY: tuple[Nationality, ...] = ("french", "german")
"""Their embassies can be reached straight from the ring, with no stop in the alley."""
_HANDINESS = 3
_FAINT = 0.01


def blind_aims(view: View) -> Weights:
    """Every identity that the table thinks the player may have, true or not."""
    me = view.me
    return normalised(
        {
            each: credit(view, me, each)
            * (_HANDINESS if each in HANDY else 1)
            * (_FAINT if _is_disowned(me, each) else 1)
            for each in NATIONALITIES
            if each not in me.dossier.ruled_out
        }
    )


def false_aims(me: Spy) -> Weights:
    """One false set in plain sight, until an accuser's loot fills the true one."""
    assert me.identity
    exposed = me.dossier.ruled_out | me.dossier.wrongly_called | {me.identity}
    decoys = [each for each in NATIONALITIES if each not in exposed and not _is_disowned(me, each)]
    if me.winning_space or not decoys:
        return {me.identity: 1}
    bought = dict(zip(NATIONALITIES, latest_habits(me.dossier).bought, strict=True))
    return {max(decoys, key=lambda each: (bought[each], progress(me, each))): 1}


def _is_disowned(me: Spy, nation: Nationality) -> bool:
    """Nobody accuses another of their own identity."""
    return nation in me.dossier.named and not me.dossier.takeovers
