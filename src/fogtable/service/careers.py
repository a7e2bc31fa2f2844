"""How a player has been doing, from stored results. Every read has a limit, and none reviews."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from typing_extensions import TypedDict

from fogtable.core.bots import bot_names
from fogtable.core.registry import games, leaderboards
from fogtable.service.accounts import house_bot
from fogtable.service.reviews import Reviews
from fogtable.store import Store
from fogtable.store.accounts import User
from fogtable.store.careers import GradedGame, Results, Tally, Terms

BOARDS = 12
PLOTTED_GAMES = 250
RECENT_GAMES = 10
MOST_WAITING = 100
_HURRIED_MOVES = 2000
"""Reviewing several longer games could outlast a host's patience."""


class Example(TypedDict):
    public_id: str
    move: int
    explanation: str


class Habit(TypedDict):
    """One kind of mistake in one kind of game."""

    kind: str
    mistake: str
    count: int
    games: int
    latest: Example


class Habits(NamedTuple):
    reviewed: int
    mistakes: list[Habit]
    """The commonest first."""


class Career(NamedTuple):
    """One player's rated games, or their unrated ones."""

    tallies: dict[str, Tally]
    results: Results
    """On the board that is plotted."""
    habits: Habits


class Comparison(NamedTuple):
    """The careers of one or two players, on the boards that either played last."""

    boards: dict[str, Terms]
    plotted: str | None
    careers: list[Career]


class Careers:
    def __init__(self, store: Store, reviews: Reviews) -> None:
        self._careers, self._standings = store.careers, store.standings
        self._reviews = reviews

    async def compare(self, users: Sequence[User], rated: bool, board: str) -> Comparison:
        """It plots `board` if that is listed, or else the first player's most played."""
        lasts = [await self._last_boards(user, rated) for user in users]
        listed = {tally.board: tally.terms for last in lasts for tally in last}
        boards = dict(list(listed.items())[:BOARDS])
        most = max(next(filter(None, lasts), []), key=lambda tally: tally.games, default=None)
        plotted = board if board in boards else most.board if most else None
        careers = []
        for user, last in zip(users, lasts, strict=True):
            tallies = {tally.board: tally for tally in last}
            older = await self._careers.on_boards(user.slug, [*boards.keys() - tallies.keys()])
            tallies |= {tally.board: tally for tally in older}
            results, graded = Results(), []
            if plotted and tallies:
                results = await self._careers.last_results(user.slug, plotted, PLOTTED_GAMES)
                graded = await self._careers.last_graded(user.slug, rated, RECENT_GAMES)
            careers.append(Career(tallies, results, _habits(graded)))
        return Comparison(boards, plotted, careers)

    async def habits(self, user: User, reader: str) -> Habits:
        """Of rated and unrated games together. Those that have only just ended are reviewed now."""
        waiting = await self._careers.waiting(user.slug, MOST_WAITING)
        short = [public_id for public_id, moves in waiting if 0 < moves <= _HURRIED_MOVES]
        for public_id in short[:RECENT_GAMES]:
            await self._reviews.hurry(public_id, reader)
        graded = [
            game
            for rated in (True, False)
            for game in await self._careers.last_graded(user.slug, rated, RECENT_GAMES)
        ]
        return _habits(sorted(graded, reverse=True)[:RECENT_GAMES])

    async def bots_of(self, kinds: Collection[str]) -> list[User]:
        """The house bots that have a record, and play one of these games if any is given."""
        played = (game for game in games() if game.kind in kinds or not kinds)
        bots = [*map(house_bot, dict.fromkeys(bot for game in played for bot in bot_names(game)))]
        known = await self._careers.with_a_record([bot.slug for bot in bots])
        return [bot for bot in bots if bot.slug in known]

    async def waiting(self, user: User) -> int:
        """How many games are not reviewed yet, up to `MOST_WAITING`."""
        return len(dict(await self._careers.waiting(user.slug, MOST_WAITING)))

    async def running(self, user: User) -> int:
        """How many of their rated games are not over."""
        return sum(each.running for each in (await self._standings.of_user(user.slug)).values())

    async def losses(self, user: User, public_ids: Sequence[str]) -> dict[str, str | None]:
        return await self._careers.losses(user.slug, public_ids)

    async def _last_boards(self, user: User, rated: bool) -> list[Tally]:
        if not (rated and user.role == "bot"):
            return await self._careers.last_boards(user.slug, rated, BOARDS)
        # Of a bot's rated games only the standing is stored.
        standings = await self._standings.of_user(user.slug)
        return [
            Tally(name, _rated_terms(name), each.games, each.wins, each.blunders, each.graded)
            for name in leaderboards()
            if (each := standings.get(name)) and each.games
        ][:BOARDS]


def _rated_terms(leaderboard: str) -> Terms:
    game = leaderboards()[leaderboard]
    asked, bots = game.leaderboards[leaderboard]
    config, _ = game.rate(asked, bots)
    return Terms(game.kind, game.dump_config(config), game.seats(config), bots)


def _habits(latest_first: Iterable[GradedGame]) -> Habits:
    habits: dict[tuple[str, str], Habit] = {}
    reviewed = 0
    for _, public_id, kind, mistakes in latest_first:
        reviewed += 1
        for name, times, move, explanation in mistakes:
            latest = Example(public_id=public_id, move=move, explanation=explanation)
            habit = Habit(kind=kind, mistake=name, count=0, games=0, latest=latest)
            habit = habits.setdefault((kind, name), habit)
            habit["count"] += times
            habit["games"] += 1
    return Habits(reviewed, sorted(habits.values(), key=lambda habit: -habit["count"]))
