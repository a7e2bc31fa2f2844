"""Serving pages: static files, templates, refusals in words, and the routes that take them."""

import hashlib
from collections.abc import Awaitable, Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Match, Route
from starlette.types import Scope

from fogtable.core.english import count
from fogtable.core.errors import Rejected
from fogtable.core.registry import games, leaderboards
from fogtable.server.http import Caller, anonymous, with_retry_after
from fogtable.service.accounts import MAX_NAME, MAX_SEARCH
from fogtable.site.parts import MEDIA_TYPES, environment, static_files

FILES = "/site/files/"


def asset_url(name: str) -> str:
    """The address changes with any file's content, so a browser may keep what it has forever."""
    return f"{FILES}{_edition()}/{name}"


async def asset(caller: Caller, edition: str, name: str) -> Response:
    if name not in _files():
        raise Rejected("not_found", "There is no such file.")
    # A page from before an upgrade still asks for its own edition.
    keep = "public, max-age=31536000, immutable" if edition == _edition() else "no-cache"
    headers = {"Cache-Control": keep, "X-Content-Type-Options": "nosniff"}
    return Response(_files()[name], headers=headers, media_type=MEDIA_TYPES[Path(name).suffix])


async def favicon(caller: Caller) -> Response:
    return await asset(caller, "", "icon.png")


@cache
def _files() -> dict[str, bytes]:
    return static_files(*games())


@cache
def _edition() -> str:
    return hashlib.sha256(b"".join(_files().values())).hexdigest()[:10]


class Apology(NamedTuple):
    """A refusal for someone who followed a link. Its own message is for programs."""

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
        case "unavailable" | "outdated":
            text = "The server cannot reach its games just now. Reload the page in a moment."
            return Apology("Back soon", text)
    return Apology("That did not work", error.message)


_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
    "Vary": "Accept",
}

_TEMPLATES = environment(
    asset=asset_url,
    all_games=games,
    leaderboards=leaderboards,
    max_name=MAX_NAME,
    max_search=MAX_SEARCH,
)


def fill(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def html(text: str, status: int = 200) -> Response:
    return HTMLResponse(text, status, _HEADERS)


def page(caller: Caller, template: str, status: int = 200, **values: Any) -> Response:
    path = caller.request.scope["path"]
    return html(fill(template, base_url=caller.base_url, path=path, **values), status)


def error_page(caller: Caller, error: Rejected) -> Response:
    words = apology(error, caller.request.scope["path"])
    response = page(caller, "error.html", error.status, code=error.status, apology=words)
    return with_retry_after(response, error)


def fault_page(caller: Caller) -> Response:
    text = "The server failed, and has written the fault in its log. Try again in a while."
    return page(caller, "error.html", 500, code=500, apology=Apology("Something broke", text))


PageView = Callable[..., Awaitable[Response]]
Test = Callable[[Headers], bool]


def asks_for_html(headers: Headers) -> bool:
    return "text/html" in headers.get("accept", "").lower()


def does_not_ask_for_json(headers: Headers) -> bool:
    return "application/json" not in headers.get("accept", "").lower()


def is_browser_form(headers: Headers) -> bool:
    # curl labels a JSON body as a form, so the content type alone proves nothing.
    is_form = headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
    return is_form and asks_for_html(headers)


class Page(Route):
    """Calls `view(caller, **path)` as a spectator, whatever token the request holds."""

    def __init__(self, path: str, view: PageView, method: str = "GET") -> None:
        async def answer(request: Request) -> Response:
            caller = await anonymous(request)
            try:
                return await view(caller, **request.path_params)
            except Rejected as error:
                return error_page(caller, error)

        super().__init__(path, answer, methods=[method], name=view.__name__)


class SharedPage(Page):
    """A page at a path that the API has too. It takes only the requests that pass `wanted`."""

    def __init__(
        self, path: str, view: PageView, wanted: Test, method: str = "GET", but: str | None = None
    ) -> None:
        super().__init__(path, view, method)
        self._wanted = wanted
        self._but = but

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, found = super().matches(scope)
        if (
            match is Match.FULL
            and scope["path"] != self._but
            and self._wanted(Headers(scope=scope))
        ):
            return match, found
        return Match.NONE, {}


class MissingPage(SharedPage):
    """What a browser gets at a path that nobody has."""

    def __init__(self) -> None:
        super().__init__("/{path:path}", _missing, asks_for_html)

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        match, found = super().matches(scope)
        if match is Match.NONE or scope["path"].endswith("/"):  # the router redirects those
            return Match.NONE, {}
        # The router falls back on a partial match only after it has tried every other route.
        return Match.PARTIAL, found


async def _missing(caller: Caller, path: str) -> Response:
    raise Rejected("not_found", "There is no page at this address.")
