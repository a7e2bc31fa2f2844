"""A call, packed so that it can be made on a machine that lacks the user's code."""

import io
import pickle
import random
import sys
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path, PurePath, PurePosixPath
from typing import Any, NamedTuple

import cloudpickle  # type: ignore[import-untyped]

from fogtable.core.errors import malformed
from fogtable.evals.agents.base import one_line
from fogtable.evals.agents.fingerprints import imported_files, is_installed

MAX_CODE_BYTES = 4 * 2**20


class Job(NamedTuple):
    function: bytes
    arguments: Sequence[Any]
    files: dict[str, bytes]

    def call(self, folder: Path) -> Any:
        """In a process of the worker's, once the files are in `folder`."""
        placed = (folder / each if isinstance(each, PurePath) else each for each in self.arguments)
        return _unpacked(self.function)(*placed)


class Packer:
    """It reads the user's code once, so that an edit does not change a run that is under way."""

    def __init__(self) -> None:
        self._function, self._files = cache(_pickled), cache(_sources)

    def pack(self, function: Callable[..., Any], arguments: Sequence[Any]) -> bytes:
        """A `Path` among the arguments is an agent's file, which goes along with its modules."""
        sent, files = [], dict[str, bytes]()
        for argument in arguments:
            if isinstance(argument, Path):
                files |= self._files(argument)
                argument = PurePosixPath(argument.name)
            sent.append(argument)
        job = pickle.dumps(Job(self._function(function), sent, files))
        if len(job) > MAX_CODE_BYTES:
            raise malformed(
                f"The agent is larger than {MAX_CODE_BYTES >> 20} MiB, which is the most that is "
                "sent to a cluster. Let it load its data from a file that the workers have."
            )
        return job


def _sources(file: Path) -> dict[str, bytes]:
    own = (path for path in (file, *imported_files(file)) if path.is_relative_to(file.parent))
    return {path.relative_to(file.parent).as_posix(): path.read_bytes() for path in own}


def _pickled(function: Callable[..., Any]) -> bytes:
    """What it uses of the user's own modules goes as code, and a library's only by name."""
    already = cloudpickle.list_registry_pickle_by_value()
    own = [
        module
        for name, module in list(sys.modules.items())
        if isinstance(file := getattr(module, "__dict__", {}).get("__file__"), str)
        and name == module.__name__
        and name not in already
        and not is_installed(Path(file).resolve())
    ]
    for module in own:
        cloudpickle.register_pickle_by_value(module)
    try:
        _Pickler(packed := io.BytesIO()).dump(function)
    except Exception as error:
        raise malformed(
            f"The agent cannot be sent to a cluster: {one_line(str(error))}. "
            "Put it in a file, and name it as path/to/file.py:function."
        ) from None
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)
    return packed.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, thing: Any) -> Any:
        # After `from random import choice`, a copy of the generator would never be seeded.
        return (_generator, ()) if thing is _generator() else super().reducer_override(thing)


def _generator() -> object:
    """The one behind the `random` module's functions."""
    return random.seed.__self__  # type: ignore[attr-defined]


@cache
def _unpacked(function: bytes) -> Any:
    try:
        return pickle.loads(function)
    except Exception as error:
        raise malformed(f"The agent cannot be loaded: {one_line(str(error))}.") from None
