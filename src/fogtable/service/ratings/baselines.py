"""Puts the house bots on the leaderboards, by playing them under the rated rules."""

import logging
from contextlib import suppress

from fogtable.core.chance import Chance
from fogtable.core.errors import is_passing
from fogtable.core.game import AnyGame
from fogtable.core.match import Match
from fogtable.core.position import Position
from fogtable.core.registry import leaderboards
from fogtable.core.review import Totals
from fogtable.runtime.workers import Workers
from fogtable.service.accounts.users import house_bot
from fogtable.service.ratings.scores import Result, with_result
from fogtable.store import Store
from fogtable.store.database import Conflict

log = logging.getLogger(__name__)

GAMES = 100
_ROUND = 5


class Baselines:
    def __init__(self, store: Store, workers: Workers) -> None:
        self._store = store
        self._workers = workers
        self._entrants = [(name, bot) for name, game in leaderboards().items() for bot in game.bots]

    async def play(self) -> None:
        """Plays what is missing, a few games for each bot in turn. Only the totals are stored."""
        for target in range(_ROUND, GAMES + 1, _ROUND):
            for leaderboard, bot in list(self._entrants):
                try:
                    await self._play_up_to(target, leaderboard, bot)
                except Exception as error:
                    if is_passing(error):
                        raise
                    log.exception("The bot %s has no baseline on %s", bot, leaderboard)
                    self._entrants.remove((leaderboard, bot))

    async def _play_up_to(self, target: int, leaderboard: str, bot: str) -> None:
        game, standings = leaderboards()[leaderboard], self._store.standings
        before = after = await standings.get(leaderboard, house_bot(bot).slug)
        for number in range(before.games, target):
            result = await self._workers.run("baselines", _play, game, leaderboard, bot, number)
            after = with_result(after, result)
        if after is not before:
            with suppress(Conflict):  # another node played the same games
                await self._store.write(*standings.update(before, after))


def _play(game: AnyGame, leaderboard: str, bot: str, number: int) -> Result:
    asked, opponents = game.leaderboards[leaderboard]
    config, _ = game.rate(asked, opponents)
    seed = f"baseline/{leaderboard}/{number}"
    seat = number % game.seats(config) + 1
    names = [*opponents[: seat - 1], bot, *opponents[seat - 1 :]]
    players = [game.bots[name](Chance(seed, f"bot/{place}")) for place, name in enumerate(names)]
    match = Match(Position.first(game, config, seed))
    for _ in range(game.max_actions(config)):
        if match.to_move is None:
            break
        match.act(players[match.to_move - 1](match.view()))
    match.halt()
    assert match.outcome
    if opponents:
        return Result(seat, match.outcome)
    summary: Totals = match.review()["summary"]
    return Result(seat, match.outcome, summary["blunders"], summary["graded"])
