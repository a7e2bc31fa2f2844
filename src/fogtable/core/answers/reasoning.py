"""Telling what a model said from what it only thought, in the ways that models mark it."""

import re

_NAME = r"(?:[a-z]{1,9}:)?(?:think|thinking|thought|reasoning|scratchpad|analysis)"
_OPENERS = (
    rf"<{_NAME}(?:\s[^<>]*+)?>",
    r"\[THINK\]",
    r"◁think▷",
    r"<\|(?:START_THINKING|inner_prefix|begin_of_thought)\|>",
    r"<\|channel\|>\s*+(?:analysis|commentary)(?:<\|message\|>)?",  # gpt-oss
    r"(?-i:\A\s*+analysis(?!:| [a-z])|assistant ?(?:analysis|commentary))",  # … tokens stripped
    r"<\|channel>|<unused94>",  # Gemma
)
_CLOSERS = (
    rf"</{_NAME}>",
    r"\[/THINK\]",
    r"◁/think▷",
    r"<\|(?:END_THINKING|inner_suffix|end_of_thought)\|>",
    r"<\|channel\|>\s*+final(?:\s*+<\|constrain\|>\s*+\w*+)?",
    r"(?-i:assistant ?final)",
    r"<channel\|>|<unused95>",
)
_TAG = re.compile(f"(?P<opens>{'|'.join(_OPENERS)})|{'|'.join(_CLOSERS)}", re.IGNORECASE)
_UNBOUNDED = re.compile(r"\s*+(?:thought\r?\n|analysis[ :])")
_PROMPT_END = 2000


def without_reasoning(reply: str, prompt: str = "") -> str:
    """Reasoning that is never closed was cut off. One never opened began in the chat template."""
    if not (prompt or _may_hold_tag(reply.upper())):
        return reply
    said: list[str] = []
    start = None if _opens_reasoning(prompt) else 0
    for tag in _TAG.finditer(reply):
        if not tag["opens"]:
            if start is not None:
                said.clear()
            start = tag.end()
        elif start is not None:
            said.append(reply[start : tag.start()])
            start = None
    return "\n".join(said if start is None else [*said, reply[start:]])


def may_be_reasoning(said: str) -> bool:
    """With its tokens stripped, a channel of reasoning may have a start and no end."""
    return bool(_UNBOUNDED.match(said))


def _may_hold_tag(text: str) -> bool:
    """Every tag has one of these, and they are far quicker to look for."""
    return (
        "<" in text or "THINK]" in text or "◁" in text or "ANALYSIS" in text or "ASSISTANT" in text
    )


def _opens_reasoning(prompt: str) -> bool:
    """A tag that the prompt only speaks of has more of its line after it."""
    tags = list(_TAG.finditer(prompt, max(0, len(prompt) - _PROMPT_END)))
    if not (tags and tags[-1]["opens"]):
        return False
    return prompt[tags[-1].end() :].partition("\n")[0].strip() in ("", "thought")
