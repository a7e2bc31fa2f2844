"""`bluffer`: collects a decoy set beside its own, and accuses anyone who buys too plainly.

Ratings and evaluations are measured against it, so its play must never change.
"""

from itertools import permutations

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.bots.shopper import Shopper, lacking, winning_card
from fogtable.games.spy_alley.rules.actions import Accuse, Action, UseMoveCard
from fogtable.games.spy_alley.rules.board import NATIONALITIES, Nationality
from fogtable.games.spy_alley.rules.game_board import StartOfTurn
from fogtable.games.spy_alley.rules.memory import Tally
from fogtable.games.spy_alley.views.view import View

_TELLING_LEAD = 2
_DECOYS = list(permutations(NATIONALITIES, 2))


def play(chance: Chance, view: View) -> Action:
    me = view.me
    assert me.identity
    if isinstance(view.phase, StartOfTurn):
        if card := winning_card(me):
            return UseMoveCard(card)
        for spy in view.opponents:
            guess = favourite(spy.dossier.habits.bought)
            if guess and guess in view.could_be(spy) and guess not in spy.dossier.wrongly_called:
                return Accuse(spy.seat, guess)
    return Shopper(view, lacking(me, [me.identity, decoy(view)]), chance).play()


def decoy(view: View) -> Nationality:
    """The same all game, unless the player takes that very identity."""
    assert view.lot is not None
    first, second = _DECOYS[view.lot % len(_DECOYS)]
    return second if first == view.me.identity else first


def favourite(bought: Tally) -> Nationality | None:
    """The nationality of which a player has bought at least two more items than of any other."""
    *_, second, most = sorted(bought)
    return NATIONALITIES[bought.index(most)] if most - second >= _TELLING_LEAD else None
