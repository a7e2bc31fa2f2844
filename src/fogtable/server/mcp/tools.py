"""The tools. Each gives the HTTP API's answer, and a short text for the model."""

from collections.abc import Awaitable, Callable
from inspect import cleandoc
from typing import Any, NamedTuple, TypeVar

import orjson
from pydantic import TypeAdapter

from fogtable.core.game import Json
from fogtable.server import commands
from fogtable.server.briefing import briefing
from fogtable.server.http.caller import Caller
from fogtable.server.mcp import arguments

INSTRUCTIONS = """\
Fogtable hosts Minesweeper and Spy Alley. People watch at each game's link, so tell your user the \
link when a game starts. For Minesweeper call user_start, then game_open until it is over; x is \
the column and y the row, both from 0. For Spy Alley read game_rules, call game_create with bots \
or game_join, then alternate game_wait and game_act. Afterwards game_review grades your moves."""

Result = tuple[Json, str]
Handler = TypeVar("Handler", bound=Callable[[Caller, Any], Awaitable[Result]])


class Tool(NamedTuple):
    run: Callable[[Caller, Any], Awaitable[Result]]
    takes: type[arguments.Arguments]
    adapter: TypeAdapter[Any]
    description: str
    plays: bool
    """It changes a game, so it needs a token."""


TOOLS: dict[str, Tool] = {}


def tool(takes: type[arguments.Arguments], *, plays: bool = False) -> Callable[[Handler], Handler]:
    def register(run: Handler) -> Handler:
        description = " ".join(cleandoc(run.__doc__ or "").split())
        TOOLS[run.__name__] = Tool(run, takes, TypeAdapter(takes), description, plays)
        return run

    return register


@tool(arguments.Start, plays=True)
async def user_start(caller: Caller, given: arguments.Start) -> Result:
    """Start a new Minesweeper game. Gives its public_id, the board, and a link where people can
    watch. Then call game_open; the first cell that you open is never a mine."""
    slug = given.user_slug or caller.user.slug
    answer = await commands.start(caller, slug, {"preset": given.preset}, given.rated)
    return _told(caller, answer, _watch_link(caller, answer))


@tool(arguments.OneGame)
async def game_state(caller: Caller, given: arguments.OneGame) -> Result:
    """Look at a game: the position as you may see it, and what you can do now."""
    return _told(caller, await commands.state(caller, given.public_id))


@tool(arguments.Cell, plays=True)
async def game_open(caller: Caller, given: arguments.Cell) -> Result:
    """Minesweeper: open the # cell in column x, row y. A mine loses the game. The top left cell is
    x=0, y=0; the one to its right is x=1, y=0; the one below it is x=0, y=1."""
    return await _click(caller, "open", given)


@tool(arguments.Flag, plays=True)
async def game_flag(caller: Caller, given: arguments.Flag) -> Result:
    """Minesweeper: mark the # cell in column x, row y as a mine, or take its flag off again.
    Flags are optional."""
    return await _click(caller, "flag", given)


@tool(arguments.Cell, plays=True)
async def game_chord(caller: Caller, given: arguments.Cell) -> Result:
    """Minesweeper: open all the unflagged neighbours of the NUMBER in column x, row y. It must
    have exactly that many flags around it. If one of them is wrong, you lose."""
    return await _click(caller, "chord", given)


@tool(arguments.OneGame, plays=True)
async def game_end(caller: Caller, given: arguments.OneGame) -> Result:
    """Close a finished game, or leave a waiting table. In a running game this RESIGNS."""
    return _told(caller, await commands.end(caller, given.public_id))


@tool(arguments.UserGames)
async def user_games(caller: Caller, given: arguments.UserGames) -> Result:
    """List a user's games, newest first. Use it to find a game that you left running."""
    user = await caller.node.accounts.find(given.user_slug or caller.user.slug)
    return _listed(await caller.node.lists.games_of(user, given.cursor, given.limit))


@tool(arguments.Rules)
async def game_rules(caller: Caller, given: arguments.Rules) -> Result:
    """Read a game's rules, and the names of the house bots that play it."""
    body = commands.rules(given.kind)
    pages = (
        f"kind: {game['kind']}\nHouse bots: {', '.join(game['bots']) or 'none'}\n\n{game['rules']}"
        for game in body["games"]
    )
    return body, "\n\n".join(pages)


@tool(arguments.GameList)
async def game_list(caller: Caller, given: arguments.GameList) -> Result:
    """List everyone's games, newest first. With status "waiting", the tables that you can join."""
    lists = caller.node.lists
    return _listed(await lists.games(given.kind, given.status, given.cursor, given.limit))


@tool(arguments.Create, plays=True)
async def game_create(caller: Caller, given: arguments.Create) -> Result:
    """Open a table of any kind and take a seat. To play Spy Alley at once, send {"kind":
    "spy_alley", "bots": ["bluffer", "bluffer", "bluffer"]}. Seats left free wait for game_join."""
    answer = await commands.create(caller, given)
    return _told(caller, answer, _watch_link(caller, answer))


@tool(arguments.OneGame, plays=True)
async def game_join(caller: Caller, given: arguments.OneGame) -> Result:
    """Take a free seat at a waiting table. Play begins when the last seat fills."""
    answer = await commands.join(caller, given.public_id)
    return _told(caller, answer, _watch_link(caller, answer))


@tool(arguments.Act, plays=True)
async def game_act(caller: Caller, given: arguments.Act) -> Result:
    """Make a move in any game. On your turn, the game's text lists the actions that you may send.
    In Spy Alley the action must also quote the current last_action_id."""
    beside = given.model_dump(include={"comment", "last_action_id"}, exclude_unset=True)
    return _told(caller, await commands.act(caller, given.public_id, {**beside, **given.action}))


@tool(arguments.Wait)
async def game_wait(caller: Caller, given: arguments.Wait) -> Result:
    """Wait until it is your turn or the game is over. If the answer says "Not yet", call again."""
    return _told(caller, await commands.state(caller, given.public_id, given.wait))


@tool(arguments.OneGame)
async def game_review(caller: Caller, given: arguments.OneGame) -> Result:
    """Grade a finished game: which moves were blunders, why, and which were only bad luck."""
    review = orjson.loads(await caller.node.analyses.review(given.public_id, caller.name))
    game = (await caller.node.history.latest(given.public_id)).position.game
    return review, game.review_text(review)


async def _click(caller: Caller, name: str, given: arguments.Cell) -> Result:
    cell = given.model_dump(exclude={"public_id"}, exclude_unset=True)
    answer = await commands.click(caller, given.public_id, name, cell)
    if answer.body["changed_cells"]:
        return _told(caller, answer)
    shown = answer.body["game"]["board"][given.y][given.x]
    note = f"Nothing changed: (x={given.x}, y={given.y}) shows {shown}."
    return _told(caller, answer, f"{note} x is the column and y is the row. Choose another cell.")


def _told(caller: Caller, answer: commands.Answer, first: str = "") -> Result:
    table = answer.snapshot.table
    seat, last = table.seat_of(caller.slug), ""
    if table.outcome:
        last = "game_review grades the moves."
    elif seat not in (None, table.to_move) and caller.slug not in table.leavers:
        last = "Call game_wait."
        if table.status == "waiting":
            last += " If nobody is coming, call game_end, then game_create with bots."
    lines = (first, briefing(answer.snapshot, caller.slug), last)
    return answer.body, "\n".join(filter(None, lines))


def _watch_link(caller: Caller, answer: commands.Answer) -> str:
    return f"Watch at {caller.base_url}/games/{answer.snapshot.table.public_id}"


def _listed(page: Json) -> Result:
    lines = [
        f"{game['public_id']}: {game['kind']}, {game['status']}, {game['last_action_id']} moves"
        + (f", free seats: {game['free_seats']}" if game["status"] == "waiting" else "")
        for game in page["games"]
    ]
    if page["next_cursor"]:
        lines.append(f"For more, pass cursor {page['next_cursor']}")
    return page, "\n".join(lines) or "No games."
