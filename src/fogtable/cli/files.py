"""What the commands share: reading a file however it was saved, and printing what it held."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from fogtable.core.errors import malformed
from fogtable.core.validation import check_values, find_document, printable
from fogtable.runtime.text import decode

MAX_FILE_BYTES = 64 * 2**20

_REPLAYS = (".avf", ".rmv", ".evf", ".mvf", ".mbf")

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]


def read_text(path: Path) -> str:
    """A file, or standard input for `-`, in UTF-8 or in the UTF-16 that PowerShell writes."""
    if path.suffix.lower() in _REPLAYS:
        raise malformed(
            f"{path} is a binary file. Minesweeper's AVF, RMV, EVF, MVF and MBF files are not "
            'read. `review` reads a game as JSON, {"width", "height", "mines": [[x, y], ...], '
            '"moves": [{"type", "x", "y"}, ...]}, and `analyze` a position as text or as '
            '{"mines", "rows"}.'
        )
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise malformed(f"Cannot read {path}: {error.strerror}.") from None
    if len(raw) > MAX_FILE_BYTES:
        raise malformed(f"{path} is larger than {MAX_FILE_BYTES >> 20} MiB.")
    try:
        return decode(raw)
    except UnicodeDecodeError:
        raise malformed(f"{path} is not text in UTF-8 or UTF-16. Save it as UTF-8.") from None


def read_json(path: Path) -> Any:
    """The one JSON document in a file. A Markdown fence and words may stand round it."""
    text = read_text(path)
    if found := find_document(text):
        # Blank lines keep an error's line number true.
        text = "\n" * text.count("\n", 0, found.start) + text[found]
    check_values(text)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise malformed(f"{path} is not valid JSON: {error}.") from None


def for_terminal(text: str) -> str:
    """Lines that may quote a file, whose control codes must not reach the terminal."""
    return "\n".join(map(printable, text.split("\n")))


def print_json(document: object) -> None:
    print(json.dumps(document))
