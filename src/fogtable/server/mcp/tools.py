"""The tools. Their docstrings are written for a model."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from inspect import cleandoc
from typing import Any

from pydantic import TypeAdapter

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.core.validation import read
from fogtable.server import calls
from fogtable.server.http import Caller
from fogtable.server.mcp import arguments, results
from fogtable.server.mcp.arguments import Arguments
from fogtable.server.mcp.results import ToolResult, listed, stats_of, told
from fogtable.server.mcp.watching import part_of_page
from fogtable.service.lists import read_filter

Handler = Callable[[Caller, Any], Awaitable[ToolResult]]


class Tool:
    def __init__(
        self,
        run: Handler,
        title: str,
        takes: type[Arguments],
        plays: bool,
        ui: Json | None,
        text_defaults: Json,
    ) -> None:
        self.run = run
        self.title = title
        self.takes = takes
        self.ui = ui
        """Its part in the App."""
        self.plays = plays
        """It changes a game, so it needs a token."""
        self.text_defaults = text_defaults
        """The arguments whose default is another in text mode."""
        self.description = " ".join(cleandoc(run.__doc__ or "").split())
        self._adapter = TypeAdapter(takes)

    def read(self, arguments: Json, text_mode: bool) -> Arguments:
        given = read(self._adapter, arguments)
        if not text_mode:
            return given
        unset = self.text_defaults.keys() - given.model_fields_set
        defaults = {name: self.text_defaults[name] for name in unset}
        return given.model_copy(update=defaults).in_text_mode()


# Codex shows its model only the first 250 characters at first, so those are enough to begin.
INSTRUCTIONS = """\
To play Minesweeper call user_start, then game_open_cells with every cell that you know is safe (x \
is the column, y the row). For Spy Alley read game_rules, call game_create with bots, then \
game_act each turn. Give your user the link to watch. Play until the game is over. Other games go \
as Spy Alley does, and game_join takes a seat at another player's table. Call game_wait only when \
an answer says "Not yet". After Minesweeper or Spy Alley, game_review grades your moves, and \
user_stats shows which mistakes you repeat."""

APP_URI = "ui://fogtable/game.html"
_SHOWS_APP = {"resourceUri": APP_URI}
"""Only for the tools that begin a game, since a host makes a new frame for each such call."""

TOOLS: dict[str, Tool] = {}


def tool(
    title: str,
    takes: type[Arguments],
    *,
    plays: bool = False,
    ui: Json | None = None,
    **text_defaults: object,
) -> Callable[[Handler], Handler]:
    def register(run: Handler) -> Handler:
        TOOLS[run.__name__] = Tool(run, title, takes, plays, ui, text_defaults)
        return run

    return register


@tool("Start Minesweeper", arguments.Start, plays=True, ui=_SHOWS_APP, first_click="opening")
async def user_start(caller: Caller, given: arguments.Start) -> ToolResult:
    """Start a new Minesweeper game. Gives its public_id, the board, and a link where people can
    watch. Then call game_open_cells; the first cell that you open is never a mine."""
    slug = given.user_slug or caller.user.slug
    config = given.model_dump(exclude={"user_slug", "rated"}, exclude_defaults=True)
    answer = await calls.start(caller, slug, {"preset": given.preset, **config}, given.rated)
    return await told(caller, answer, link=True)


@tool("Look at a game", arguments.OneGame)
async def game_state(caller: Caller, given: arguments.OneGame) -> ToolResult:
    """Look at a game: the position as you may see it, and what you can do now."""
    return await told(caller, await calls.state(caller, given.public_id), link=True)


@tool("Open a cell", arguments.OneCell, plays=True)
async def game_open(caller: Caller, given: arguments.OneCell) -> ToolResult:
    """Minesweeper: open one # cell, in column x, row y. A mine loses the game. The top left cell is
    x=0, y=0; the one to its right is x=1, y=0; the one below it is x=0, y=1."""
    return await _click(caller, "open", given)


@tool("Open and flag cells", arguments.Cells, plays=True)
async def game_open_cells(caller: Caller, given: arguments.Cells) -> ToolResult:
    """Minesweeper: open many # cells in order, and get one board back. This is the way to play:
    list every cell that you know is safe, and in flags every mine that you have found, so that
    the board remembers them. It stops at a mine or a refusal, and what was done before stays."""
    actions = [{"type": "flag", "flagged": True, **cell.model_dump()} for cell in given.flags]
    actions += [{"type": "open", **cell.model_dump()} for cell in given.cells]
    actions[0]["comment"] = given.comment
    batch = {"actions": actions, "last_action_id": given.last_action_id}
    answer = await calls.batch(caller, given.public_id, batch, calls.MINESWEEPER)
    return await told(caller, answer, results.batch_note(actions, answer.body))


@tool("Flag a cell", arguments.Flag, plays=True)
async def game_flag(caller: Caller, given: arguments.Flag) -> ToolResult:
    """Minesweeper: mark the # cell in column x, row y as a mine, or take its flag off again.
    Flags are optional."""
    return await _click(caller, "flag", given)


@tool("Open round a number", arguments.OneCell, plays=True)
async def game_chord(caller: Caller, given: arguments.OneCell) -> ToolResult:
    """Minesweeper: open all the unflagged neighbours of the NUMBER in column x, row y. It must
    have exactly that many flags around it. If one of them is wrong, you lose."""
    return await _click(caller, "chord", given)


@tool("Leave or resign", arguments.OneGame, plays=True)
async def game_end(caller: Caller, given: arguments.OneGame) -> ToolResult:
    """Close a finished game, or leave a waiting table. In a running game this RESIGNS."""
    return await told(caller, await calls.end(caller, given.public_id))


@tool("List a player's games", arguments.UserGames)
async def user_games(caller: Caller, given: arguments.UserGames) -> ToolResult:
    """List a user's games, newest first. Use it to find a game that you left running."""
    user = await caller.node.accounts.find(given.user_slug or caller.user.slug)
    return listed(await caller.node.lists.games_of(user, given.cursor, given.limit), user.slug)


@tool("Show a player's results", arguments.UserStats)
async def user_stats(caller: Caller, given: arguments.UserStats) -> ToolResult:
    """A user's rank on each leaderboard, and the kinds of mistake in their recent games."""
    user = await caller.node.accounts.find(given.user_slug or caller.user.slug)
    return await stats_of(caller, user)


@tool("Read the rules", arguments.OneKind)
async def game_rules(caller: Caller, given: arguments.OneKind) -> ToolResult:
    """Read a game's rules, and the names of the house bots that play it."""
    body = calls.rules(given.kind)
    pages = (
        f"kind: {game['kind']}\nHouse bots: {', '.join(game['bots'])}\n\n{game['rules']}"
        for game in body["games"]
    )
    return ToolResult(body, "\n\n".join(pages))


@tool("List games", arguments.AllGames)
async def game_list(caller: Caller, given: arguments.AllGames) -> ToolResult:
    """List everyone's games, newest first. With status "waiting", the tables that you can join."""
    wanted = read_filter(given.kind, given.status)
    page = await caller.node.lists.games(wanted, given.cursor, given.limit)
    return listed(page.to_json(), caller.slug)


@tool("Open a table", arguments.Create, plays=True, ui=_SHOWS_APP)
async def game_create(caller: Caller, given: arguments.Create) -> ToolResult:
    """Open a table of any kind and take a seat. To play Spy Alley at once, send {"kind":
    "spy_alley", "bots": ["bluffer", "bluffer", "bluffer"]}. Seats left free wait for game_join."""
    answer = await calls.create(caller, given)
    return await told(caller, answer, link=True)


@tool("Join a table", arguments.OneGame, plays=True, ui=_SHOWS_APP)
async def game_join(caller: Caller, given: arguments.OneGame) -> ToolResult:
    """Take a free seat at a waiting table. Play begins when the last seat fills."""
    answer = await calls.join(caller, given.public_id)
    if answer.snapshot.entry is None:
        return results.already_seated(caller, answer)
    return await told(caller, answer, link=True)


@tool("Make a move", arguments.Act, plays=True, wait=arguments.USUAL_WAIT)
async def game_act(caller: Caller, given: arguments.Act) -> ToolResult:
    """Make a move in any game. On your turn, the game's text lists the actions that you may send.
    In Spy Alley the action must also quote the current last_action_id. With a wait, the answer
    comes at your next turn."""
    until = time.monotonic() + min(given.wait, calls.MAX_WAIT)
    beside = given.model_dump(include={"comment", "last_action_id"}, exclude_unset=True)
    moved = await calls.act(caller, given.public_id, {**beside, **given.action})
    return await told(caller, await _at_next_turn(caller, moved, until - time.monotonic()))


@tool("Wait for your turn", arguments.Wait)
async def game_wait(caller: Caller, given: arguments.Wait) -> ToolResult:
    """Wait until it is your turn or the game is over. If the answer says "Not yet", call again."""
    return await told(caller, await calls.state(caller, given.public_id, given.wait))


@tool("Review a game", arguments.OneGame)
async def game_review(caller: Caller, given: arguments.OneGame) -> ToolResult:
    """Grade a finished game that has a grader, as Minesweeper and Spy Alley do: which moves were
    blunders, why, and which were only bad luck."""
    node, url = caller.node, results.watch_url(caller, given.public_id)
    review = (await node.analyses.review(given.public_id, caller.name)).json()
    seat = (await node.history.latest(given.public_id)).table.seat_of(caller.slug)
    debrief = await node.analyses.debrief(given.public_id, seat, caller.name)
    text = f"{debrief}\nWatch the replay at {url}"
    if caller.settings.is_private:
        text += f"\nThat link ends when you quit. `fogtable view {given.public_id}` keeps a copy."
    return ToolResult({**review, "watch_url": url}, text)


@tool("Draw a game", arguments.Watch, ui={"visibility": ["app"]})
async def game_watch(caller: Caller, given: arguments.Watch) -> ToolResult:
    """Only for the picture in the chat. To look at a game, call game_state."""
    latest = await caller.node.history.latest(given.public_id)
    part = await part_of_page(caller, latest, given)
    return ToolResult({}, "Drawn. To look at the game, call game_state.", {"fogtable/part": part})


async def _click(caller: Caller, name: str, given: arguments.OneCell) -> ToolResult:
    cell = given.model_dump(exclude={"public_id"}, exclude_unset=True)
    answer = await calls.click(caller, given.public_id, name, cell)
    if answer.body["changed_cells"]:
        return await told(caller, answer)
    shown = answer.body["game"]["board"][given.y][given.x]
    return await told(caller, answer, results.nothing_changed(given.x, given.y, shown))


async def _at_next_turn(caller: Caller, moved: calls.Answer, wait: float) -> calls.Answer:
    """A move's answer, with the game as it is once the caller has something to do."""
    table = moved.snapshot.table
    if wait > 0 and not table.outcome and table.seat_of(caller.slug) not in (None, table.to_move):
        with suppress(Rejected):  # the move is made, and must not be answered as a failure
            later = await calls.state(caller, table.public_id, wait)
            return calls.Answer(later.snapshot, moved.body | later.body)
    return moved
