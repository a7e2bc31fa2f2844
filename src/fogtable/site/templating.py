"""The templates, with what each of them may call."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from fogtable.core.game import AnyGame
from fogtable.core.names import is_visible
from fogtable.core.narration import isolate
from fogtable.site import captions, times
from fogtable.site.watching import has_odds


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
        times=times,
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
