"""Playing a user's Python function. All of this runs in a worker process."""

import inspect
import json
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

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.game import AnyGame
from fogtable.core.validation import quote
from fogtable.evals.agents.failure import AgentFailed
from fogtable.evals.play.trial import Reply, Trial
from fogtable.evals.runs.result import Finished, finish
from fogtable.evals.runs.settings import Settings

Player = Callable[[Any, str | None], Any]
"""Takes a view, and the error if its last action was refused."""


def check(file: Path, name: str) -> None:
    _load(file, name)


def play(file: Path, name: str, settings: Settings, index: int) -> Finished:
    player, trial = _load(file, name), Trial(settings, index)
    # A function that uses `random` then plays a deal the same way in whichever process.
    random.seed(Chance(settings.seed, f"function/{index}").seed())
    while not trial.is_over:
        view, error = trial.view(), trial.refused[-1][1] if trial.refused else None
        with _blaming(file, f"{file.name}:{name}"):
            answer = player(view, error)
        trial.submit(_read(trial.match.game, answer))
    return finish(trial)


@cache
def _load(file: Path, name: str) -> Player:
    # Whatever it prints, even from C or a child process, must stay out of the JSON output.
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sys.path.insert(0, str(file.parent))
    spec = spec_from_file_location(f"fogtable_agent_{file.stem}", file)
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    with _blaming(file, f"Importing {file.name}"):
        spec.loader.exec_module(module)
    function = getattr(module, name, None)
    if not callable(function):
        raise malformed(f"{file.name} has no function named {quote(name)}.")
    if inspect.isclass(function) or inspect.iscoroutinefunction(function):
        raise malformed(f"{name} must be a plain function or a callable object.")
    if "error" in inspect.signature(function).parameters:
        return lambda view, error: function(view, error=error)
    return lambda view, error: function(view)


@contextmanager
def _blaming(file: Path, subject: str) -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # sys.exit() too
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        where = f" at line {lines[-1]}" if lines else ""
        summary = f"{subject} raised {type(error).__name__}{where}: {error}"
        raise AgentFailed(summary, traceback.format_exc()) from None


def _read(game: AnyGame, answer: Any) -> Reply:
    """A dict, or the typed action that a function gets by asking one of our bots."""
    if type(answer).__module__ == f"fogtable.games.{game.kind}.rules.actions":
        answer = game.dump_action(answer)
    if isinstance(answer, dict):
        try:
            return Reply(json.loads(json.dumps(answer, default=_plain, skipkeys=True)))
        except (ValueError, RecursionError):
            return Reply(None, "An action must hold plain data, as JSON does.")
    return Reply(None, f"An action must be a dict, not {quote(answer)}.", repr(answer))


def _plain(value: Any) -> object:
    """NumPy's numbers and arrays as JSON would hold them."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)
