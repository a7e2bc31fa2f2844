"""The forms in which one answer may be written: JSON5, LaTeX, or the notation of a game's text."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from types import MappingProxyType
from typing import Any, NamedTuple

import orjson
import pyjson5

from fogtable.core.errors import malformed
from fogtable.core.game import Json

MAX_ANSWER = 100_000
"""Characters, from an answer's mark to its end."""
_MAX_DEPTH = 16

DRESS = (  # what may stand round an answer
    r"```[a-z]++(?=\r?\n)|[\s*_`$}\ufeff]|json5?\b|<\|\w+\|>|</?(?:(?:final_)?answer|code|b|s)>"
    r"|\\(?:[()\[\],;! ]|(?:quad|left|right|displaystyle)\b)"
)
LEAD = re.compile(rf"""(?:{DRESS}|["'<({{](?={{)|[->] )*+""", re.IGNORECASE)
TAIL = re.compile(rf"""(?:{DRESS}|<end_of_turn>|[.!)>"'])*+""", re.IGNORECASE)
_OBJECT = re.compile(r"""(?:\[\s*+)?\\?\{\s*+(?:\\text\{)?["'\u201c\u2018]?\w++\W{0,2}\s*+[:=]""")
_TOKEN = re.compile(
    r"""(?P<text>"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
    r"""|[\u201c\u2018][^\u2018-\u201d\n]*+[\u201d\u2019])|(?P<unclosed>["'])"""
    r"|(?P<opens>\\?[{\[(])|(?P<closes>\\?[}\])])|(?P<comment>//[^\n]*+|/\*[^*]{0,500}+\*/)"
    r"|(?P<over>\d{1,9})\s*+/\s*+(?P<under>[1-9]\d{0,8})\b|(?P<percent>[\d.]{1,20})\s*+\\?%"
    r"|(?P<colon>[:=])|(?P<word>[^\W\d]\w*+)|[\w.+-]++|\S",
    re.DOTALL,
)
_PLAIN_FIELD = r'"[a-z_]++": ?(?:0|[1-9]\d{0,8}+|"\w*+")'
_PLAIN_MOVE = rf"\{{{_PLAIN_FIELD}(?:, ?{_PLAIN_FIELD})*+\}}"
_PLAIN = re.compile(rf" ?(?:{_PLAIN_MOVE}|\[{_PLAIN_MOVE}(?:, ?{_PLAIN_MOVE})*+\])\n*+", re.ASCII)
_CONSTANTS = {"true": "true", "false": "false", "null": "null", "none": "null"}
_KIND = re.compile(r"""["']?(\w++)["']?(?:[\s,:*]|\b(?:the|cell|square|at)\b)*+""", re.IGNORECASE)
_FIELD = re.compile(r"""[\s,]*+["']?([^\W\d]\w*+)["']?(?:\s*+[:=]\s*+|\s++(?=\d))""")
_SCALAR = re.compile(r""""[^"\n]*+"|'[^'\n]*+'|-?\d++(?:\.\d++)?(?![\w/-])|[^\W\d]\w*+""")
_BETWEEN_MOVES = re.compile(r"(?:[ ,;]|\b(?:and|then)\b)*+")
_BARE_NUMBERS = re.compile(r"(?:[\d./%]++, *+)++(?:[\d/%]|\.(?=\d))++")
_NAMED_PAIR = re.compile(r"\((\w++), ?(\w++)\) ?= ?\((\d++), ?(\d++)\)")
_SPACE = re.compile(" *")
_LATEX = re.compile(r"\\(?:boxed|text\w*+|math\w++)\s*+\{|\\?[{}]|\\_")
_LATEX_SPACE = re.compile(r"\\(?:[,;! ]|(?:quad|left|right)\b)")
_FRACTION = re.compile(r"\\[dt]?frac\{(\d++)\}\{(\d++)\}")


class Notation(NamedTuple):
    """How a game's moves may be written."""

    key: str = "type"
    kinds: Collection[str] = ()
    """The values of the key, which may stand before the fields: open (x=7, y=0)."""
    aliases: Mapping[str, str] = MappingProxyType({})
    """Other names for fields, in small letters."""
    numbers: str | None = None
    """The field that a bare list of numbers stands for."""

    def renamed(self, move: Json) -> Json:
        renamed: Json = {}
        for name, value in move.items():
            if renamed.setdefault(own := self.aliases.get(str(name).lower(), name), value) != value:
                raise malformed(f"It gives two values for {own}.")
        return renamed


def find_objects(text: str, notation: Notation) -> Iterator[tuple[int, int, list[Json] | None]]:
    """Each JSON object or list of them, with where it starts and ends."""
    end = 0
    while opening := _OBJECT.search(text, end):
        value, end = _read_value(text, opening.start())
        yield opening.start(), end, _as_moves(value, notation)


def end_of_json(text: str, at: int) -> int:
    """Where the object or list ends that comes next. If none does, that is `at`."""
    start = _skip(LEAD, text, at)
    value, end = _read_value(text, start) if text.startswith(("{", "["), start) else (None, at)
    return at if value is None else end


def read_plain(text: str, notation: Notation) -> list[Json] | None:
    """The moves of a text that is all strict JSON, with single words and counts for values."""
    if len(text) > MAX_ANSWER or not _PLAIN.fullmatch(text):
        return None
    value, own, moves, missing = orjson.loads(text), notation.aliases.get, [], text.count(":")
    for sent in [value] if type(value) is dict else value:
        moves.append(move := {own(name, name): sent[name] for name in sent})
        missing -= len(move)
    return None if missing else moves  # A field that is there twice needs a closer look.


def read_section(section: str, notation: Notation) -> tuple[list[Json] | None, str]:
    """The moves with which a text begins, and the rest of it."""
    head, tail = section[:MAX_ANSWER], section[MAX_ANSWER:]
    # LaTeX is taken off only if it must be, since a string may hold what looks like it.
    for text in (head, _without_latex(head)) if "\\" in head else (head,):
        at = start = _skip(LEAD, text, 0)
        if bare := notation.numbers and _BARE_NUMBERS.match(text, at):
            text = f"{text[:at]}[{bare[0]}]{text[bare.end() :]}"
        elif pair := _NAMED_PAIR.match(text, at):
            text = text[:at] + pair.expand(r"(\1=\3, \2=\4)") + text[pair.end() :]
        moves: list[Json] = []
        while found := _read_move(text, start, notation, is_first=not moves):
            moves, at = moves + found[0], found[1]
            start = _skip(_BETWEEN_MOVES, text, at)
        if moves:
            return moves, text[at:] + tail
    return None, text[at:] + tail


def _read_move(
    text: str, at: int, notation: Notation, is_first: bool
) -> tuple[list[Json], int] | None:
    if text.startswith(("{", "[", "\\{"), at):
        value, end = _read_value(text, at)
        return (moves, end) if (moves := _as_moves(value, notation)) else None
    move: Json = {}
    if (word := _KIND.match(text, at)) and word[1].lower() in notation.kinds:
        move[notation.key], at = word[1].lower(), word.end()
    elif not (is_first or text.startswith("(", at)):
        return None
    if text.startswith("{", at):
        value, end = _read_value(text, at)
        return ([move | notation.renamed(value)], end) if isinstance(value, dict) else None
    is_bracketed, fields = text.startswith("(", at), list[tuple[str, Any]]()
    at += is_bracketed
    while (field := _FIELD.match(text, at)) and (found := _read_field(text, field.end())):
        fields.append((field[1], found[0]))
        at = found[1]
    at = _skip(_SPACE, text, at)
    if is_bracketed and not text.startswith(")", at):
        return None
    # Without brackets, only a line that ends there is sure to be a move, and not a sentence.
    if not is_bracketed and not TAIL.fullmatch(text[at : at + 200].partition("\n")[0]):
        return None
    if len(named := dict(fields)) < len(fields) or not (move or named):
        return None
    return [move | notation.renamed(named)], at + is_bracketed


def _read_field(text: str, at: int) -> tuple[Any, int] | None:
    if text.startswith("[", at):
        return found if (found := _read_value(text, at))[0] is not None else None
    if not (scalar := _SCALAR.match(text, at)):
        return None
    value = _parsed(_CONSTANTS.get(scalar[0].lower(), scalar[0]))
    return scalar[0] if value is None else value, scalar.end()


def _read_value(text: str, at: int) -> tuple[Any, int]:
    """The object or list that begins here, or None, and where it ends."""
    pieces, names = list[str](), list[set[str]]()
    for token in _TOKEN.finditer(text, at, at + MAX_ANSWER):
        piece = token[0]
        match token.lastgroup:
            case "opens":
                piece = piece[-1].replace("(", "[")
                names.append(set())
            case "closes":
                piece = piece[-1].replace(")", "]")
                names.pop()
            case "colon":
                piece, name = ":", pieces[-1].strip("\"'")
                if name in names[-1]:  # A parser would keep the second value without a word.
                    piece = "twice"
                names[-1].add(name)
            case "under":
                piece = repr(int(token["over"]) / int(token["under"]))
            case "percent":
                piece = f"{token['percent']}e-2"
            case "text" if not piece.startswith(("'", '"')):
                piece = f'"{piece[1:-1]}"'
            case "word":
                piece = _CONSTANTS.get(piece.lower(), f'"{piece}"')
            case "unclosed":
                break
            case "comment":
                continue
        pieces.append(piece)
        if not names:
            return _parsed(" ".join(pieces)), token.end()
    return None, at + MAX_ANSWER


def _parsed(text: str) -> Any:
    with suppress(pyjson5.Json5Exception, ValueError):
        return pyjson5.decode(text, maxdepth=_MAX_DEPTH)
    return None


def _as_moves(value: Any, notation: Notation) -> list[Json] | None:
    match value:
        case {"answer": dict() | list() as inner} | {"ANSWER": dict() | list() as inner}:
            return _as_moves(inner, notation)
        case {"name": str(kind), "arguments": dict(fields)} if kind in notation.kinds:
            return [notation.renamed(fields) | {notation.key: kind}]  # a tool call, sent as text
        case dict() if notation.numbers and isinstance(value.get(notation.numbers), list):
            return [value | {notation.numbers: _unquoted(value[notation.numbers])}]
        case dict():
            return [notation.renamed(value)]
        case [_, *_] if all(isinstance(each, dict) for each in value):
            return list(map(notation.renamed, value))
        case list() if notation.numbers:
            return [{notation.numbers: _unquoted(value)}]
    return None


def _unquoted(numbers: list[Any]) -> Any:
    """Strict JSON can hold a fraction or a percentage only as a string."""
    if not any(isinstance(each, str) and ("/" in each or "%" in each) for each in numbers):
        return numbers
    return _read_value(f"[{', '.join(map(str, numbers))}]", 0)[0] or numbers


def _without_latex(text: str) -> str:
    """Commands and their braces go, and what they held stays."""
    closers: list[str] = []

    def plain(found: re.Match[str]) -> str:
        if (token := found[0]).endswith("}"):
            return closers.pop() if closers and token == "}" else "}"
        if token.endswith("{") and token != "\\{":
            closers.append("}" if token == "{" else "")
        return token[-1] if len(token) <= 2 else ""

    text = _FRACTION.sub(r"\1/\2", text)
    return _LATEX_SPACE.sub(" ", _LATEX.sub(plain, text))


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at
