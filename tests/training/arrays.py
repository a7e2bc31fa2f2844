"""A real match as training holds it."""

from dataclasses import asdict

import numpy as np

from fogtable.games.spy_alley.bots.mastermind import question_of
from fogtable.games.spy_alley.bots.mastermind.facts import SETS, TYPES
from fogtable.games.spy_alley.bots.mastermind.scorecards import scorecards
from fogtable.games.spy_alley.rules.board import NATIONALITIES
from training.table import NOBODY, SPY, TURN, WILD_GIFT, put_back

GIFTS = [item for items in SETS for item in items[:TYPES]]
JUDGEMENTS = ("hunch", "face_value", "style", "alone", "odds")


def scorecards_of(match):
    """Each with its own secrets, while its player is in."""
    seats = range(1, len(match.view().players) + 1)
    cards = [asdict(scorecards(match.view(seat))[seat - 1]) for seat in seats]
    return [{name: card[name] for name in card if name not in JUDGEMENTS} for card in cards]


def arrays_of(match):
    cards, board = scorecards_of(match), match.position.state.board
    table, turn = (
        np.zeros(len(cards), SPY).view(np.recarray),
        np.zeros(1, TURN).view(np.recarray)[0],
    )
    for spy, card, player in zip(table, cards, board.players, strict=True):
        for name, value in card.items():
            spy[name] = value
        spy.identity = NATIONALITIES.index(player.identity)
    turn.phase, turn.about = question_of(board.phase)
    turn.seat, turn.mover, turn.winner = board.phase.seat - 1, board.phase.seat - 1, NOBODY
    for card in board.move_pile:
        put_back(turn.moves, card)
    for gift in board.gift_pile:
        put_back(turn.gifts, GIFTS.index(gift) if gift in GIFTS else WILD_GIFT)
    return table, turn
