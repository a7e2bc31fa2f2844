"""What the server benchmarks share: a lean HTTP client, and players who use it on loopback."""

import asyncio
import json
import random
import re
import time
import uuid
from functools import cache
from itertools import count, cycle

import psutil

from fogtable import new_match
from fogtable.games.minesweeper.odds import exact_odds
from fogtable.games.minesweeper.rules.board import find
from fogtable.service.commands import MAX_BATCH

CONNECTIONS = 32


class Connection:
    """One keep-alive connection. A full HTTP library would cost more than the server does."""

    def __init__(self, reader, writer, token):
        self.reader, self.writer = reader, writer
        self._authorization = f"Authorization: Bearer {token}\r\n" if token else ""

    @classmethod
    async def open(cls, port, token=None):
        return cls(*await asyncio.open_connection("127.0.0.1", port), token)

    def send(self, method, path, body="", headers=""):
        head = f"{method} {path} HTTP/1.1\r\nHost: localhost\r\n{self._authorization}{headers}"
        self.writer.write(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())

    async def request(self, method, path, body="", headers=""):
        self.send(method, path, body, headers)
        head = await self.reader.readuntil(b"\r\n\r\n")
        answer = await self.reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        assert head.startswith(b"HTTP/1.1 2"), head + answer
        return answer


def one_safe_cell(match, safe):
    return [random.Random(f"{match.position.seed} {match.last_action_id}").choice(safe)]


def certain_cells(match, safe):
    """All that the board proves safe, as an agent would send them, or else a lucky guess."""
    odds = exact_odds(match.view())
    return [cell for cell in safe if not odds.risk(cell)][:MAX_BATCH] or one_safe_cell(match, safe)


@cache
def winning_games(preset, batched=False):
    """For a few seeds, the body that creates the game, and the requests that win it.

    Each is a route, a body and how many moves it makes. An open of an open cell is no move.
    """
    games, choose = [], certain_cells if batched else one_safe_cell
    for seed in range(40):
        match, requests = new_match("minesweeper", {"preset": preset}, seed), []
        while not match.outcome:
            state, made = match.position.state, match.last_action_id
            safe = [cell for cell in find(state.cells, "#") if state.layout[cell : cell + 1] != "*"]
            width = state.config.width
            cells = [{"x": cell % width, "y": cell // width} for cell in choose(match, safe)]
            actions = [{"type": "open", **cell} for cell in cells]
            for action in actions:
                if not match.outcome:
                    match.act(action)
            route, body = ("batch", {"actions": actions}) if batched else ("open", cells[0])
            requests.append((route, json.dumps(body), match.last_action_id - made))
        terms = {"kind": "minesweeper", "config": {"preset": preset}, "seed": seed}
        games.append((json.dumps(terms), requests))
    return games


def play(ports, tokens, preset, seconds, keys=False, batched=False):
    """Plays whole games on every connection. Gives each move's latency; creating one is no move."""
    games = winning_games(preset, batched)

    async def player(number, until, latencies):
        connection = await Connection.open(ports[number % len(ports)], tokens[number])
        for game in count(number):
            terms, requests = games[game % len(games)]
            path = json.loads(await connection.request("POST", "/games", terms))["game_url"]
            for route, body, moves in requests:
                if (began := time.perf_counter()) > until:
                    return connection.writer.close()
                key = f"Idempotency-Key: {uuid.uuid4()}\r\n" if keys else ""
                await connection.request("POST", f"{path}/{route}", body, key)
                latencies += [time.perf_counter() - began] * moves
        return None

    return _on_every_connection(player, seconds)


def fetch(port, paths, seconds, headers="", body=""):
    """Requests the paths in turn on every connection. With a JSON body, it posts."""
    method, headers = ("POST", "Content-Type: application/json\r\n") if body else ("GET", headers)

    async def reader(number, until, latencies):
        connection = await Connection.open(port)
        for path in cycle(paths):
            if (began := time.perf_counter()) > until:
                break
            await connection.request(method, path, body, headers)
            latencies.append(time.perf_counter() - began)
        connection.writer.close()

    return _on_every_connection(reader, seconds)


def _on_every_connection(work, seconds):
    async def run():
        latencies, until = [], time.perf_counter() + seconds
        await asyncio.gather(*(work(number, until, latencies) for number in range(CONNECTIONS)))
        return latencies

    return asyncio.run(run())


def family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def cpu_seconds(*pids):
    return sum(sum(process.cpu_times()[:4]) for pid in pids for process in family(pid))


def megabytes(pid):
    return sum(process.memory_info().rss for process in family(pid)) / 1e6


def per_cpu_second(pids, load):
    """How many requests `load` makes for each second of CPU that the processes spend."""
    before = cpu_seconds(*pids)
    return len(load()) / (cpu_seconds(*pids) - before)


def percentile(values, share):
    return sorted(values)[int(share * (len(values) - 1))]


def tokens_for(server):
    return [server.add_user(f"Player {number}")["token"] for number in range(CONNECTIONS)]
