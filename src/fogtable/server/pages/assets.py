"""The site's scripts, styles and art, and those of each game's picture."""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import orjson
from starlette.responses import Response

from fogtable.core.errors import Rejected
from fogtable.core.registry import games
from fogtable.server.http.caller import Caller

_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


def asset_url(name: str) -> str:
    """The address changes with any file's content, so a browser may keep what it has forever."""
    return f"/site/files/{_edition()}/{name}"


async def asset(caller: Caller, edition: str, name: str) -> Response:
    if name not in _files():
        raise Rejected("not_found", "There is no such file.")
    # A page from before an upgrade still asks for its own edition.
    keep = "public, max-age=31536000, immutable" if edition == _edition() else "no-cache"
    headers = {"Cache-Control": keep, "X-Content-Type-Options": "nosniff"}
    return Response(_files()[name], headers=headers, media_type=_TYPES[Path(name).suffix])


async def favicon(caller: Caller) -> Response:
    return await asset(caller, "", "icon.png")


@cache
def _files() -> dict[str, bytes]:
    files = dict(_read(Path(__file__).parent / "static", ""))
    for game in games():
        if picture := game.picture:
            files.update(_read(picture.folder, f"games/{game.kind}/"))
            data = orjson.dumps(dict(picture.data))
            files[f"games/{game.kind}/data.js"] = b"export default %b;\n" % data
    return files


def _read(folder: Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        if file.suffix in _TYPES:
            yield prefix + file.relative_to(folder).as_posix(), file.read_bytes()


@cache
def _edition() -> str:
    return hashlib.sha256(b"".join(_files().values())).hexdigest()[:10]
