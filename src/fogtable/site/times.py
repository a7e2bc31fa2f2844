"""Times in words, from the API's timestamps."""

from datetime import UTC, datetime

from fogtable.core.english import count, listed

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
