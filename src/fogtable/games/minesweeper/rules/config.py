"""What a player may choose about a board."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from fogtable.core.errors import malformed
from fogtable.core.validation import AS_INTEGER, AS_NAME, Boolean, read

MAX_SIDE = 256
PRESETS = {"beginner": (9, 9, 10), "intermediate": (16, 16, 40), "expert": (30, 16, 99)}
_SMALL_BOARD = 1000

Side = Annotated[int, Field(ge=1, le=MAX_SIDE), AS_INTEGER]
FirstClick = Literal["safe", "opening"]


class Config(NamedTuple):
    width: int
    height: int
    mines: int
    first_click: FirstClick = "safe"
    no_guess: bool = False
    flag_win: bool = True

    @property
    def preset(self) -> str | None:
        return next((name for name, size in PRESETS.items() if size == self[:3]), None)


class MinesweeperConfig(BaseModel):
    """A preset, or a size. What is left out is as on the beginner board."""

    model_config = ConfigDict(extra="forbid")

    preset: Annotated[Literal["beginner", "intermediate", "expert"], AS_NAME] | None = None
    width: Side | None = None
    height: Side | None = None
    mines: Annotated[int, Field(ge=0, le=MAX_SIDE**2), AS_INTEGER] | None = None
    first_click: Annotated[FirstClick, AS_NAME] = "safe"
    no_guess: Boolean = False
    flag_win: Boolean = True


_REQUEST = TypeAdapter(MinesweeperConfig)


def read_config(data: object) -> Config:
    asked = read(_REQUEST, data, "config")
    default = PRESETS[asked.preset or "beginner"]
    width, height = asked.width or default[0], asked.height or default[1]
    mines = default[2] if asked.mines is None else asked.mines
    if asked.preset and (width, height, mines) != default:
        raise malformed("Give either preset, or width, height and mines, but not both.")
    # Logic needs somewhere to start, so a no-guess board always opens on a zero.
    first_click = "opening" if asked.no_guess else asked.first_click
    protected = min(width, 3) * min(height, 3) if first_click == "opening" else 1
    if mines > width * height - protected:
        raise malformed(
            f"{mines} mines do not fit: a {width}x{height} board holds at most "
            f"{width * height - protected} when the first click keeps {protected} "
            f"{'cell' if protected == 1 else 'cells'} clear (first_click: {first_click})."
        )
    if asked.no_guess:
        _check_no_guess(width, height, mines)
    return Config(width, height, mines, first_click, asked.no_guess, asked.flag_win)


def _check_no_guess(width: int, height: int, mines: int) -> None:
    cells = width * height
    most = cells * 3 // 8 if cells <= _SMALL_BOARD else max(cells // 4, _SMALL_BOARD * 3 // 8)
    if mines > most:
        raise malformed(
            f"{mines} mines are too dense for no_guess: a {width}x{height} board may have at "
            f"most {most}. Use fewer mines, or turn no_guess off."
        )
    if min(width, height) == 2 and mines % 2:
        raise malformed(
            "A no_guess board that is 2 cells across needs an even number of mines: "
            "no number can tell which of two cells side by side holds a lone one."
        )
