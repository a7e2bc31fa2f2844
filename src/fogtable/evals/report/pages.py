"""Rendering this folder's templates. Whatever is not marked safe stays text."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from fogtable.evals.report import text


def write_page(path: Path, template: str, **values: object) -> None:
    page = _templates().get_template(template).stream(**values)
    page.dump(str(path), "utf-8", "replace")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(percent=text.percent, span=text.span, spaced=text.spaced)
    return templates
