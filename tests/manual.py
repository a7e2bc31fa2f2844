"""The examples in the README and the docs."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Example(NamedTuple):
    language: str
    code: str
    file: str
    """The name under which the reader is told to save it, if any."""


def examples(page):
    text = (ROOT / page).read_text("utf-8")
    found = re.findall(r"(?:`(\w+\.py)`:\n\n)?^```(\w*)\n(.*?)^```", text, re.M | re.S)
    return [Example(language, code, file) for file, language, code in found]


def blocks(page, language):
    return [each.code for each in examples(page) if each.language == language]
