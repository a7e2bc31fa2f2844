"""Answers put into words, from the caller's side and ending on what to do next."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from fogtable.core.english import count
from fogtable.core.errors import Rejected
from fogtable.core.game import Json, has_grader
from fogtable.server import calls
from fogtable.server.briefing import briefing, status_for
from fogtable.server.http import Caller
from fogtable.service.careers import Habit
from fogtable.service.lifecycle import TURN_SECONDS
from fogtable.service.ratings import Entry
from fogtable.service.snapshot import Snapshot
from fogtable.store.accounts import User
from fogtable.store.table import Table

_AXES = "x is the column and y is the row."
_SCORE = "A score is the lowest win rate that the games support, at 95% confidence."


class ToolResult(NamedTuple):
    body: Json
    """For programs: the HTTP API's answer."""
    text: str
    """For models. It holds nothing that another player wrote."""
    meta: Json | None = None
    """For the App. Hosts keep it from their model."""


def watch_url(caller: Caller, public_id: str) -> str:
    return f"{caller.base_url}/games/{public_id}"


async def told(
    caller: Caller, answer: calls.Answer, note: str = "", *, link: bool = False
) -> ToolResult:
    table = answer.snapshot.table
    url = watch_url(caller, table.public_id)
    lines = (
        f"Watch at {url}" * link,
        _terms(answer.body["game"]) * link,
        note,
        briefing(answer.snapshot, caller.slug),
        await _new_rank(caller, table),
        _next_step(answer.snapshot, caller.slug),
    )
    return ToolResult({**answer.body, "watch_url": url}, "\n".join(filter(None, lines)))


def already_seated(caller: Caller, answer: calls.Answer) -> ToolResult:
    """Without the position, as the caller may be a second agent that should not see this hand."""
    table = answer.snapshot.table
    url = watch_url(caller, table.public_id)
    text = (
        f"Nothing changed: your account already has seat {table.seat_of(caller.slug)} at this "
        "table. If you took that seat, go on with game_wait. If another agent did, you share its "
        "account and cannot play against it: ask your user to give each agent its own, with "
        f"`fogtable mcp --text --name NAME` or a token each.\nWatch at {url}"
    )
    return ToolResult({**answer.body, "watch_url": url}, text)


def nothing_changed(x: int, y: int, shown: str) -> str:
    return f"Nothing changed: (x={x}, y={y}) shows {shown}. {_AXES} Choose another cell."


def batch_note(actions: Sequence[Json], answer: Json) -> str:
    """A cell that an earlier one of the batch has opened is as open as any other."""
    board, flags, shown, refusal, skipped = answer["game"]["board"], 0, [], "", 0
    for action, result in zip(actions, answer["results"], strict=True):
        x, y = action["x"], action["y"]
        if result["status"] == "refused":
            refusal = f"(x={x}, y={y}) was refused: {result['message']}"
        elif result["status"] == "skipped":
            skipped += 1
        elif action["type"] == "flag":
            flags += 1
        else:
            shown.append(f"(x={x}, y={y}) shows {board[y][x]}")
    has_changed = any(result["status"] == "played" for result in answer["results"])
    sentences = (
        f"Nothing changed. {_AXES}" * (not has_changed),
        f"Flagged {count(flags, 'cell')}." * bool(flags),
        f"Now open: {', '.join(shown)}." * bool(shown),
        refusal,
        f"Not tried: the last {skipped}." * bool(skipped),
    )
    return " ".join(filter(None, sentences))


def listed(page: Json, slug: str | None) -> ToolResult:
    """A page of games, with each result as it was for the user `slug`."""
    lines = [_list_entry(game, slug) for game in page["games"]]
    if page["next_cursor"]:
        lines.append(f"For more, pass cursor {page['next_cursor']}")
    return ToolResult(page, "\n".join(lines) or "No games.")


def _list_entry(game: Json, slug: str | None) -> str:
    seat = next((each["seat"] for each in game["seats"] if each["slug"] == slug), None)
    status = status_for(seat, game["status"], game["outcome"])
    entry = f"{game['public_id']}: {game['kind']}, {status}, {game['last_action_id']} moves"
    if status != "waiting":
        return entry
    return f"{entry}, free seats: {game['free_seats']}. {_terms(game)}".rstrip()


def _terms(game: Json) -> str:
    """What a table's creator can set to the harm of those who join."""
    terms = []
    if game["seeded"] and len(game["seats"]) + game["free_seats"] > 1:
        terms.append("The table's creator chose the seed, and so can know every secret.")
    if (seconds := game["turn_seconds"]) < TURN_SECONDS:
        terms.append(f"The clock is short: a seat that takes {seconds:g} s over a move forfeits.")
    return " ".join(terms)


async def _new_rank(caller: Caller, table: Table) -> str:
    if table.outcome and table.leaderboard and table.seat_of(caller.slug):
        with suppress(Rejected):  # the move is made, and must not be answered as a failure
            if entry := (await caller.node.ratings.of_user(caller.user)).get(table.leaderboard):
                return f"Your standing on {standing_in_words(table.leaderboard, entry)} {_SCORE}"
    return ""


def _next_step(snapshot: Snapshot, slug: str | None) -> str:
    table = snapshot.table
    seat = table.seat_of(slug)
    if table.outcome:
        return "game_review grades the moves." * has_grader(snapshot.position.game)
    if seat is None or slug in table.leavers:
        return ""
    if table.status == "waiting":
        return "Call game_wait. If nobody is coming, call game_end, then game_create with bots."
    if seat != table.to_move:
        return "Call game_wait."
    if table.kind == calls.MINESWEEPER:
        return "Send ALL the cells that you know are safe in one game_open_cells call."
    return ""


async def stats_of(caller: Caller, user: User) -> ToolResult:
    standings = await caller.node.ratings.of_user(user)
    reviewed, mistakes = await caller.node.careers.habits(user, caller.name)
    lines = [
        f"Standings. {_SCORE}" if standings else "No standings: no rated game is finished.",
        *(f"- {standing_in_words(*each)}" for each in standings.items()),
        f"Mistakes in the last {count(reviewed, 'finished game')}:{'' if mistakes else ' none.'}",
        *(f"- {_mistake_in_words(mistake)}" for mistake in mistakes),
    ]
    body = {"slug": user.slug, "standings": standings, "reviewed": reviewed, "mistakes": mistakes}
    return ToolResult(body, "\n".join(lines))


def standing_in_words(leaderboard: str, entry: Entry) -> str:
    rank = f"rank {entry['rank']}" if entry.get("rank") else "unranked"
    if entry["games_to_rank"]:
        rank += f" for {count(entry['games_to_rank'], 'more game')}"
    played = count(entry["games"], "game")
    if entry["running"]:
        played += f" ({entry['running']} more running, scored as not won so far)"
    return f"{leaderboard}: {rank}, score {entry['score']:.3f}, won {entry['wins']} of {played}."


def _mistake_in_words(mistake: Habit) -> str:
    latest = mistake["latest"]
    return (
        f"{mistake['kind']}, {mistake['mistake']}: {count(mistake['count'], 'time')} in "
        f"{count(mistake['games'], 'game')}. Latest, move {latest['move']} of "
        f"{latest['public_id']}: {latest['explanation']}"
    )
