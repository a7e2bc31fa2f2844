"""Reading JSON that people and models wrote: generous where the meaning is plain, else a 400."""

import json
import re
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, TypeAdapter, ValidationError

from fogtable.core.errors import malformed

T = TypeVar("T")

_DIGITS = re.compile(r"[+-]?[0-9]{1,18}")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_DOCUMENT = re.compile(r"^[ \t`]*+(?:\w++ ?= ?)?(?=\{)|(?=\[\s*+\[)", re.MULTILINE)
MAX_VALUES = 4_000_000
"""A third more than the record of the longest game has."""
_TOO_MANY_VALUES = re.compile(
    rf"""(?:(?:[^"{{\[,]++|"(?:[^"\\]++|\\.)*+")*+[{{\[,]){{{MAX_VALUES}}}+"""
)
_TRUTH = {"true": True, "false": False}


def printable(text: str) -> str:
    """The text with each control or invisible character spelt out, so that no terminal obeys it."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)


def find_document(text: str, opening: re.Pattern[str] = _DOCUMENT) -> slice | None:
    """Where JSON stands among words or in a fence: from its opening to the last bracket."""
    if not (found := opening.search(text)):
        return None
    return slice(found.end(), max(map(text.rfind, "]}")) + 1 or len(text))


def check_values(document: str) -> None:
    """Goes before parsing, which takes up to 200 bytes of memory for a value."""
    if len(document) > MAX_VALUES and _TOO_MANY_VALUES.match(document):
        raise malformed(f"JSON may hold at most {MAX_VALUES:,} values.")


def quote(value: object) -> str:
    """A caller's value, short and on one line, for an error message."""
    if isinstance(value, dict | list):
        return "an object" if isinstance(value, dict) else "a list"
    text = json.dumps(value, ensure_ascii=False, default=lambda other: type(other).__name__)
    text = printable(text[:41])
    return text if len(text) <= 40 else text[:39] + "…"


def whole_number(value: object) -> int:
    """3, 3.0 and "3" are 3. `true`, 3.5 and "three" are mistakes."""
    if type(value) is int:
        return value
    if isinstance(value, str) and _DIGITS.fullmatch(value.strip()):
        return int(value)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if hasattr(value, "__index__") and not isinstance(value, bool):  # NumPy's integers
        return int(value.__index__())
    raise ValueError(f"must be a whole number, not {quote(value)}")


def checked_number(value: object, name: str) -> int:
    """`whole_number` outside a schema, where the rejection must name the field itself."""
    try:
        return whole_number(value)
    except ValueError as error:
        raise malformed(f"{name} {error}.") from None


def truth(value: object) -> bool:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and value.strip().lower() in _TRUTH:
        return _TRUTH[value.strip().lower()]
    raise ValueError(f"must be true or false, not {quote(value)}")


def fold(value: object) -> object:
    """A name in any letter case and spacing, in its plain form."""
    return " ".join(value.lower().split()) if isinstance(value, str) else value


def checked_text(value: object, name: str, limit: int) -> str:
    """A caller's text, which must be short enough and fit to store."""
    if not isinstance(value, str):
        raise malformed(f"{name} must be a string, not {quote(value)}.")
    if len(value) > limit:
        raise malformed(f"{name} has {len(value)} characters; the limit is {limit}.")
    if _UNSTORABLE.search(value):
        raise malformed(f"{name} must be Unicode text with no NUL character.")
    return value


# In `Annotated`, put these after any `Field` bounds, or the bounds miss the JSON schema.
AS_INTEGER = BeforeValidator(whole_number)
AS_NAME = BeforeValidator(fold)
Integer = Annotated[int, AS_INTEGER]
Boolean = Annotated[bool, BeforeValidator(truth)]


def read(adapter: TypeAdapter[T], data: object, subject: str = "") -> T:
    """`data` as the adapter's type, or a rejection that names the first bad field."""
    try:
        return adapter.validate_python(data)
    except ValidationError as error:
        raise malformed(explain(error.errors()[0], subject)) from None


def explain(problem: Any, subject: str = "") -> str:
    """One of pydantic's error entries as a sentence."""
    path = [subject] if subject else []
    field = ".".join(path + [printable(str(part)[:40]) for part in problem["loc"]]) or "The body"
    match problem["type"]:
        case "missing" | "missing_argument":
            return f"{field} is missing."
        case "extra_forbidden" | "unexpected_keyword_argument":
            return f"{field} is not a known field."
        case "value_error":
            return f"{field} {problem['ctx']['error']}."
        case "dict_type" | "model_type" | "dataclass_type" | "model_attributes_type":
            return f"{field} must be a JSON object, not {quote(problem['input'])}."
    if problem["msg"].startswith("Input should"):
        wanted = problem["msg"].removeprefix("Input should")
        return f"{field} must{wanted}, not {quote(problem['input'])}."
    return f"{field}: {problem['msg'][:200]}."
