"""Minesweeper puzzles with exact rewards, to measure reasoning and to train it.

data = puzzles.generate(1000, seed="a", level="pair")
data[0].reward(ask_a_model(data[0].prompt))
"""

from collections.abc import Mapping, Sequence
from typing import Any

from fogtable.core.errors import malformed
from fogtable.core.match import read_seed
from fogtable.core.validation import checked_number
from fogtable.games.minesweeper.puzzles.levels import LEVELS
from fogtable.games.minesweeper.puzzles.puzzle import TASKS, Puzzle, read_puzzle
from fogtable.games.minesweeper.puzzles.supply import Puzzles, read_choice

__all__ = ["LEVELS", "TASKS", "Puzzle", "generate", "reward"]

_MOST = 10**12


def generate(
    count: int, *, seed: str | int, level: str | None = None, task: str = "safest"
) -> Sequence[Puzzle]:
    """The first `count` puzzles for a seed, each made when it is read.

    Item N depends only on the seed, the level, the task and N. With no level, the six take turns.
    """
    if not 0 <= (count := checked_number(count, "count")) <= _MOST:
        raise malformed(f"count must be from 0 to {_MOST:,}.")
    chosen = None if level is None else read_choice(level, "level", LEVELS)
    return Puzzles(range(count), read_seed(seed), chosen, read_choice(task, "task", TASKS))


def reward(
    completions: Sequence[object],
    puzzle: Sequence[object],
    prompts: Sequence[object] | None = None,
    **_: Any,
) -> list[float]:
    """What each completion earns, as a reward function for TRL's `GRPOTrainer`.

    A completion is text, or a list of chat messages. `puzzle` is the data set's column. `prompts`
    tell whether a completion begins inside its reasoning.
    """
    prompts = [""] * len(puzzle) if prompts is None else prompts
    if isinstance(completions, str) or not len(completions) == len(puzzle) == len(prompts):
        raise malformed("completions and puzzle must be lists, with a puzzle for each completion.")
    return [
        read_puzzle(data).reward(_text(completion), _ending(prompt))
        for completion, data, prompt in zip(completions, puzzle, prompts, strict=True)
    ]


def _ending(prompt: object) -> str:
    """Of a chat, only a last message by the assistant is continued."""
    text = _text(prompt[-1:] if isinstance(prompt, list) else prompt)
    return text if isinstance(text, str) else ""


def _text(completion: object) -> object:
    """Of a chat, only the assistant's last message counts: a tool's output is not its answer."""
    if not isinstance(completion, list):
        return completion
    said = [
        each.get("content") for each in _mappings(completion) if each.get("role") == "assistant"
    ]
    content = said[-1] if said else None
    if not isinstance(content, list):
        return content
    return "".join(
        str(part.get("text")) for part in _mappings(content) if part.get("type") == "text"
    )


def _mappings(items: list[object]) -> list[Mapping[str, object]]:
    return [item for item in items if isinstance(item, Mapping)]
