"""When an accusation is worth the risk, if all evidence may be faked."""

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.bots.mastermind.hunches import has_unmasked
from fogtable.games.spy_alley.bots.mastermind.way_home import in_reach
from fogtable.games.spy_alley.rules.actions import Accuse
from fogtable.games.spy_alley.rules.board import EMBASSY, Nationality, full_sets, missing
from fogtable.games.spy_alley.views.view import Spy, View

# In percent. Too few challenges let a plain collector through, and too many feed a false one.
_BY_ITEMS_LACKING = (-30, 5, 30, 50, 60)
_BY_OPPONENTS = {1: 30, 2: 20}
_AFTER_TAKEOVER = -30
"""An heir has full sets that cost them nothing."""


def certain_accusation(view: View) -> Accuse | None:
    for spy in view.opponents:
        if len(identities := view.could_be(spy)) == 1:
            return Accuse(spy.seat, identities[0])
    return None


def challenge(view: View) -> Accuse | None:
    """Perhaps accuses the next player, if their next move could win.

    Leaving it so late makes a bluff cost a whole set and the way home. The lot is drawn once for
    each set, so a bluffer gains nothing by lingering.
    """
    me, spy = view.me, next_player(view)
    assert me.identity
    percent = readiness(me, me.identity, spy, len(view.opponents))
    tickets = [
        (Chance(str(view.lot), f"{spy.seat}/{len(spy.dossier.takeovers)}/{each}").below(100), each)
        for each in threats(view, spy)
        if each not in spy.dossier.wrongly_called or has_unmasked(view, spy, each)
    ]
    if tickets and (lowest := min(tickets))[0] < percent:
        return Accuse(spy.seat, lowest[1])
    return None


def next_player(view: View) -> Spy:
    opponents = view.opponents
    return next((spy for spy in opponents if spy.seat > view.me.seat), opponents[0])


def readiness(guard: Spy, identity: Nationality, spy: Spy, opponents: int) -> int:
    """The percent of threats that a guard challenges: more, the less it has to lose."""
    return (
        _BY_ITEMS_LACKING[missing(identity, guard.equipment, guard.wild_cards)]
        + _BY_OPPONENTS.get(opponents, 0)
        + _AFTER_TAKEOVER * bool(spy.dossier.takeovers)
    )


def threats(view: View, spy: Spy) -> list[Nationality]:
    """The identities under which an opponent's next move could win."""
    full = full_sets(spy.equipment, spy.wild_cards)
    return [
        each
        for each in view.could_be(spy)
        if each in full and in_reach(spy.location, EMBASSY[each])
    ]
