"""The site's scripts, styles and art, and those of each game's picture."""

from collections.abc import Iterator
from pathlib import Path

import orjson

from fogtable.core.game import AnyGame

MEDIA_TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
}


def static_files(*games: AnyGame) -> dict[str, bytes]:
    """By the path at which pages and modules ask for each."""
    files = dict(_read(Path(__file__).parent / "static", ""))
    for game in games:
        if picture := game.picture:
            files.update(_read(picture.folder, f"games/{game.kind}/"))
            data = orjson.dumps(dict(picture.data))
            files[f"games/{game.kind}/data.js"] = b"export default %b;\n" % data
    return files


def _read(folder: Path, prefix: str) -> Iterator[tuple[str, bytes]]:
    for file in sorted(folder.rglob("*")):
        if file.suffix in MEDIA_TYPES:
            yield prefix + file.relative_to(folder).as_posix(), file.read_bytes()
