"""A refusal in words for someone who followed a link. Its own message is for programs."""

from typing import NamedTuple

from fogtable.core.english import count
from fogtable.core.errors import Rejected


class Apology(NamedTuple):
    title: str
    text: str
    way_on: tuple[str, str] | None = None
    """A link's label and address."""


_ALL_GAMES = ("See all games", "/games")
_NO_PAGE = Apology("Lost in the fog", "There is no page at this address.")
_NO_GAME = Apology(
    "No such game",
    "The link may have been cut short. Or the house bots played this game among themselves, and "
    "those are kept only for a while.",
    _ALL_GAMES,
)
_NO_PLAYER = Apology(
    "No such player",
    "The link may have been cut short. You can look for them by name.",
    ("Find a player", "/users"),
)
_NO_LEADERBOARD = Apology(
    "No such leaderboard",
    "This server keeps none of that name.",
    ("See the leaderboards", "/leaderboards"),
)
_MISSING = {
    "/games/": _NO_GAME,
    "/games": _NO_PLAYER,  # the list of a player's games
    "/users/": _NO_PLAYER,
    "/leaderboards/": _NO_LEADERBOARD,
}


def apology(error: Rejected, path: str) -> Apology:
    match error.code:
        case "not_found":
            section = "".join(path[1:].partition("/")[:2])
            return _MISSING.get(f"/{section}", _NO_PAGE)
        case "invalid_request":
            text = "Part of it is missing or mistyped, or asks for something that is not here."
            return Apology("This link does not work", text, ("Start this page afresh", "?"))
        case "unsupported_game":
            text = (
                "It was played with a plug-in, or a version of the rules, that this server does "
                "not have. It is still stored, and comes back if that is installed again."
            )
            return Apology("This game cannot be shown", text, _ALL_GAMES)
        case "rate_limited":
            wait = count(error.details.get("retry_after", 1), "second")
            return Apology("Not so fast", f"The server is being asked for too much. Wait {wait}.")
        case "unavailable":
            text = "The server cannot reach its games just now. Reload the page in a moment."
            return Apology("Back soon", text)
    return Apology("That did not work", error.message)
