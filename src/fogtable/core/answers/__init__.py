"""The one reader of a model's reply in text, for evaluations, rewards and training.

It gives the reply's one clear final answer, in any ordinary form, or says why there is none. It
never repairs or guesses, since a move that the model did not mean is worse than no move.
"""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from fogtable.core.answers.notation import (
    DRESS,
    LEAD,
    TAIL,
    Notation,
    end_of_json,
    find_objects,
    read_plain,
    read_section,
)
from fogtable.core.answers.reasoning import may_be_reasoning, without_reasoning
from fogtable.core.errors import malformed
from fogtable.core.game import Json

_LAST_MARKS = 16
_MARKUP = r"[\s*_`]*+"
_MARK = re.compile(
    r"(?=[AaFfMm<\\])(?:"  # Looking at one character first makes a search several times faster.
    rf"(?P<firm>(?:(?<![A-Z])ANSWER|(?i:final[ _]answer)){_MARKUP}[:\uff1a]"
    r"|(?i:<(?:final_)?answer>))"
    # These may be prose, as in "the reason for my answer: …", or a step of some arithmetic.
    rf"|(?i:\banswer{_MARKUP}(?:[:=]|->?|is\b:?|(?={{))|final answer(?: is\b:?)?"
    r"|\bmy move(?::| is\b))"
    r"|(?=\\boxed\b)|<\|begin_of_box\|>)"
)
_ALTERNATIVE = re.compile(
    rf"(?:{DRESS}|\([^()\n]{{0,30}}\)|[\W\d]"
    r"|\b(?:and|or|else|alternatively|either|otherwise|option|equally \w+)\b)*+",
    re.IGNORECASE,
)
_OR = re.compile(r"\W*+(?:or|alternatively)\b", re.IGNORECASE)
_HEDGE = re.compile(
    r"\b(?:maybe|may be|might|could|perhaps|candidate|draft|example|not|first (?:idea|thought))\b"
    r"[^.!?,]*+$",
    re.IGNORECASE,
)
_DOUBT = re.compile(
    r"\b(?:wait[,.!…—:]|hold on|hm+\b|oops|scratch that|on second|correction|actually,)"
    r"|\A\W*+is (?:wrong|not)|(?:^|[.!?]\s)\s?no[,.!]",
    re.IGNORECASE | re.MULTILINE,
)
_RETHINKING = re.compile(
    r"\b(?:wait|sorry|meant|instead\b(?! of)|(?:double-?|re)check|I (?:will )?(?:pick|choose))",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d*\.\d+|\d+")
_NUMBERS = re.compile(r"\W*+(?:[^\W\d]++\W++){0,6}\d++(?:\W|[^\W\d]){1,12}\d")
"""A few words and then two numbers, as when a move is told in prose."""
_ABOUT_IT = re.compile(r"\b(?:this|that|for (?:my|the)) $", re.IGNORECASE)
_SAME = re.compile(r"\W*+(?:see|as)? ?(?:above|that one|the same)\W*+", re.IGNORECASE)
_SEVERAL = "It gives several answers that differ. Give one."


class _Answer(NamedTuple):
    moves: list[Json] | None
    """None if it cannot be read."""
    before: str
    """The start of its line."""
    after: str
    """Up to the next answer. If this one cannot be read, it is all that follows its mark."""


def read_moves(reply: str, notation: Notation, prompt: str = "") -> list[Json]:
    """The moves of a reply's final answer, or `Rejected`. The prompt may have opened reasoning.

    If the last answer cannot be read, an earlier one is not taken instead: it was a draft.
    """
    said = without_reasoning(reply, prompt)
    return _read_as_asked(said, notation) or _read_any(said, notation)


def _read_as_asked(said: str, notation: Notation) -> list[Json] | None:
    """A short cut for the usual reply: prose, and then a line with its only answer, in JSON."""
    prose, mark, answer = said.rpartition("ANSWER:")
    if not mark or prose[-1:] not in ("", "\n"):
        return None
    lower = prose.casefold()  # Every mark has one of these words.
    if prose and (
        "answer" in lower
        or "box" in lower
        or "my move" in lower
        or "{" in prose
        or may_be_reasoning(prose)
    ):
        return None
    return read_plain(answer, notation)


def _read_any(said: str, notation: Notation) -> list[Json]:
    answers = list(_marked(said, notation)) or _unmarked(said, notation)
    if not answers:
        raise malformed("It has no ANSWER outside its reasoning.")
    *earlier, final = answers
    if not earlier and (mark := _MARK.search(said)) and "{" in (start := said[: mark.start()]):
        # A fenced answer may have a recap too.
        earlier = [each for each in _lone_json(start, notation) if _is_recap(final, each, notation)]
    while earlier and _is_recap(final, earlier[-1], notation):
        final = final._replace(moves=earlier.pop().moves)
    if final.moves is None:
        raise malformed("What follows its last ANSWER is not whole JSON with named fields.")
    if earlier and earlier[-1].moves and _ALTERNATIVE.fullmatch(earlier[-1].after):
        raise malformed(_SEVERAL)
    if goes_on := not TAIL.fullmatch(final.after):
        _check_afterthoughts(final, notation)
    if may_be_reasoning(said) and (goes_on or _HEDGE.search(final.before)):
        raise malformed("Its ANSWER may be part of its reasoning. End the reply with it.")
    return final.moves


def _marks(said: str) -> Iterator[re.Match[str]]:
    """The last few, apart from any that stands in a string of the answer before it."""
    last = None
    for mark in deque(_MARK.finditer(said), maxlen=_LAST_MARKS):
        if not last or mark.start() >= end_of_json(said, last.end()):
            yield (last := mark)


def _marked(said: str, notation: Notation) -> Iterator[_Answer]:
    marks = list(_marks(said))
    starts = [mark.start() for mark in marks]
    answer, is_firm, start = None, False, None
    for mark, end in zip(marks, [*starts[1:], len(said)], strict=False):
        section = said[mark.end() : end]
        is_firm, start = is_firm or bool(mark["firm"]), mark.start() if start is None else start
        if end < len(said) and LEAD.fullmatch(section):
            continue  # One mark holds another, as in ANSWER: \boxed{…}.
        moves, rest = read_section(section, notation)
        before = _line_before(said, start)
        is_told = _NUMBERS.match(rest[:200]) and not _ABOUT_IT.search(before)
        if moves is not None or is_firm or is_told or rest.startswith(("{", "[", "(")):
            yield from [answer] if answer else []
            # Words may stand between a mark and JSON that has a line of its own.
            below = [] if moves or "{" in rest.partition("\n")[0] else _lone_json(rest, notation)
            answer = below[0] if below else _Answer(moves, before, rest)
        elif answer:
            answer = answer._replace(after=answer.after + said[start:end])
        is_firm, start = False, None
    yield from [answer] if answer else []


def _unmarked(said: str, notation: Notation) -> list[_Answer]:
    """Lone JSON, or a move that is all of the reply or of its last fence."""
    if lone := _lone_json(said, notation):
        return lone
    fences = said.split("```")
    moves, rest = read_section(fences[-2] if len(fences) > 2 else said, notation)
    after = fences[-1] if len(fences) > 2 else ""
    return [_Answer(moves, "", after)] if moves and TAIL.fullmatch(rest) else []


def _lone_json(text: str, notation: Notation) -> list[_Answer]:
    """JSON that begins a line, as in a fence. If there are several, they must agree."""
    found = None
    for start, end, moves in find_objects(text, notation):
        if LEAD.fullmatch(_line_before(text, start)):
            if found and moves != found[0]:
                return [_Answer(found[0], "", text[found[1] :])]  # with a rival after it
            found = moves, end
    return [_Answer(found[0], "", text[found[1] :])] if found else []


def _line_before(said: str, start: int) -> str:
    return said[max(0, start - 80) : start].rpartition("\n")[2]


def _is_recap(later: _Answer, earlier: _Answer, notation: Notation) -> bool:
    """Whether it says the same again, perhaps without the move's kind or its fields' names."""
    if not earlier.moves or later.moves == earlier.moves:
        return bool(earlier.moves)
    fields = [{k: v for k, v in move.items() if k != notation.key} for move in earlier.moves]
    if later.moves is not None:
        return later.moves == fields
    if _SAME.fullmatch(later.after):
        return True
    line = later.after[:200].partition("\n")[0].lower()
    if "{" in line or re.search(r"\b(?:not|or)\b", line):
        return False
    kinds = {kind for kind in notation.kinds if kind in line}
    named = notation.renamed({k: int(v) for k, v in re.findall(r"(\w+)\s*[=:]?\s*(\d+)", line)})
    numbers = _NUMBER.findall(str([[move[k] for k in sorted(move)] for move in fields]))
    if named.keys() & fields[0].keys():
        agrees = [{name: named.get(name) for name in fields[0]}] == fields
    else:
        agrees = bool(numbers or kinds) and _NUMBER.findall(line)[: len(numbers) or None] == numbers
    words = (value.lower() for move in fields for value in move.values() if isinstance(value, str))
    own_kinds = {str(move.get(notation.key, kind)) for move in earlier.moves for kind in kinds}
    return agrees and kinds <= own_kinds and all(word in line for word in words)


def _check_afterthoughts(final: _Answer, notation: Notation) -> None:
    played, after = final.moves or [], final.after
    lines = (read_section(line, notation)[0] for line in after.splitlines()[1:][-_LAST_MARKS:])
    others = chain(
        (moves for *_, moves in find_objects(after, notation)),
        (moves for moves in lines if moves and len(moves[0]) > 1 and notation.key in moves[0]),
    )
    if _OR.match(after) or any(not m or any(e not in played for e in m) for m in others):
        raise malformed(_SEVERAL)
    rethinking = _RETHINKING.search(after)
    sentence = after.rfind(". ", 0, rethinking.start()) + 1 if rethinking else len(after)
    names_another = _NUMBER.search(after, sentence)
    if names_another or _DOUBT.search(after) or _HEDGE.search(final.before):
        raise malformed("It goes on thinking after its ANSWER. End the reply with it.")
