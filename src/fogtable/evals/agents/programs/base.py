"""What sets one program apart from another: how it is started, and what it says of itself."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fogtable.evals.agents.programs.process import Launch, Process
from fogtable.evals.results import Spent

_OURS = re.compile(r"FOGTABLE_.*|.*PWD|INIT_CWD|_|MAKEFLAGS|SUDO_COMMAND|(.*_)?SEED", re.IGNORECASE)
"""Variables that may tell where or how the command was run."""


class Report(NamedTuple):
    """What a program's output says, once it has ended."""

    said: str
    spent: Spent = Spent()
    models: Sequence[str] = ()
    failure: str | None = None


class Program(ABC):
    name: str
    """It holds no key, so it may be stored."""
    keys: Sequence[str] = ()
    """Those in its command line."""
    version: str | None = None
    reports_cost = False
    is_host = False
    seconds_to_leave = 5
    """After its game has ended."""

    @abstractmethod
    async def check(self) -> str:
        """Gives its fingerprint, or raises `Rejected` if it could not play."""

    @abstractmethod
    def launch(self, url: str) -> Launch: ...

    @abstractmethod
    def report(self, process: Process, meta: Mapping[str, Any]) -> Report:
        """`meta` came with its last tool call."""


def inherited(run: Path | None = None) -> dict[str, str]:
    """Our environment, which has the user's logins, less what could lead to the seed."""
    kept = {name: value for name, value in os.environ.items() if not _OURS.fullmatch(name)}
    for path in {run.absolute(), run.resolve()} if run else ():
        names_it = re.compile(rf"{re.escape(str(path))}(?![\w.-])")
        kept = {name: value for name, value in kept.items() if not names_it.search(value)}
    # A proxy could not reach our endpoint, and would be sent its token.
    direct = kept.get("no_proxy") or kept.get("NO_PROXY")
    if direct != "*":
        kept["no_proxy"] = kept["NO_PROXY"] = f"{direct},127.0.0.1" if direct else "127.0.0.1"
    return kept
