"""One player against three of a house bot."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

import fogtable
from fogtable import Chance
from fogtable.games.spy_alley.rules.actions import Action, ChooseIdentity
from fogtable.games.spy_alley.views.view import View

SEATS = 4
Challenger = Callable[[Chance], Callable[[View], Action]]


@runtime_checkable
class Watcher(Protocol):
    """A player who remembers more of the game than its view does."""

    def watch(self, public: View, action: Action | None) -> None:
        """An opponent's action, or None for a secret one, and what a spectator saw before it."""


def wins(challenger: Challenger, opponent: str, seed: str, number: int) -> bool:
    """Plays game `number` until the challenger has won or cannot.

    As on a server, each of the opponents' moves is made by a fresh bot.
    """
    seed, seat = f"{seed}/{number}", number % SEATS + 1
    match = fogtable.new_match("spy_alley", {"players": SEATS}, seed)
    player = challenger(Chance(seed, "challenger"))
    watcher = player if isinstance(player, Watcher) else None
    while not match.outcome and match.position.state.board.at(seat).active:
        if match.to_move == seat:
            match.act(player(match.view()))
            continue
        bot = match.game.bots[opponent](Chance(seed, f"bot/{match.last_action_id}"))
        action = bot(match.view())
        if watcher:
            watcher.watch(match.view(None), None if isinstance(action, ChooseIdentity) else action)
        match.act(action)
    return bool(match.outcome and match.outcome.winner == seat)
