"""Routes that answer only when a page is wanted, and leave the rest to the API."""

from collections.abc import Awaitable, Callable

from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match, Route
from starlette.types import Scope

from fogtable.core.errors import Rejected
from fogtable.server.http.caller import Caller, anonymous
from fogtable.server.pages.render import error_page

View = Callable[..., Awaitable[Response]]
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

    def __init__(self, path: str, view: View, method: str = "GET") -> None:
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
        self, path: str, view: View, wanted: Test, method: str = "GET", but: str | None = None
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
