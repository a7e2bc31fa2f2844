"""Prometheus metrics. No label holds an id or anything else that a caller chose."""

import os
from collections.abc import Sequence
from functools import cache

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
    multiprocess,
)

from fogtable.service.snapshot import Snapshot

_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
_REQUESTS = Histogram(
    "fogtable_request_seconds",
    "Time until the answer begins.",
    ["route", "status"],
    buckets=_BUCKETS,
)
_MOVES = Counter("fogtable_moves", "Moves committed, forfeits included.", ["kind"])
_GAMES = Counter("fogtable_games", "Games that were created or finished.", ["kind", "event"])
STREAMS = Gauge("fogtable_open_streams", "Event streams now open.", multiprocess_mode="livesum")

_timer = cache(_REQUESTS.labels)
_moves = cache(_MOVES.labels)


def count_request(route: str, status: int, seconds: float) -> None:
    _timer(route, status).observe(seconds)


def count_commit(versions: Sequence[Snapshot]) -> None:
    table, _, entry = versions[-1]
    if moves := len([each for each in versions if each.entry and each.entry.move]):
        _moves(table.kind).inc(moves)
    if table.version == 1:
        _GAMES.labels(table.kind, "created").inc()
    if entry and entry.ends_game:
        _GAMES.labels(table.kind, "finished").inc()


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    all_workers = CollectorRegistry()
    multiprocess.MultiProcessCollector(all_workers)  # type: ignore[no-untyped-call]
    return generate_latest(all_workers)
