"""A game in arrays: the bot's scorecards, with what only training knows, and the piles."""

import numpy as np

from fogtable.games.spy_alley.bots.mastermind.facts import FACES, NATIONS, TYPES
from fogtable.games.spy_alley.bots.mastermind.scorecards import STYLES
from fogtable.games.spy_alley.rules.board import FREE_GIFTS, MONEY_PER_PLAYER, MOVE_CARDS
from training.compiled import inner

MASTERMIND, BLUFFER, DETECTIVE, READER = range(4)
"""Who sits in a seat. A reader is a mastermind that also knows what the others' moves give away."""
RANDOM, COLLECTOR, HOARDER, BAITER, ABSTAINER, FALSE_COLLECTOR = SCRIPTS = range(4, 10)
NOBODY = -1
WILD_GIFT = NATIONS * TYPES
"""Any other gift is its nationality times `TYPES`, plus its type."""
SHOPPING_STYLES = 3

_COUNTS = "seat active location money wild_cards card_count takeovers identity"
_TALLIES = (
    "items bought passed_up headed_for turned_away bought_before passed_up_before named "
    "wrongly_called ruled_out unmasked victim_could_be victim_bought victim_passed_up out_of_play"
)
SPY = np.dtype(
    [(name, np.int64) for name in _COUNTS.split()]
    + [(name, np.int64, NATIONS) for name in _TALLIES.split()]
    + [(name, np.float64, NATIONS) for name in ("hunch", "face_value", "alone", "odds")]
    + [
        ("cards", np.int64, FACES),
        ("style", np.float64, len(STYLES)),
        ("player", np.int64),
        ("is_stale", np.int64),  # the scorecard has changed since the hunch was formed
        ("traced", np.float64, NATIONS),  # the odds that a reader has worked out
        ("decoys", np.int64, 2),
        ("wanted", np.int64, NATIONS),  # a script's shopping list
        ("shunned", np.int64, NATIONS),  # what a reader may not buy before its first takeover
        ("prior", np.float64, (SHOPPING_STYLES, NATIONS)),  # `detective`'s, at the last takeover
        ("reading", np.float64, (SHOPPING_STYLES, NATIONS)),
    ],
    align=True,
)
PILE = np.dtype([("cards", np.int64, 64), ("top", np.int64), ("count", np.int64)], align=True)
TURN = np.dtype(
    [
        ("seat", np.int64),
        ("phase", np.int64),
        ("about", np.int64),
        ("mover", np.int64),  # whose turn it is, while an heir chooses
        ("targets", np.int64),  # a bit for each seat that the eliminator may still guess at
        ("victim", np.int64),
        ("winner", np.int64),
        ("moves", PILE),
        ("gifts", PILE),
    ],
    align=True,
)
_GIFTS = np.minimum(np.arange(len(FREE_GIFTS)) // 2, WILD_GIFT)


@inner
def deal(players: np.ndarray) -> np.ndarray:
    table = np.zeros(len(players), SPY)
    identities = np.random.permutation(NATIONS)
    for seat in range(len(table)):
        spy = table[seat]
        spy.seat, spy.player, spy.identity = seat, players[seat], identities[seat]
        spy.active, spy.is_stale, spy.money = 1, 1, MONEY_PER_PLAYER * len(table)
        spy.traced.fill(1 / NATIONS)
        spy.prior.fill(1.0)
        spy.decoys[0] = np.random.randint(NATIONS)
        spy.decoys[1] = (spy.decoys[0] + np.random.randint(1, NATIONS)) % NATIONS
    return table


@inner
def begin(turn: np.void) -> None:
    turn.winner = NOBODY
    for card in np.random.permutation(len(MOVE_CARDS)):
        put_back(turn.moves, card % FACES + 1)
    for card in np.random.permutation(len(_GIFTS)):
        put_back(turn.gifts, _GIFTS[card])


@inner
def draw(pile: np.void) -> int:
    card = pile.cards[pile.top]
    pile.top, pile.count = (pile.top + 1) % len(pile.cards), pile.count - 1
    return card


@inner
def put_back(pile: np.void, card: int) -> None:
    pile.cards[(pile.top + pile.count) % len(pile.cards)] = card
    pile.count += 1
