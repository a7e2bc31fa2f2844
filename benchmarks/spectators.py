"""Many spectators of one expert game: how long after a move is sent does each have it?"""

import argparse
import asyncio
import json
import re
import resource
import time
from tempfile import TemporaryDirectory

from benchmarks._load import Connection, megabytes, percentile, winning_games
from tests.servers import Server


async def watch(port, path, last_version, seated):
    """When each version's frame had wholly arrived."""
    connection, arrivals = await Connection.open(port), []
    connection.send("GET", f"{path}/events")
    while not arrivals or arrivals[-1][0] < last_version:
        if frame := re.search(rb"id: (\d+)\ndata: ", await connection.reader.readuntil(b"\n\n")):
            arrivals.append((int(frame[1]), time.perf_counter()))
            if len(arrivals) == 1:
                seated.release()
    connection.writer.close()
    return arrivals


async def measure(server, audience, moves, pace):
    """Each delivery's delay in seconds, and the most memory that the server used."""
    player = await Connection.open(server.port, server.add_user()["token"])
    terms, script = winning_games("expert")[0]
    path = json.loads(await player.request("POST", "/games", terms))["game_url"]
    script, seated, sent, memory = script[:moves], asyncio.Semaphore(0), {}, 0
    watching = asyncio.gather(
        *(watch(server.port, path, len(script) + 1, seated) for _ in range(audience))
    )
    for _ in range(audience):
        await seated.acquire()
    for version, (_, move, _) in enumerate(script, 2):
        sent[version] = time.perf_counter()
        await player.request("POST", f"{path}/open", move)
        await asyncio.sleep(sent[version] + pace - time.perf_counter())
        memory = max(memory, megabytes(server.process.pid)) if version % 10 == 2 else memory
    delays = []
    for arrivals in await asyncio.wait_for(watching, 60):
        assert [version for version, _ in arrivals] == [1, *sent], "a spectator missed a move"
        delays += [arrived - sent[version] for version, arrived in arrivals[1:]]
    return delays, memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--spectators", type=int, default=1000)
    parser.add_argument("--moves", type=int, default=100)
    parser.add_argument("--pace", type=float, default=0.1, help="seconds from move to move")
    options = parser.parse_args()
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65_536), most))
    with TemporaryDirectory(dir=".") as folder, Server(folder) as server:
        for audience in (1, options.spectators):
            delays, memory = asyncio.run(measure(server, audience, options.moves, options.pace))
            median, slow = (1000 * percentile(delays, share) for share in (0.5, 0.99))
            print(
                f"{audience:5} watching: {len(delays):7,} frames, none missed, median "
                f"{median:5.1f} ms, 99th {slow:5.1f} ms, server {memory:.0f} MB"
            )


if __name__ == "__main__":
    main()
