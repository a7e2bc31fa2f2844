"""Reading a model's reply in text: the JSON after its last ANSWER, and never its reasoning."""

import json
import re

from fogtable.core.errors import malformed

_NAME = r"(?:seed:)?(?:think|thinking|thought|reasoning)"
_REASONING_TAG = re.compile(
    rf"(?P<opens><{_NAME}(?:\s[^<>]*+)?>|\[THINK\]|◁think▷)|</{_NAME}>|\[/THINK\]|◁/think▷",
    re.IGNORECASE,
)
_MARKUP = r"[\s*_`]*+"
# In small letters the word may be prose, as in "the reason for my answer: …".
_MARK = re.compile(
    rf"(?<![^\W_])(?:(?P<capitals>ANSWER)|(?i:answer)){_MARKUP}:{_MARKUP}(?i:json\s*+)?"
    r"(?(capitals)|(?=[{\[(]))"
)


def final_answer(reply: str) -> object:
    """The JSON value after the last ANSWER outside any reasoning, or `Rejected`.

    If that one is unreadable, an earlier one is not taken instead: it was a draft.
    """
    text = without_reasoning(reply)
    start = max((mark.end() for mark in _MARK.finditer(text)), default=None)
    if start is None:
        raise malformed("It has no ANSWER outside its reasoning.")
    try:
        return json.JSONDecoder().raw_decode(text, start)[0]
    except (ValueError, RecursionError):
        raise malformed("What follows its last ANSWER is not JSON.") from None


def without_reasoning(reply: str) -> str:
    """Reasoning that is never closed was cut off. One never opened began in the chat template."""
    said: list[str] = []
    start: int | None = 0
    for tag in _REASONING_TAG.finditer(reply):
        if not tag["opens"]:
            if start is not None:
                said.clear()
            start = tag.end()
        elif start is not None:
            said.append(reply[start : tag.start()])
            start = None
    return "\n".join(said if start is None else [*said, reply[start:]])
