"""A page's static files, templates and facts of a game, whether a server or a file holds it."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import orjson
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fogtable.core.game import AnyGame, Game, Json
from fogtable.core.match import new_match
from fogtable.core.names import is_visible
from fogtable.core.narration import isolate
from fogtable.core.registry import as_of, find_game
from fogtable.site import captions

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


def has_odds(game: AnyGame) -> bool:
    """Whether the game has odds, and a picture to draw them on."""
    return bool(game.picture) and type(game).odds is not Game.odds


def in_words(game: AnyGame, view: object) -> Json:
    """What stands in for a picture: the view's text, and which fields of `game` are the view's."""
    return {"text": game.text(view), "fields": list(game.dump_view(view))}


def secrets_of(record: Json) -> Json:
    """What unmasks a finished game: its moves, and what each seat saw at the deal."""
    game = as_of(find_game(record["kind"]), record["rules_version"])
    dealt = new_match(game, record["config"], record["seed"])
    seats = range(1, game.seats(dealt.position.config) + 1)
    return {"hands": [game.dump_view(dealt.view(seat)) for seat in seats], "moves": record["moves"]}


def environment(**names: object) -> Environment:
    """`names` must hold `asset`, which gives the address of a static file.

    A page that shows players gives `namesakes`: the slugs of those who share a name with anyone.
    """
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        names,
        captions=captions,
        is_visible=is_visible,
        isolate=isolate,
        picture_part=_picture_part,
        has_odds=has_odds,
        namesakes=frozenset(),
    )
    return templates


@cache
def _picture_part(game: AnyGame, name: str) -> Markup:
    """Markup from the folder of a game's picture, if it has any of that name."""
    if game.picture and (file := game.picture.folder / name).exists():
        return Markup(file.read_text("utf-8"))
    return Markup()
