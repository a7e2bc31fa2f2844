"""What the commands share: reading a file however it was saved, and printing JSON."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from fogtable.core.errors import malformed
from fogtable.runtime.text import decode

MAX_FILE_BYTES = 64 * 2**20

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document and nothing else.")]


def read_text(path: Path) -> str:
    """A file, or standard input for `-`, in UTF-8 or in the UTF-16 that PowerShell writes."""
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


def parse_json(text: str, source: object) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise malformed(f"{source} is not valid JSON: {error}.") from None


def read_json(path: Path) -> Any:
    return parse_json(read_text(path), path)


def print_json(document: object) -> None:
    print(json.dumps(document))
