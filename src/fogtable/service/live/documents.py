"""Encoded answers that are costly to make, kept a while, since a whole audience asks at once."""

from collections.abc import Iterator
from io import BytesIO
from operator import attrgetter
from tempfile import TemporaryFile
from typing import IO, Any
from weakref import finalize

import orjson
from cachetools import LRUCache

from fogtable.core.errors import unreachable

MEMORY_BYTES = 8 * 2**20
DISK_BYTES = 512 * 2**20
_LARGE = 2**20
_CHUNK = 256 * 1024


class Document:
    """JSON for any number of readers. A large one lies in a file that vanishes with it."""

    def __init__(self, encoded: bytes) -> None:
        self.size = len(encoded)
        self.is_on_disk = self.size > _LARGE
        self._file = _on_disk(encoded) if self.is_on_disk else BytesIO(encoded)
        finalize(self, self._file.close)

    def chunks(self) -> Iterator[bytes]:
        for start in range(0, self.size, _CHUNK):
            self._file.seek(start)  # other readers move it
            yield self._file.read(_CHUNK)

    def read(self) -> bytes:
        return b"".join(self.chunks())

    def json(self) -> Any:
        return orjson.loads(self.read())


class Shelf:
    """The documents that were read last, within a limit for memory and one for the disk."""

    def __init__(self) -> None:
        weight = attrgetter("size")
        self._in_memory = LRUCache[str, Document](MEMORY_BYTES, weight)
        self._on_disk = LRUCache[str, Document](DISK_BYTES, weight)

    def get(self, name: str) -> Document | None:
        return self._in_memory.get(name) or self._on_disk.get(name)

    def put(self, name: str, document: Document) -> None:
        place = self._on_disk if document.is_on_disk else self._in_memory
        if document.size <= place.maxsize:
            place[name] = document


def _on_disk(encoded: bytes) -> IO[bytes]:
    try:
        file = TemporaryFile()  # noqa: SIM115
        file.write(encoded)
        file.flush()
    except OSError:
        raise unreachable("The server has no room to prepare this answer. Try again.") from None
    return file
