"""How the spectator site draws a game. This interface may still change between releases.

A picture's folder has `picture.js` and `picture.css`. It may also have `page.css` for the game's
page alone, `art.svg` with symbols for `<use href="#name">`, and `guide.html` with a `<summary>` of
the goal and a `<div>` of rules. Modules import one another as `from "./x.js"` and load nothing
else, since a saved replay has no other files.

`picture.js` exports these two functions:

    createPicture(stage, details, switches)  fills them, and gives a function to draw a scene
    createSketch(stage)                      the same for the lobby, to draw what `sketch` gives

It may also export:

    verdicts, verdictOf(grade)  each verdict's label, sign and tone, where "bad" makes it a mistake
    highlight(events)           a verdict for a move that is worth pointing out before the review
    losses(review, secrets)     the moves that put a seat out
    aside(scene)                a sentence to add to the move on show
    chart(review, game)         a graph in place of the risks
    pace                        the milliseconds for which a replay shows a move

A scene is a stream's frame with `isStep`, `isMistake`, `isWitnessed` (it came live), `grade`,
`review`, `secrets` and `oddsAt(version)`. At a mistake, or a step that is no move, it also has the
frame `before`. `site/static/watch/types.d.ts` has the other types.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple


class Picture(NamedTuple):
    """A game's art. Without one, the site shows `Game.text`."""

    folder: Path
    """Holds `picture.js`, `picture.css` and whatever they load."""
    caption: Callable[[dict[str, Any]], str]
    """A config in a word or two, such as "Expert"."""
    sketch: Callable[[Any], dict[str, Any]]
    """From a spectator's view, the little that the lobby's small board needs."""
    endings: Mapping[str, str] = MappingProxyType({})
    """Each outcome's reason, as words that follow "Ada won" or "Ada lost"."""
    data: Mapping[str, Any] = MappingProxyType({})
    """What never changes, such as the board's spaces. Modules import it as `./data.js`."""
    secrets: str = "hidden facts"
    """What a luck-free game deals again, in the plural."""
