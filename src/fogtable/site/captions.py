"""How the pages speak of a game, given its summary."""

from datetime import UTC, datetime

from fogtable.core.english import count
from fogtable.core.game import Json
from fogtable.core.narration import isolate, seat_names
from fogtable.core.picture import Picture
from fogtable.core.registry import find_game, kinds

_NEVER_BEGAN = {"expired": "The table never filled", "abandoned": "Everyone left the table"}
_ENDINGS = {
    "resigned": "by resigning",
    "timed_out": "on time",
    "too_long": "at the length limit",
    "failed": "by forfeit",
}
_AGES = ((86400, "d"), (3600, "h"), (60, "min"))


def title(game: Json) -> str:
    """A stored game may be of a plug-in that has since been removed."""
    return find_game(game["kind"]).title if game["kind"] in kinds() else heading(game["kind"])


def caption(game: Json) -> str:
    if picture := _picture(game):
        return picture.caption(game["config"])
    return count(len(game["seats"]) + game["free_seats"], "player")


def players(game: Json) -> str:
    return ", ".join(isolate(seat["name"]) for seat in game["seats"]) or "Nobody"


def standing(game: Json, slug: str | None = None) -> str:
    """`waiting`, `live`, `closed`, `won` or `lost`: for one player, or else for the table."""
    outcome = game["outcome"]
    if not outcome:
        return "waiting" if game["free_seats"] else "live"
    if game["free_seats"]:
        return "closed"
    theirs = [seat["seat"] for seat in game["seats"] if slug in (None, seat["slug"])]
    return "won" if outcome["winner"] in theirs else "lost"


def state(game: Json) -> str:
    """Where the game stands, or how it ended."""
    outcome, names = game["outcome"], seat_names(game["seats"])
    if not outcome:
        free = game["free_seats"]
        return f"Waiting for {count(free, 'player')}" if free else _progress(game)
    reason, picture = outcome["reason"], _picture(game)
    if game["free_seats"]:
        return _NEVER_BEGAN.get(reason, "The table closed")
    endings = {**_ENDINGS, **(picture.endings if picture else {})}
    how = endings.get(reason, f"by {reason.replace('_', ' ')}")
    if seat := outcome["winner"]:
        return f"{names[seat]} won {how}"
    return f"{names[1]} lost {how}" if len(names) == 1 else f"Ended with no winner {how}"


def ago(timestamp: str) -> str:
    seconds = (datetime.now(UTC) - datetime.fromisoformat(timestamp)).total_seconds()
    for length, unit in _AGES:
        if seconds >= length:
            return f"{int(seconds // length)} {unit} ago"
    return "just now"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.1f}%"


def heading(name: str) -> str:
    return name.replace("-", " ").replace("_", " ").title()


def _progress(game: Json) -> str:
    return f"Move {game['last_action_id']:,}" if game["last_action_id"] else "About to begin"


def _picture(game: Json) -> Picture | None:
    return find_game(game["kind"]).picture if game["kind"] in kinds() else None
