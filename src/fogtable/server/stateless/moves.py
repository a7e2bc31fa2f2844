"""The stateless rules: reveal, flag, the verdict, and the text that answers a move."""

from functools import lru_cache
from typing import Literal, NamedTuple

from fogtable.core.errors import malformed
from fogtable.games.minesweeper.rules.board import COVERED, FLAG, MINE, find, grid
from fogtable.server.stateless.mines import lay_mines
from fogtable.server.stateless.state import REVEALED, REVEALED_FLAG, Dimensions, lines, read_state

Dialect = Literal["0.1", "0.2"]

WIN, LOSE = "Win!", "Lose!"

_AS_REVEALED = str.maketrans(dict.fromkeys("012345678" + MINE, REVEALED))
_SHOWN = {
    truth: {
        COVERED: ".",
        FLAG: "F",
        REVEALED: "M" if truth == MINE else truth,
        REVEALED_FLAG: "M" if truth == MINE else "F",
    }
    for truth in "012345678" + MINE
}


class Click(NamedTuple):
    type: Literal["reveal", "flag"]
    x: int
    y: int
    send_state: bool = False
    dialect: Dialect = "0.1"

    @property
    def counts_flags(self) -> bool:
        """Whether the flags are capped at the number of mines, and reported."""
        return self.type == "flag" and self.dialect == "0.2"


def answer(move: Click, header: Dimensions, text: str) -> str:
    """The response to a move, given what `read_header` made of the request's body."""
    if move.x >= header.width or move.y >= header.height:
        raise malformed(
            f"The cell is off the board. x is the column, 0 to {header.width - 1}; "
            f"y is the row, 0 to {header.height - 1}."
        )
    state = read_state(header, text)
    layout = _layout(header, state.seed)
    cells, verdict = _play(move, header, layout, state.cells)
    shown = "".join([_SHOWN[truth][mark] for truth, mark in zip(layout, cells, strict=True)])
    notes = [verdict]
    if move.counts_flags:
        notes = [str(_flags(cells)), verdict] if verdict else [str(_flags(cells))]
    if move.send_state:
        notes.append(str(state._replace(cells=cells)))
    return lines(shown, header.width) + "\n".join(notes)


@lru_cache(maxsize=32)
def _layout(header: Dimensions, seed: str) -> str:
    # Every move of a game needs the same mines, and laying them is most of its cost.
    return grid(header.width, header.height).layout(lay_mines(header.size, header.mines, seed))


def _play(move: Click, header: Dimensions, layout: str, cells: str) -> tuple[str, str]:
    """The cells after the move, and their verdict. No move undoes a loss or a win."""
    mines = find(layout, MINE)
    before = _verdict(mines, cells)
    if before == LOSE:
        return cells, LOSE
    cell = move.y * header.width + move.x
    if move.type == "reveal":
        moved = _reveal(header, layout, cells, cell)
    else:
        moved = _flag(cells, cell, header.mines if move.counts_flags else header.size)
    after = _verdict(mines, moved)
    return (cells, WIN) if before == WIN and after != WIN else (moved, after)


def _reveal(header: Dimensions, layout: str, cells: str, cell: int) -> str:
    if cells[cell] in (FLAG, REVEALED_FLAG):
        return cells
    # Covering the cell first lets a revealed 0 spread again, past flags that have since gone.
    spread, _ = grid(header.width, header.height).spread(layout, _put(cells, cell, COVERED), [cell])
    return spread.translate(_AS_REVEALED)


def _flag(cells: str, cell: int, most_flags: int) -> str:
    if cells[cell] == FLAG:
        return _put(cells, cell, COVERED)
    if cells[cell] == COVERED and _flags(cells) < most_flags:
        return _put(cells, cell, FLAG)
    return cells


def _verdict(mines: list[int], cells: str) -> str:
    on_mines = {cells[mine] for mine in mines}
    if REVEALED in on_mines or REVEALED_FLAG in on_mines:
        return LOSE
    flagged = COVERED not in on_mines and _flags(cells) == len(mines)
    cleared = cells.count(COVERED) + cells.count(FLAG) == len(mines) < len(cells)
    return WIN if flagged or cleared else ""


def _flags(cells: str) -> int:
    return cells.count(FLAG) + cells.count(REVEALED_FLAG)


def _put(cells: str, cell: int, mark: str) -> str:
    return cells[:cell] + mark + cells[cell + 1 :]
