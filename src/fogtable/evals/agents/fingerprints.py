"""Digests of a user's code, so that a run does not resume with another player unnoticed."""

import ast
import dis
import inspect
import site
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any


def digest_imports(file: Path, loaded: Iterable[str]) -> str:
    """Of the modules that are the user's own, and not an installed library's."""
    sources = sorted(sha256(each.read_bytes()).digest() for each in imported_files(file, loaded))
    return sha256(b"".join(sources)).hexdigest()


def imported_files(file: Path, loaded: Iterable[str] = ()) -> set[Path]:
    """Those `loaded` with the file, and those that its functions will import once they run."""
    origins = (vars(sys.modules[name]).get("__file__") for name in loaded)
    waiting = [file, *(Path(each) for each in origins if isinstance(each, str))]
    found = set()
    while waiting:
        path = waiting.pop().resolve()
        is_source = path.suffix == ".py" and path not in found and path.is_file()
        if is_source and (path == file or not is_installed(path)):
            found.add(path)
            waiting += _named_in(path, file.parent)
    return found - {file}


def digest_callable(function: Callable[..., Any]) -> str:
    """Of its code and constants, and those of the functions of its own module that it calls."""
    return sha256(repr(list(_parts(function, set()))).encode(errors="replace")).hexdigest()


def is_installed(path: Path) -> bool:
    return any(map(path.is_relative_to, _libraries()))


@cache
def _libraries() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [Path(__file__).resolve().parents[2], *(Path(each).resolve() for each in folders)]


def _named_in(path: Path, root: Path) -> Iterator[Path]:
    """Every file that one of its import statements could mean."""
    try:
        nodes = ast.walk(ast.parse(path.read_bytes()))
    except (SyntaxError, ValueError):
        return
    for node in nodes:
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        level, module = getattr(node, "level", 0), getattr(node, "module", None) or ""
        for alias in node.names:
            place = path.joinpath(*[".."] * level).resolve() if level else root
            for part in filter(None, f"{module}.{alias.name}".split(".")):
                place /= part
                yield from (place.with_name(f"{part}.py"), place / "__init__.py")


def _parts(thing: Any, seen: set[int]) -> Iterator[object]:
    if thing is None or isinstance(thing, str | bytes | int | float):
        yield thing
    elif isinstance(thing, tuple):
        for each in thing:
            yield from _parts(each, seen)
    elif isinstance(thing, CodeType):
        yield thing.co_code, thing.co_names
        yield from _parts(thing.co_consts, seen)
    elif isinstance(thing, partial):
        yield from _parts((thing.func, thing.args, *sorted(thing.keywords.items())), seen)
    elif isinstance(thing, FunctionType) and id(thing) not in seen:
        seen.add(id(thing))
        defaults = thing.__defaults__, *sorted((thing.__kwdefaults__ or {}).items())
        yield from _parts((thing.__code__, defaults, *_outer_values(thing)), seen)
    elif not isinstance(thing, FunctionType | type) and callable(thing):
        method = getattr(thing, "__func__", type(thing).__call__)
        yield from _parts(method, seen) if isinstance(method, FunctionType) else ()


def _outer_values(function: FunctionType) -> Iterator[object]:
    """What it reads from outside. A variable that it sets, such as a counter, is no setting."""
    steps = list(_steps(function.__code__))
    read = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    changed = {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_DEREF")}
    outer = {name: function.__globals__.get(name) for name in read}
    for name, value in sorted({**outer, **inspect.getclosurevars(function).nonlocals}.items()):
        is_foreign = callable(value) and getattr(value, "__module__", None) != function.__module__
        if name not in changed and not is_foreign:
            yield value


def _steps(code: CodeType) -> Iterator[dis.Instruction]:
    """Those of its comprehensions and inner functions too."""
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _steps(constant)
