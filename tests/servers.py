"""Real server processes for tests and benchmarks."""

import asyncio
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx2

from fogtable.service.accounts import Accounts
from fogtable.store import open_store

COMMAND = [sys.executable, "-m", "fogtable"]

# Nothing here speaks TLS, and to load the root certificates takes each client 30 ms.
PLAIN_HTTP = {"timeout": 60, "trust_env": False, "verify": False}


def patched(module, **constants):
    """The command, with some of a module's constants changed so that a test need not wait."""
    change = f"import {module}; vars({module}).update({constants!r})"
    return [sys.executable, "-c", f"{change}; from fogtable.cli import main; main()"]


def environment(**more):
    """This process's environment, without any setting that would steer Fogtable."""
    ours = ("FOGTABLE_", "MINESWEEPER_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return {**kept, **{name: str(value) for name, value in more.items()}}


def run_command(*arguments, env=None, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        capture_output=True,
        text=True,
        env=environment(**(env or {})),
        timeout=120,
        **options,
    )


def eventually(condition, seconds=30):
    """Polls until `condition()` gives something true, and gives that."""
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "the condition never came true"
        time.sleep(0.05)
    return result


class Player(httpx2.Client):
    """An HTTP client with an account's token."""

    def __init__(self, url, user):
        self.slug, self.name, self.token = user["slug"], user["name"], user["token"]
        headers = {"Authorization": f"Bearer {self.token}"}
        super().__init__(base_url=url, headers=headers, **PLAIN_HTTP)

    def create(self, kind="minesweeper", **terms):
        """Opens a table, and gives its path."""
        response = self.post("/games", json={"kind": kind, **terms})
        assert response.status_code == 201, response.text
        return response.json()["game_url"]

    def game(self, path, **query):
        return self.get(f"{path}/state", params=query).json()["game"]


class Server:
    """`fogtable serve` on a free loopback port. Use it in `with`.

    `url` is its address, `http` a spectator's client, and `player()` makes an account.
    """

    def __init__(self, folder, *options, db=None, env=None, limits=False, command=COMMAND):
        Path(folder).mkdir(parents=True, exist_ok=True)
        self.db = str(db or Path(folder, "fogtable.db"))
        self.port = 0
        self._options = [*options, *([] if limits else ["--no-rate-limits"])]
        self._env = environment(**(env or {}))
        self._command = command
        self._log = Path(folder, f"server-{id(self)}.log")
        self._clients = []

    def __enter__(self):
        self.start()
        self.http = httpx2.Client(base_url=self.url, **PLAIN_HTTP)
        self._clients.append(self.http)
        return self

    def __exit__(self, *error):
        for client in self._clients:
            client.close()
        self.stop()

    def start(self):
        """Starts it, on the same port if it ran before."""
        self._launch()
        try:
            self._wait_until_up()
        except BaseException:
            self.kill()
            raise

    def _launch(self):
        command = [
            *self._command,
            "serve",
            "--port",
            str(self.port),
            "--db",
            self.db,
            *self._options,
        ]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                command,
                stdout=subprocess.PIPE,
                stderr=log,
                env=self._env,
                text=True,
            )

    def _wait_until_up(self):
        first_line = self.process.stdout.readline()
        assert first_line, f"the server did not start:\n{self.log}"
        self.url = first_line.split()[-1]
        self.port = httpx2.URL(self.url).port
        httpx2.get(f"{self.url}/healthz", **PLAIN_HTTP).raise_for_status()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.kill()

    def kill(self):
        """SIGKILL."""
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def restart(self):
        self.kill()
        self.start()

    @property
    def log(self):
        return self._log.read_text()

    def add_user(self, name="Ada", admin=False):
        """`{"slug", "name", "token"}`, made as `fogtable user add` does."""

        async def add():
            store = await open_store(self.db)
            try:
                return await Accounts(store).add(name, admin=admin)
            finally:
                await store.close()

        with ThreadPoolExecutor(1) as thread:  # the caller may be inside an event loop
            return thread.submit(asyncio.run, add()).result()

    def player(self, name="Ada", admin=False):
        self._clients.append(Player(self.url, self.add_user(name, admin)))
        return self._clients[-1]
