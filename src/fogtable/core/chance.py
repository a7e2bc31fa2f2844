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

    __slots__ = ("_counter", "_key", "_pool", "_seed", "_step")

    def __init__(self, seed: str, step: int | str = 0) -> None:
        self._seed = seed
        self._step = step
        self._key = b""  # made at the first draw, since many steps draw nothing
        self._counter = 0
        self._pool = 1  # the unused bits, lowest first, under a 1 that marks their end

    def bits(self, count: int) -> int:
        pool, mask = self._pool, (1 << count) - 1
        while pool <= mask:
            pool = self._refilled(pool)
        self._pool = pool >> count
        return pool & mask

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
        """All that `deal` would give, in half the time, since `below` is written out here."""
        deck = list(items)
        pool, size, top = self._pool, len(deck), 0
        for width in range((size - 1).bit_length(), 0, -1):
            mask, narrower_from = (1 << width) - 1, size - (1 << (width - 1))
            while top < narrower_from:
                if pool <= mask:
                    pool = self._refilled(pool)
                pick = top + (pool & mask)
                pool >>= width
                if pick < size:
                    deck[top], deck[pick] = deck[pick], deck[top]
                    top += 1
        self._pool = pool
        return deck

    def seed(self) -> str:
        """A seed for draws that are made later."""
        return f"{self.bits(256):064x}"

    def _refilled(self, pool: int) -> int:
        """The pool with the next block in place of its end mark."""
        key = self._key = self._key or hashlib.blake2b(self._seed.encode(), digest_size=32).digest()
        block = hashlib.blake2b(f"{self._step}:{self._counter}".encode(), key=key).digest()
        self._counter += 1
        unused = pool.bit_length() - 1
        return pool + ((int.from_bytes(block + b"\1", "little") - 1) << unused)
