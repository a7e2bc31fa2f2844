"""Digests of a user's code, so that a run does not resume with another player unnoticed."""

import ast
import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path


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
