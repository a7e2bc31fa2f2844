"""Minesweeper on the spectator site."""

from pathlib import Path

from fogtable.core.game import Json
from fogtable.core.picture import Picture
from fogtable.games.minesweeper.view import View

_SKETCH_WIDTH, _SKETCH_HEIGHT = 30, 18


def _caption(config: Json) -> str:
    size = "{width}×{height}, {mines} mines".format_map(config).replace(" 1 mines", " 1 mine")
    return (config["preset"] or size).capitalize() + (", no guessing" if config["no_guess"] else "")


def _sketch(view: View) -> Json:
    """Of a large board, only the part in which the last move was made."""
    last = view.last_action
    left = _corner(last.x if last else 0, _SKETCH_WIDTH, view.width)
    top = _corner(last.y if last else 0, _SKETCH_HEIGHT, view.height)
    return {
        "rows": [row[left : left + _SKETCH_WIDTH] for row in view.rows[top : top + _SKETCH_HEIGHT]],
        "last": last and {"x": last.x - left, "y": last.y - top},
    }


def _corner(at: int, shown: int, length: int) -> int:
    return max(min(at - at % shown, length - shown), 0)


PICTURE = Picture(
    Path(__file__).parent,
    _caption,
    _sketch,
    endings={
        "cleared": "by clearing the board",
        "flagged": "by flagging every mine",
        "mine": "on a mine",
    },
    secrets="mines",
)
