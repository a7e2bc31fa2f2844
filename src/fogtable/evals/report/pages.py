"""Rendering this folder's templates. Whatever is not marked safe stays text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from fogtable.evals.names import shortened
from fogtable.evals.report import numbers, text


def write_page(path: Path, template: str, **values: object) -> None:
    draft = path.with_suffix(".new")
    _templates().get_template(template).stream(**values).dump(str(draft), "utf-8", "replace")
    draft.replace(path)


def is_fresh(page: Path, source: Path) -> bool:
    """Whether a page that is costly to make is already there, and no older than its source."""
    return page.exists() and page.stat().st_mtime_ns >= source.stat().st_mtime_ns


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(percent=numbers.percent, spaced=text.spaced, shortened=shortened)
    templates.globals.update(text=text, numbers=numbers)
    return templates
