"""A player who shops for a list of items, and goes home once its own set is full.

`bluffer` is built on this and never changes, so neither may this.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from fogtable.core.chance import Chance
from fogtable.games.spy_alley.bots.homing import prospects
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
)
from fogtable.games.spy_alley.views.view import Spy, View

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
