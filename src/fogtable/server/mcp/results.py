"""Answers put into words, from the caller's side and ending on what to do next."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from fogtable.core.english import count
from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.server import commands
from fogtable.server.briefing import briefing, status_for
from fogtable.server.http.caller import Caller
from fogtable.server.mcp.arguments import Place
from fogtable.server.mcp.stats import standing_in_words
from fogtable.server.mcp.tool import Result
from fogtable.store.table import Table

_AXES = "x is the column and y is the row."


def watch_url(caller: Caller, public_id: str) -> str:
    return f"{caller.base_url}/games/{public_id}"


async def told(
    caller: Caller, answer: commands.Answer, note: str = "", *, link: bool = False
) -> Result:
    table = answer.snapshot.table
    url = watch_url(caller, table.public_id)
    lines = (
        f"Watch at {url}" * link,
        note,
        briefing(answer.snapshot, caller.slug),
        await _new_rank(caller, table),
        _next_step(table, caller.slug),
    )
    return Result({**answer.body, "watch_url": url}, "\n".join(filter(None, lines)))


def already_seated(caller: Caller, answer: commands.Answer) -> Result:
    """Without the position, as the caller may be a second agent that should not see this hand."""
    table = answer.snapshot.table
    url = watch_url(caller, table.public_id)
    text = (
        f"Nothing changed: your account already has seat {table.seat_of(caller.slug)} at this "
        "table. If you took that seat, go on with game_wait. If another agent did, you share its "
        "account and cannot play against it: ask your user to give each agent its own, with "
        f"`fogtable mcp --text --name NAME` or a token each.\nWatch at {url}"
    )
    return Result({**answer.body, "watch_url": url}, text)


def nothing_changed(x: int, y: int, shown: str) -> str:
    return f"Nothing changed: (x={x}, y={y}) shows {shown}. {_AXES} Choose another cell."


def batch_note(cells: Sequence[Place], results: Sequence[Json]) -> str:
    statuses = Counter(result["status"] for result in results)
    sentences = [f"Played {statuses['played']} of {count(len(cells), 'cell')}."]
    if statuses["no_effect"]:
        hint = "" if statuses["played"] else f" {_AXES}"
        sentences.append(f"Already open by then: {statuses['no_effect']}.{hint}")
    sentences += [
        f"(x={cell.x}, y={cell.y}) was refused: {result['message']}"
        for cell, result in zip(cells, results, strict=True)
        if result["status"] == "refused"
    ]
    if statuses["skipped"]:
        sentences.append(f"Not tried: the last {statuses['skipped']}.")
    return " ".join(sentences)


def listed(page: Json, slug: str | None) -> Result:
    """A page of games, with each result as it was for the user `slug`."""
    lines = [_list_entry(game, slug) for game in page["games"]]
    if page["next_cursor"]:
        lines.append(f"For more, pass cursor {page['next_cursor']}")
    return Result(page, "\n".join(lines) or "No games.")


def _list_entry(game: Json, slug: str | None) -> str:
    seat = next((each["seat"] for each in game["seats"] if each["slug"] == slug), None)
    status = status_for(seat, game["status"], game["outcome"])
    entry = f"{game['public_id']}: {game['kind']}, {status}, {game['last_action_id']} moves"
    return f"{entry}, free seats: {game['free_seats']}" if status == "waiting" else entry


async def _new_rank(caller: Caller, table: Table) -> str:
    if table.outcome and table.leaderboard and table.seat_of(caller.slug):
        with suppress(Rejected):  # the move is made, and must not be answered as a failure
            if entry := (await caller.node.ratings.of_user(caller.user)).get(table.leaderboard):
                return f"Your standing on {standing_in_words(table.leaderboard, entry)}"
    return ""


def _next_step(table: Table, slug: str | None) -> str:
    seat = table.seat_of(slug)
    if table.outcome:
        return "game_review grades the moves."
    if seat is None or slug in table.leavers:
        return ""
    if table.status == "waiting":
        return "Call game_wait. If nobody is coming, call game_end, then game_create with bots."
    if seat != table.to_move:
        return "Call game_wait."
    if table.kind == commands.MINESWEEPER:
        return "Send ALL the cells that you know are safe in one game_open_cells call."
    return ""
