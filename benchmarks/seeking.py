"""What it costs to look into a long game: 256×256, with 2,000 commented flags and with 20,000.

The cost is the CPU time of the server and its workers. No version is asked for twice.
"""

import random
from tempfile import TemporaryDirectory

from benchmarks._load import cpu_seconds
from tests.playing import flag_many
from tests.servers import Server, eventually

LENGTHS = (2_000, 20_000)
CONFIG = {"width": 256, "height": 256, "mines": 30_000, "flag_win": False}
SEEKS = 30


def long_game(server, moves):
    ada = server.player()
    path = ada.create(config=CONFIG)
    for actions in flag_many(moves, CONFIG["width"], "🚩" * 500):
        ada.post(f"{path}/batch", json={"actions": actions}).raise_for_status()
    ada.post(f"{path}/end").raise_for_status()
    # The review for the player's page is made once, and is no part of any request.
    eventually(lambda: "to be reviewed" not in ada.get(f"/users/{ada.slug}").text, seconds=300)
    return path


def milliseconds_each(server, paths):
    before = cpu_seconds(server.process.pid)
    for path in paths:
        server.http.get(path).raise_for_status()
    return 1000 * (cpu_seconds(server.process.pid) - before) / len(paths)


def costs(server, moves):
    path = long_game(server, moves)
    versions = random.Random(0).sample(range(moves // 2, moves), SEEKS)
    requests = {
        "a frame": [f"/site{path}/frames/{version}" for version in versions],
        "the odds": [f"{path}/odds?version={version}" for version in versions],
        "the page": [path] * SEEKS,
        "the record, first": [f"{path}/record"],
        "the record, again": [f"{path}/record"] * 5,
    }
    return {name: milliseconds_each(server, paths) for name, paths in requests.items()}


def main():
    with TemporaryDirectory(dir=".") as folder, Server(folder) as server:
        costs(server, 100)  # starts the workers
        short, long = (costs(server, moves) for moves in LENGTHS)
    print(f"{'CPU milliseconds':20}{LENGTHS[0]:8,}{LENGTHS[1]:8,}   ratio")
    for name in short:
        print(f"{name:20}{short[name]:8,.0f}{long[name]:8,.0f}{long[name] / short[name]:8.2f}")


if __name__ == "__main__":
    main()
