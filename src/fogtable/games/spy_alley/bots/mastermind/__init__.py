"""`mastermind`: shops and travels without looking at its own identity, so neither gives it away."""

from functools import partial

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.bots.mastermind import open_table
from fogtable.games.spy_alley.bots.mastermind.aims import blind_aims
from fogtable.games.spy_alley.bots.mastermind.guard import certain_accusation, challenge
from fogtable.games.spy_alley.bots.mastermind.hunches import (
    Weights,
    drawn,
    has_unmasked,
    hunches,
    normalised,
)
from fogtable.games.spy_alley.bots.mastermind.planner import Planner
from fogtable.games.spy_alley.bots.mastermind.progress import progress
from fogtable.games.spy_alley.bots.mastermind.tastes import TASTES
from fogtable.games.spy_alley.bots.shopper import winning_card
from fogtable.games.spy_alley.rules.actions import (
    Accuse,
    Action,
    Buy,
    ChooseIdentity,
    Move,
    UseMoveCard,
)
from fogtable.games.spy_alley.rules.board import BANK_PRICE, Nationality
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    ChoosingIdentity,
    Eliminating,
    StartOfTurn,
)
from fogtable.games.spy_alley.views.view import View

_EXPECTED_SWAP = 0.25
_PITTANCE = 1
"""At this price anything is worth buying as cover."""


def play(chance: Chance, view: View) -> Action:
    if win := winning_move(view):
        return win
    if open_table.is_open(view):
        return open_table.play(view)
    match view.phase:
        case StartOfTurn() if accusation := certain_accusation(view) or challenge(view):
            return accusation
        case Buying(_, (item,)) if BANK_PRICE[item] <= _PITTANCE:
            return Buy((item,))
        case Eliminating(_, (seat, *_)):
            return Accuse(seat, drawn(hunches(view, view.players[seat - 1]), chance))
        case ChoosingIdentity(_, identities):
            return ChooseIdentity(drawn(identity_odds(view, *identities), chance))
    return Planner(view, blind_aims(view), partial(hunches, view), TASTES).play()


def winning_move(view: View) -> Action | None:
    match view.phase:
        case StartOfTurn() if card := winning_card(view.me):
            return UseMoveCard(card)
        case AtFork(_, (_, alley)) if alley == view.me.winning_space:
            return Move(alley)
    return None


def identity_odds(view: View, kept: Nationality, offered: Nationality) -> Weights:
    """It favours the fuller set, but less so an identity that everyone has seen it offered."""
    me = view.me
    caution = _EXPECTED_SWAP if has_unmasked(view, me, offered) else 1
    return normalised({kept: progress(me, kept), offered: caution * progress(me, offered)})
