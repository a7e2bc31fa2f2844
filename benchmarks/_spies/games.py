"""One player against three of a house bot."""

from collections.abc import Callable, Iterator

import fogtable
from fogtable import Chance, Match
from fogtable.games.spy_alley.rules.actions import Action
from fogtable.games.spy_alley.views.view import View

SEATS = 4
Player = Callable[[Chance], Callable[[View], Action]]


def steps(players: list[Player], seed: str) -> Iterator[Match]:
    """A match before each action, and at its end. As on a server, each move has a fresh bot."""
    match = fogtable.new_match("spy_alley", {"players": len(players)}, seed)
    while match.to_move:
        yield match
        chance = Chance(seed, f"bot/{match.last_action_id}")
        match.act(players[match.to_move - 1](chance)(match.view()))
    yield match


def wins(challenger: Player, opponent: Player, seed: str, number: int) -> bool:
    """Plays game `number` until the challenger has won or cannot."""
    seat = number % SEATS + 1
    players = [challenger if each == seat else opponent for each in range(1, SEATS + 1)]
    for match in steps(players, f"{seed}/{number}"):
        if not match.position.state.board.at(seat).active:
            break
    return bool(match.outcome and match.outcome.winner == seat)
