"""JSON Lines files that grow by appending, and whose last line a crash may have cut short."""

import json
import mmap
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, TypeVar

from pydantic import TypeAdapter

from fogtable.core.errors import Rejected, damaged
from fogtable.core.validation import read

T = TypeVar("T")

MAX_LINE_BYTES = 2**26


def read_lines(path: Path, adapter: TypeAdapter[T]) -> Iterator[tuple[int, T]]:
    """Each whole line, with its offset."""
    if not path.exists():
        return
    with path.open("rb") as file:
        offset = 0
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            if line.strip() and not _is_torn(line):
                source = f"Line {number} of {path}"
                yield offset, checked(adapter, parse(line, source), f"{source} is damaged: line")
            offset += len(line)


def appending(path: Path) -> IO[bytes]:
    """The file, open just after its last whole line."""
    file = path.open("a+b")
    size = file.seek(0, os.SEEK_END)
    if size and (last := _after_last_newline(file)):
        if _is_torn(last):
            file.truncate(size - len(last))
        else:
            file.write(b"\n")
    file.seek(0, os.SEEK_END)
    return file


def append(path: Path, entry: object, sync: bool = True) -> None:
    path.parent.mkdir(exist_ok=True)
    with appending(path) as file:
        write(file, json.dumps(entry).encode() + b"\n", sync)


def write(file: IO[bytes], data: bytes, sync: bool = True) -> None:
    file.write(data)
    file.flush()
    if sync:
        os.fsync(file.fileno())


def parse(text: bytes, source: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise damaged(f"{source} is damaged: it is not valid JSON.") from None


def checked(adapter: TypeAdapter[T], data: object, subject: str) -> T:
    try:
        return read(adapter, data, subject)
    except Rejected as error:
        raise damaged(error.message) from None


def _after_last_newline(file: IO[bytes]) -> bytes:
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as whole:
        return whole[whole.rfind(b"\n") + 1 :]


def _is_torn(line: bytes) -> bool:
    """Whether this could be the start of a line of ours. Other damage is never cut away."""
    if line.endswith(b"\n") or b"\r" in line or len(line) >= MAX_LINE_BYTES:
        return False
    try:
        parse(line, "")
    except Rejected:
        return True
    return False
