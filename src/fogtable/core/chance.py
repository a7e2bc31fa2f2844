"""Seeded chance that gives the same draws on every machine and in every Python version."""

import hashlib
import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")


def new_seed() -> str:
    return secrets.token_hex(32)


def commitment(seed: str) -> str:
    """What a server publishes before play, so that it cannot change the seed afterwards."""
    return hashlib.sha256(seed.encode()).hexdigest()


class Chance:
    """A stream of draws: BLAKE2b of (step, counter), keyed by the seed.

    Streams with different steps are independent, and no draw reveals the seed. Stored games
    replay through this class, so its output must never change.
    """

    __slots__ = ("_available", "_counter", "_pool", "_seed", "_step")

    def __init__(self, seed: str, step: int | str = 0) -> None:
        self._seed = seed
        self._step = step
        self._counter = self._pool = self._available = 0

    def bits(self, count: int) -> int:
        while self._available < count:
            self._refill()
        value = self._pool & ((1 << count) - 1)
        self._pool >>= count
        self._available -= count
        return value

    def below(self, limit: int) -> int:
        """A uniform integer from 0 to `limit` - 1, of any size."""
        if limit < 1:
            raise ValueError("there is nothing to choose from")
        width = (limit - 1).bit_length()
        while (value := self.bits(width)) >= limit:
            pass
        return value

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def deal(self, items: Iterable[T]) -> Iterator[T]:
        """The items in random order, shuffling only as far as the caller reads."""
        deck = list(items)
        for top in range(len(deck)):
            pick = top + self.below(len(deck) - top)
            yield deck[pick]
            deck[pick] = deck[top]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return list(self.deal(items))

    def seed(self) -> str:
        """A seed for draws that are made later."""
        return f"{self.bits(256):064x}"

    def _refill(self) -> None:
        key = hashlib.blake2b(self._seed.encode(), digest_size=32).digest()
        block = hashlib.blake2b(f"{self._step}:{self._counter}".encode(), key=key).digest()
        self._pool |= int.from_bytes(block, "little") << self._available
        self._available += 8 * len(block)
        self._counter += 1
