"""Serving the site's static files."""

import hashlib
from functools import cache
from pathlib import Path

from starlette.responses import Response

from fogtable.core.errors import Rejected
from fogtable.core.registry import games
from fogtable.server.http.caller import Caller
from fogtable.site.files import MEDIA_TYPES, static_files


def asset_url(name: str) -> str:
    """The address changes with any file's content, so a browser may keep what it has forever."""
    return f"/site/files/{_edition()}/{name}"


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
