"""What to buy, and what to confiscate."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from math import fsum

from fogtable.games.spy_alley.bots.mastermind.hunches import Weights
from fogtable.games.spy_alley.bots.mastermind.progress import Holding, gains, holding, losses
from fogtable.games.spy_alley.bots.mastermind.tastes import Tastes
from fogtable.games.spy_alley.rules.actions import Confiscate
from fogtable.games.spy_alley.rules.board import (
    BANK_PRICE,
    CONFISCATION_PRICE,
    FREE_GIFTS,
    Item,
)
from fogtable.games.spy_alley.rules.moving import confiscable
from fogtable.games.spy_alley.views.view import Spy, View

_COPIES = Counter(FREE_GIFTS)


class Market:
    """Prices things for a player who cares about each set as much as `aims` says."""

    def __init__(
        self, view: View, aims: Weights, suspect: Callable[[Spy], Weights], tastes: Tastes
    ) -> None:
        self._view, self._aims, self._suspect, self._tastes = view, aims, suspect, tastes

    def basket(self, options: Iterable[Item], limit: int) -> dict[Item, float]:
        """The best of these that are worth their price, with the profit on each."""
        worth, prize = self._worth, self._tastes.full_set
        profits = [(worth.get(item, 0) * prize - BANK_PRICE[item], item) for item in options]
        best = sorted(profits, reverse=True)[:limit]
        return {item: profit for profit, item in best if profit > 0}

    def gift(self) -> float:
        worth = fsum([each * _COPIES[item] for item, each in self._worth.items()])
        return self._tastes.gift * self._tastes.full_set * worth / len(FREE_GIFTS)

    def confiscation(self) -> tuple[float, Confiscate | None]:
        """The best thing to take, counting the harm to its holder, and the profit on it."""
        return max([(0.0, None), *self._takings()], key=lambda taking: taking[0])

    def _takings(self) -> Iterator[tuple[float, Confiscate]]:
        opponents = self._view.opponents
        for spy in opponents:
            if not (items := confiscable(self._view.me, spy)):
                continue
            harm = _worth_of(spy, self._suspect(spy), losses, self._tastes)
            for item in items:
                worth = self._worth.get(item, 0) * self._tastes.full_set
                worth += harm.get(item, 0) * self._tastes.rival_set / len(opponents)
                yield worth - CONFISCATION_PRICE[item], Confiscate(spy.seat, item)

    @cached_property
    def _worth(self) -> Mapping[Item, float]:
        return _worth_of(self._view.me, self._aims, gains, self._tastes)


def _worth_of(
    spy: Spy, weights: Weights, changes: Callable[[Holding], Mapping[Item, float]], tastes: Tastes
) -> Mapping[Item, float]:
    """In full sets. A wild card counts for every nationality."""
    worth: dict[Item, float] = {}
    for nation, weight in weights.items():
        for item, change in changes(holding(spy, nation, tastes)).items():
            worth[item] = worth.get(item, 0) + weight * change
    return worth
