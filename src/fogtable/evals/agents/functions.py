"""Playing a user's Python function. All of this runs in a worker."""

import inspect
import os
import random
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from fogtable.core.errors import malformed
from fogtable.core.game import AnyGame
from fogtable.core.validation import quote
from fogtable.evals.agents.base import AgentFailed
from fogtable.evals.agents.fingerprints import digest_imports
from fogtable.evals.referee.dialogue import Player, Reply, Turn, read_returned
from fogtable.evals.referee.scoring import finish
from fogtable.evals.referee.trial import Trial
from fogtable.evals.results import Finished
from fogtable.evals.settings import Settings

_seated: Player | None = None
"""In a process that a function has to itself, its player for the game in hand."""


class Function:
    """Takes a view, and if it has a parameter `error`, why its last action was refused."""

    def __init__(self, function: Callable[..., Any], name: str, file: str | None) -> None:
        if inspect.isclass(function) or inspect.iscoroutinefunction(function):
            raise malformed(f"{name} must be a plain function or a callable object.")
        self._function, self._name, self._file = function, name, file
        self._takes_error = "error" in inspect.signature(function).parameters

    def player(self, game: AnyGame, batch: bool, seed: str) -> Player:
        """Answers the turns of one game."""
        # A function that uses `random` then plays a deal the same way in whichever process.
        random.seed(seed)

        def answer(turn: Turn) -> Reply:
            error = {"error": turn.refused[-1].error if turn.refused else None}
            with _blaming(self._file, self._name):
                returned = self._function(turn.view, **error if self._takes_error else {})
            return read_returned(game, returned, batch)

        return answer

    def play(self, settings: Settings, index: int) -> Finished:
        trial = Trial(settings, index)
        seed = trial.function_seed(trial.suite.seat(index))
        return finish(trial.play(self.player(trial.match.game, settings.batch, seed)))


def check(file: Path, name: str) -> str:
    """Loads the function, and gives a digest of the user's modules that it imports."""
    before = set(sys.modules)
    load(file, name)
    return digest_imports(file, sys.modules.keys() - before)


def play(file: Path, name: str, settings: Settings, index: int) -> Finished:
    return load(file, name).play(settings, index)


def sit(file: Path, name: str, game: AnyGame, batch: bool, seed: str) -> None:
    global _seated
    _seated = load(file, name).player(game, batch, seed)


def answer(turn: Turn) -> Reply:
    assert _seated
    return _seated(turn)


@cache
def load(file: Path, name: str) -> Function:
    # Whatever it prints, even from C or a child process, must stay out of the JSON output.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.path.insert(0, str(file.parent))
    spec = spec_from_file_location(f"fogtable_agent_{file.stem}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    with _blaming(str(file), f"Importing {file.name}"):
        spec.loader.exec_module(module)
    function = getattr(module, name, None)
    if not callable(function):
        raise malformed(f"{file.name} has no function named {quote(name)}.")
    return Function(function, f"{file.name}:{name}", str(file))


@contextmanager
def _blaming(file: str | None, subject: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # sys.exit() too
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        where = f" at line {lines[-1]}" if lines else ""
        summary = f"{subject} raised {type(error).__name__}{where}: {error}"
        raise AgentFailed(summary, traceback.format_exc()) from None
