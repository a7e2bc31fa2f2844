"""Expert moves a second and their latency, on SQLite and on PostgreSQL with one and two nodes."""

import argparse
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from benchmarks._load import CONNECTIONS, percentile, play, tokens_for
from tests.postgres import Postgres
from tests.servers import Server


def measure(name, database, nodes, seconds):
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(dir="."))
        servers = [stack.enter_context(Server(folder, db=database)) for _ in range(nodes)]
        ports, tokens = [server.port for server in servers], tokens_for(servers[0])
        play(ports, tokens, "expert", 2)
        latencies = play(ports, tokens, "expert", seconds)
    median, slow = (1000 * percentile(latencies, share) for share in (0.5, 0.99))
    rate = len(latencies) / seconds
    print(f"{name:22}{rate:7,.0f} moves/s  median {median:5.1f} ms  99th {slow:5.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10)
    seconds = parser.parse_args().seconds
    print(f"{CONNECTIONS} connections. The players, the nodes and the database share this machine.")
    measure("SQLite", None, 1, seconds)
    with Postgres() as postgres:
        measure("PostgreSQL, one node", postgres.new_database(), 1, seconds)
        measure("PostgreSQL, two nodes", postgres.new_database(), 2, seconds)


if __name__ == "__main__":
    main()
