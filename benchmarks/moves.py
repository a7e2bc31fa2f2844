"""Durable moves per second of server CPU on SQLite, against an empty FastAPI route."""

import argparse
import multiprocessing
import statistics
from functools import partial
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from benchmarks._load import CONNECTIONS, fetch, megabytes, per_cpu_second, play, tokens_for
from fogtable.server.run import listen
from tests.servers import Server


class Cell(BaseModel):
    x: int
    y: int


def serve_nothing(listener):
    app = FastAPI()

    @app.get("/")
    async def empty():
        return {}

    @app.post("/games/{public_id}/open")
    async def same_request(public_id: str, cell: Cell):
        return {}

    uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning")).run([listener])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2, help="for each load in each round")
    parser.add_argument("--rounds", type=int, default=11)
    options = parser.parse_args()
    listener = listen("127.0.0.1", 0)
    baseline = multiprocessing.Process(target=serve_nothing, args=[listener], daemon=True)
    baseline.start()
    # The database goes on the checkout's disk, as /tmp may be memory.
    with TemporaryDirectory(dir=".") as folder, Server(folder) as server:
        print(f"Idle server: {megabytes(server.process.pid):.0f} MB")
        moves = partial(play, [server.port], tokens_for(server), seconds=options.seconds)
        nothing = partial(fetch, listener.getsockname()[1], seconds=options.seconds)
        same = partial(nothing, ["/games/g_1/open"], body='{"x": 1, "y": 2}')
        loads = {
            "empty FastAPI route": (baseline.pid, partial(nothing, ["/"])),
            "the same, reading a move": (baseline.pid, same),
            "beginner moves": (server.process.pid, partial(moves, "beginner")),
            "expert moves": (server.process.pid, partial(moves, "expert")),
            "expert moves, Idempotency-Key": (
                server.process.pid,
                partial(moves, "expert", keys=True),
            ),
            "expert moves, batched": (server.process.pid, partial(moves, "expert", batched=True)),
        }
        rates = {name: [] for name in loads}
        for _ in range(options.rounds):
            for name, (pid, load) in loads.items():
                rates[name].append(per_cpu_second([pid], load))
    print(f"Per server CPU-second, {CONNECTIONS} connections, median of {options.rounds} rounds")
    empty = statistics.median(rates["empty FastAPI route"])
    for name, each in rates.items():
        print(
            f"{name:30}{statistics.median(each):8,.0f}  ratio {statistics.median(each) / empty:.2f}"
        )


if __name__ == "__main__":
    main()
