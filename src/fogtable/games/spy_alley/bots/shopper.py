"""`collector` and `bluffer`, which shop for a list of items and go home once their set is full.

Ratings and evaluations are measured against `bluffer`, so its play must never change, and neither
may the shopping and the way home that it is built on.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import permutations
from typing import Any, TypeVar

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.rules.actions import (
    Accuse,
    Action,
    Buy,
    ChooseIdentity,
    Confiscate,
    Move,
    Pass,
    RollDie,
    UseMoveCard,
)
from fogtable.games.spy_alley.rules.board import (
    BANK_PRICE,
    CONFISCATION_PRICE,
    ENTRANCE,
    NATIONALITIES,
    NATIONALITY_OF,
    SETS,
    SPACES,
    STEPS,
    TOLL,
    WILD_CARD,
    Item,
    Nationality,
    missing,
    route,
    without,
)
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    StartOfTurn,
)
from fogtable.games.spy_alley.rules.memory import Tally
from fogtable.games.spy_alley.views.view import Spy, View


def collector(chance: Chance, view: View) -> Action:
    """Buys only its own set, then heads for its embassy. It accuses only for free."""
    assert view.me.identity
    return Shopper(view, lacking(view.me, [view.me.identity]), chance).play()


_TELLING_LEAD = 2
_DECOYS = list(permutations(NATIONALITIES, 2))


def bluffer(chance: Chance, view: View) -> Action:
    """Collects a decoy set beside its own, and accuses anyone who buys too plainly."""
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


T = TypeVar("T")

# What things are worth to a shopper, in dollars.
_ITEM = 25
_CARD = 12
_PERKS = {
    "draw_move_card": _CARD,
    "draw_free_gift": 10,
    "take_another_turn": 8,
    "border_crossing": -TOLL,
}


def best(choices: Iterable[T], key: Callable[[T], Any], chance: Chance) -> T:
    """The choice with the highest key. A tie is drawn by lot, so that it gives nothing away."""
    scored = [(key(choice), choice) for choice in choices]
    top = max(score for score, _ in scored)
    return chance.choice([choice for score, choice in scored if score == top])


def winning_card(me: Spy) -> int | None:
    if (embassy := me.winning_space) is None:
        return None
    hand = me.move_cards or ()
    return next((card for card in hand if embassy in route(me.location, card, me.money).ends), None)


def lacking(me: Spy, sets: Sequence[Nationality]) -> list[Item]:
    """The items that would bring these sets nearer to full."""
    unfinished = [each for each in sets if missing(each, me.equipment, me.wild_cards)]
    return [item for each in unfinished for item in SETS[each] if item not in me.equipment]


class Shopper:
    def __init__(self, view: View, wanted: Sequence[Item], chance: Chance) -> None:
        self._view, self._me, self._wanted, self._chance = view, view.me, wanted, chance
        self._hand = self._me.move_cards or ()
        self._embassy = self._me.winning_space

    def play(self) -> Action:
        me, chance = self._me, self._chance
        match self._view.phase:
            case AtFork(_, ends):
                return Move(best(ends, lambda end: self.worth(end, self._hand), chance))
            case Buying(_, options, limit):
                wanted = chance.shuffled(item for item in self._wanted if item in options)
                basket = sorted(wanted, key=self._urgency, reverse=True)[:limit]
                return Buy(tuple(sorted(basket))) if basket else Pass()
            case Confiscating(_, targets):
                return self._confiscate(targets)
            case Eliminating(_, seats):
                return self._guess(self._view.players[seats[0] - 1])
            case ChoosingIdentity(_, identities):
                nearest = min(identities, key=lambda n: missing(n, me.equipment, me.wild_cards))
                return ChooseIdentity(nearest)
            case _:
                return self._move()

    def _move(self) -> Action:
        if not self._hand:
            return RollDie()
        card = best(sorted(set(self._hand)), self._worth_of_card, self._chance)
        rolling = sum(self._reach(steps, self._hand) for steps in STEPS)
        return UseMoveCard(card) if self._worth_of_card(card) * len(STEPS) > rolling else RollDie()

    def _worth_of_card(self, card: int) -> int:
        return self._reach(card, without(self._hand, card)) - (0 if self._embassy else _CARD)

    def _reach(self, steps: int, hand: Sequence[int]) -> int:
        ends = route(self._me.location, steps, self._me.money).ends
        return max(self.worth(end, hand) for end in ends)

    def worth(self, location: int, hand: Sequence[int]) -> int:
        """What it is worth to land on a space with these move cards left."""
        if self._embassy:
            return prospects(self._embassy, hand)[location]
        space = SPACES[location]
        if not space.sells:
            # The start pays the same for passing it, so it is not worth aiming at.
            return 0 if space.kind == "start" else _PERKS.get(space.kind, space.pays)
        money = self._me.money
        prices = [BANK_PRICE[item] for item in self._wanted if item in space.sells]
        if not (affordable := [price for price in prices if price <= money]):
            return 0
        count = 1 if space.kind == "black_market" else min(len(prices), money // prices[0])
        return count * _ITEM + max(affordable)

    def _urgency(self, item: Item) -> tuple[int, int]:
        """The set that it has bought less of comes first, and then the dearer item."""
        bought = self._me.dossier.habits.bought[NATIONALITIES.index(NATIONALITY_OF[item])]
        return -bought, BANK_PRICE[item]

    def _confiscate(self, targets: Sequence[tuple[int, Sequence[Item]]]) -> Action:
        takings = [
            Confiscate(seat, item)
            for seat, items in targets
            for item in items
            if item in self._wanted or (item == WILD_CARD and self._wanted)
        ]
        if not takings:
            return Pass()
        return best(
            takings, lambda each: CONFISCATION_PRICE[each.equipment_to_confiscate], self._chance
        )

    def _guess(self, target: Spy) -> Action:
        def suspicion(nationality: Nationality) -> tuple[bool, int]:
            bought = target.dossier.habits.bought[NATIONALITIES.index(nationality)]
            return nationality not in target.dossier.wrongly_called, bought

        return Accuse(target.seat, best(self._view.could_be(target), suspicion, self._chance))


CERTAIN = 1_000_000
"""Prospects are integers, so that every machine breaks a tie in the same way."""
_PATIENCE = 93
"""What a win is worth, in percent, for each turn that it takes."""
_LAPS = 6


def prospects(embassy: int, hand: Sequence[int]) -> Sequence[int]:
    """What landing on each space is worth, if the hand is kept for the last step."""
    return _prospects(embassy, frozenset(hand))


@cache
def _prospects(embassy: int, hand: frozenset[int]) -> tuple[int, ...]:
    worth = [0] * len(SPACES)
    worth[embassy] = CERTAIN
    for _ in range(_LAPS):
        for location in reversed(range(len(SPACES))):
            kind = SPACES[location].kind
            start = ENTRANCE if kind == "move_back" else location
            ahead = [max(worth[end] for end in route(start, n, TOLL).ends) for n in STEPS]
            in_hand = any(ahead[card - 1] == CERTAIN for card in hand)
            turn = CERTAIN - 1 if in_hand else sum(ahead) // len(STEPS)
            if location != embassy:
                worth[location] = turn if kind == "take_another_turn" else turn * _PATIENCE // 100
    return tuple(worth)
