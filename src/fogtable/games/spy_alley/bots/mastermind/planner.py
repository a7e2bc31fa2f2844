"""Where to go, two turns ahead, and what to do on getting there."""

from collections.abc import Callable, Sequence
from functools import cached_property
from math import fsum

from fogtable.games.spy_alley.bots.mastermind.hunches import Weights
from fogtable.games.spy_alley.bots.mastermind.market import Market
from fogtable.games.spy_alley.bots.mastermind.tastes import Tastes
from fogtable.games.spy_alley.bots.mastermind.way_home import (
    ENDS,
    in_reach,
    resting_place,
    way_home,
)
from fogtable.games.spy_alley.rules.actions import Action, Buy, Move, Pass, RollDie, UseMoveCard
from fogtable.games.spy_alley.rules.board import (
    ALLEY,
    ELIMINATOR,
    EMBASSY,
    ENTRANCE,
    SPACES,
    STEPS,
    TOLL,
    full_sets,
    route,
    without,
)
from fogtable.games.spy_alley.rules.game_board import AtFork, Buying, Confiscating
from fogtable.games.spy_alley.rules.moving import on_sale
from fogtable.games.spy_alley.views.view import Spy, View

_APPROACH = range(ENTRANCE - 9, ENTRANCE - 4)
"""Two moves from the eliminator."""
_APPROACHING = 0.75


class Planner:
    """Plays for the sets in `aims`, and never asks which of them is the player's own."""

    def __init__(
        self, view: View, aims: Weights, suspect: Callable[[Spy], Weights], tastes: Tastes
    ) -> None:
        self._view, self._me, self._aims = view, view.me, aims
        self._suspect, self._tastes = suspect, tastes
        self._market = Market(view, aims, suspect, tastes)
        self._hand = self._me.move_cards or ()
        self._card = self._nth_card(max(len(self._hand), 1))
        self._finds: dict[int, float] = {}
        self._onwards: dict[int, tuple[float, Sequence[float]]] = {}

    def play(self) -> Action:
        match self._view.phase:
            case AtFork(_, ends):
                return Move(max(ends, key=lambda end: self.worth(end, frozenset(self._hand))))
            case Buying(_, options, limit):
                basket = self._market.basket(options, limit)
                return Buy(tuple(sorted(basket))) if basket else Pass()
            case Confiscating():
                return self._market.confiscation()[1] or Pass()
        return self._move() if self._hand else RollDie()

    def worth(self, location: int, hand: frozenset[int]) -> float:
        """What it is worth to land on a space with these move cards left."""
        rolling, by_steps = self._onward(resting_place(location))
        best = max([rolling] + [by_steps[card - 1] - self._card for card in hand])
        home = fsum([stake * way_home(embassy, hand)[location] for embassy, stake in self._homes])
        return self._find(location) + self._tastes.next_turn * best + home

    def _move(self) -> Action:
        hand = self._hand
        choices: dict[Action, float] = {
            RollDie(): fsum([self._reach(steps, hand) for steps in STEPS]) / len(STEPS)
        }
        for card in sorted(set(hand)):
            choices[UseMoveCard(card)] = self._reach(card, without(hand, card)) - self._card
        return max(choices, key=choices.__getitem__)

    def _reach(self, steps: int, hand: Sequence[int]) -> float:
        ends = route(self._me.location, steps, self._me.money).ends
        return max([self.worth(end, frozenset(hand)) for end in ends]) + steps * self._tastes.step

    def _onward(self, start: int) -> tuple[float, Sequence[float]]:
        """What the next move would find: on average, and at each distance."""
        if start not in self._onwards:
            find, step = self._find, self._tastes.step
            ahead = enumerate(ENDS[start], 1)
            by_steps = [max(map(find, ends)) + steps * step for steps, ends in ahead]
            self._onwards[start] = fsum(by_steps) / len(STEPS), by_steps
        return self._onwards[start]

    def _find(self, location: int) -> float:
        if location not in self._finds:
            risk = self._exposure if location in ALLEY else 0
            self._finds[location] = self._offering(location) - risk
        return self._finds[location]

    def _offering(self, location: int) -> float:
        space, me, tastes = SPACES[location], self._me, self._tastes
        if space.sells:
            return fsum(self._market.basket(*on_sale(space, me.equipment, me.money)).values())
        match space.kind:
            case "draw_move_card" if self._view.move_pile_size:
                return tastes.fresh_card * self._nth_card(len(self._hand) + 1)
            case "draw_free_gift":
                return self._market.gift()
            case "take_another_turn":
                return tastes.another_turn
            case "sold_top_secret_information":
                return space.pays * tastes.dollar
            case "border_crossing":
                return -TOLL
            case "confiscate_materials":
                return self._market.confiscation()[0]
            case "spy_eliminator":
                opponents = self._view.opponents
                prize = tastes.right_guess if len(opponents) > 1 else tastes.last_guess
                targets = [self._suspect(spy) for spy in opponents if spy.location in ALLEY]
                return prize * fsum([max(weights.values()) for weights in targets])
        return 0

    def _nth_card(self, count: int) -> float:
        glut = self._tastes.card_glut
        return self._tastes.card * glut / (glut + count - 1)

    @cached_property
    def _homes(self) -> list[tuple[int, float]]:
        """The embassy of each full set, and what getting there is worth."""
        full, prize = full_sets(self._me.equipment, self._me.wild_cards), self._tastes.homecoming
        return [(EMBASSY[each], prize * aim) for each, aim in self._aims.items() if each in full]

    @cached_property
    def _exposure(self) -> float:
        """The cost of standing in the alley while others may land on the eliminator."""
        guesses = fsum(map(_chance_to_guess, self._view.opponents))
        return self._tastes.found_out * guesses * max(self._aims.values())


def _chance_to_guess(spy: Spy) -> float:
    tries = spy.move_card_count + 1
    hit: float = 1 - 5**tries / 6**tries
    if in_reach(spy.location, ELIMINATOR):
        return hit
    return _APPROACHING * hit if spy.location in _APPROACH else 0
