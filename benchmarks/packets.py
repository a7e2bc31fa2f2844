"""What sending a response's head and body in one packet is worth, in moves per second of CPU."""

import argparse
import statistics
import sys
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks._load import per_cpu_second, play, tokens_for
from tests.servers import Server

TWO_PACKETS = """
from fogtable.cli import main
from fogtable.server import run
run.OnePacketProtocol = run.OnePacketProtocol.__base__
main()
"""


def rate_of(server, seconds):
    moves = partial(play, [server.port], tokens_for(server), "expert", seconds)
    return partial(per_cpu_second, [server.process.pid], moves)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1, help="for each server in each round")
    parser.add_argument("--rounds", type=int, default=21)
    options = parser.parse_args()
    with (
        TemporaryDirectory(dir=".") as folder,
        Server(f"{folder}/one") as one,
        Server(f"{folder}/two", command=[sys.executable, "-c", TWO_PACKETS]) as two,
    ):
        joined, apart = rate_of(one, options.seconds), rate_of(two, options.seconds)
        ratios = [joined() / apart() for _ in range(options.rounds)]
    low, median, high = statistics.quantiles(ratios)
    print(f"One packet over two: {median:.2f} (quartiles {low:.2f} and {high:.2f})")


if __name__ == "__main__":
    main()
