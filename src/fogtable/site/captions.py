"""How the pages speak of games, given their summaries, and of players, leaderboards and times."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from fogtable.core import english
from fogtable.core.english import count, listed
from fogtable.core.game import Json
from fogtable.core.names import is_visible
from fogtable.core.narration import isolate, seat_names
from fogtable.core.picture import Picture
from fogtable.core.registry import find_game, kinds, leaderboards

_NEVER_BEGAN = {"expired": "The table never filled", "abandoned": "Everyone left the table"}
_ENDINGS = {
    "resigned": "by resigning",
    "timed_out": "on time",
    "too_long": "at the length limit",
    "failed": "by forfeit",
}


def title(game: Json) -> str:
    """A stored game may be of a plug-in that has since been removed."""
    return find_game(game["kind"]).title if game["kind"] in kinds() else heading(game["kind"])


def caption(game: Json) -> str:
    if picture := _picture(game):
        return picture.caption(game["config"])
    return count(len(game["seats"]) + game["free_seats"], "player")


def players(game: Json) -> str:
    """For a title, which can hold no markup."""
    names = (isolate(seat["name"]) + " (bot)" * seat["bot"] for seat in game["seats"])
    return ", ".join(names) or "Nobody"


def initial(name: str) -> str:
    return next(filter(is_visible, name), "?").upper()


def tag(slug: str) -> str:
    """Enough of a slug to tell namesakes apart."""
    return f"#{slug.removeprefix('u_')[:4]}"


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
    if not game["outcome"]:
        free = game["free_seats"]
        return f"Waiting for {count(free, 'player')}" if free else _progress(game)
    subject, words = ending(game)
    return f"{seat_names(game['seats'])[subject['seat']]} {words}" if subject else words


def ending(game: Json) -> tuple[Json | None, str]:
    """The seat that a result speaks of, if any, and the words that follow its name."""
    reason, seats, picture = game["outcome"]["reason"], game["seats"], _picture(game)
    if game["free_seats"]:
        return None, _NEVER_BEGAN.get(reason, "The table closed")
    endings = {**_ENDINGS, **(picture.endings if picture else {})}
    how = endings.get(reason, f"by {reason.replace('_', ' ')}")
    if winner := game["outcome"]["winner"]:
        return seats[winner - 1], f"won {how}"
    return (seats[0], f"lost {how}") if len(seats) == 1 else (None, f"Ended with no winner {how}")


def new_deal(game: Json) -> str:
    """What a luck-free game does at a move that would have lost it."""
    secrets = picture.secrets if (picture := _picture(game)) else "hidden facts"
    return f"The {secrets} were dealt again, and play went on."


def leaderboard(name: str) -> str:
    """With its game, unless the name already says which that is."""
    game, words = leaderboards()[name].title, heading(name)
    return words if words.lower().startswith(heading(game).lower()) else f"{game}: {words}"


def opponents(bots: Sequence[str]) -> str:
    return listed(count(number, f"{name} bot") for name, number in Counter(bots).items())


def percent(share: float | None) -> str:
    return "–" if share is None else english.percent(share, keeps_zero=True)


def heading(name: str) -> str:
    return name.replace("-", " ").replace("_", " ").title()


def _progress(game: Json) -> str:
    return f"Move {game['last_action_id']:,}" if game["last_action_id"] else "About to begin"


def _picture(game: Json) -> Picture | None:
    return find_game(game["kind"]).picture if game["kind"] in kinds() else None


_AGES = ((86400, "d"), (3600, "h"), (60, "min"))
_UNITS = ((86400, "day"), (3600, "hour"), (60, "minute"))


def ago(timestamp: str) -> str:
    seconds = (datetime.now(UTC) - datetime.fromisoformat(timestamp)).total_seconds()
    for length, unit in _AGES:
        if seconds >= length:
            return f"{int(seconds // length)} {unit} ago"
    return "just now"


def day(timestamp: str) -> str:
    time = datetime.fromisoformat(timestamp)
    return f"{time.day} {time:%b %Y}"


def hour(timestamp: str) -> str:
    return f"{datetime.fromisoformat(timestamp):%H:%M} UTC"


def duration(seconds: float) -> str:
    parts = []
    for length, unit in _UNITS:
        whole, seconds = divmod(seconds, length)
        if whole:
            parts.append(count(int(whole), unit))
    if seconds:
        parts.append("1 second" if seconds == 1 else f"{seconds:g} seconds")
    return listed(parts)
