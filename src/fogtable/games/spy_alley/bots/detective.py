"""`detective`: works out who is who, hides its own set, and accuses when the odds favour it."""

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.actions import Accuse, Action, UseMoveCard
from fogtable.games.spy_alley.bots.bluffer import decoy
from fogtable.games.spy_alley.bots.shopper import Shopper, winning_card
from fogtable.games.spy_alley.bots.suspicion import suspicions
from fogtable.games.spy_alley.model import Eliminating, StartOfTurn
from fogtable.games.spy_alley.view import View

_SURE = 0.95


def play(chance: Chance, view: View) -> Action:
    me, phase = view.me, view.phase
    assert me.identity
    if isinstance(phase, StartOfTurn) and (card := winning_card(me)):
        return UseMoveCard(card)
    if isinstance(phase, StartOfTurn | Eliminating):
        free = isinstance(phase, Eliminating)
        odds, seat, guess = max(
            (odds, seat, guess)
            for seat, guesses in suspicions(view).items()
            if not isinstance(phase, Eliminating) or seat in phase.targets
            for guess, odds in guesses.items()
        )
        if free or odds > _SURE:
            return Accuse(seat, guess)
    return Shopper(view, [me.identity, decoy(view)], chance).play()
