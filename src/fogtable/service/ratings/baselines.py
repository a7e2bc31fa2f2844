"""Puts the house bots on the leaderboards, by playing them under the rated rules."""

from contextlib import suppress

from fogtable.core.chance import Chance
from fogtable.core.game import AnyGame
from fogtable.core.match import Match
from fogtable.core.position import Position
from fogtable.core.registry import games
from fogtable.runtime.workers import Workers
from fogtable.service.accounts.users import house_bot
from fogtable.service.ratings.leaderboards import Ratings, Result, with_result
from fogtable.store import Store
from fogtable.store.database import Conflict

GAMES = 100
_ROUND = 5


async def play_baselines(store: Store, ratings: Ratings, workers: Workers) -> None:
    """Plays what is missing, a few games for each bot in turn. Only the totals are stored."""
    entrants = [
        (game, name, bot) for game in games() for name in game.leaderboards for bot in game.bots
    ]
    for target in range(_ROUND, GAMES + 1, _ROUND):
        for game, leaderboard, bot in entrants:
            before = after = await ratings.standing(leaderboard, house_bot(bot).slug)
            for number in range(before.games, target):
                result = await workers.run("baselines", _play, game, leaderboard, bot, number)
                after = with_result(after, result)
            if after is not before:
                with suppress(Conflict):  # another node played the same games
                    await store.write(store.standings.update(before, after))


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
    summary = match.review()["summary"]
    return Result(seat, match.outcome, summary["blunders"], summary["graded"])
