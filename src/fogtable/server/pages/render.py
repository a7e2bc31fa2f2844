"""Templates to responses."""

from typing import Any

from starlette.responses import HTMLResponse, Response

from fogtable.core.errors import Rejected
from fogtable.core.registry import games, leaderboards
from fogtable.server.http.caller import Caller
from fogtable.server.http.responses import with_retry_after
from fogtable.server.pages.apologies import apology
from fogtable.server.pages.assets import asset_url
from fogtable.service.accounts import MAX_NAME
from fogtable.site.templating import environment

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
    asset=asset_url, all_games=games, leaderboards=leaderboards, max_name=MAX_NAME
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
