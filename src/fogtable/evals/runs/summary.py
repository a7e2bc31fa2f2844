"""The form of summary.json, which is also what `--json` prints."""

from typing import TypedDict


class LuckFree(TypedDict):
    score: float
    interval: list[float]


class Cleared(TypedDict):
    share: float
    interval: list[float]


class Mean(TypedDict):
    mean: float
    interval: list[float]
    games: int
    """Those for which it is known."""


class Reward(Mean):
    blind: float | None


class Blunders(TypedDict):
    count: int
    graded: int
    rate: float | None
    interval: list[float]


class Tokens(TypedDict):
    input: int
    output: int


class Gap(TypedDict):
    difference: float
    interval: list[float]


class Scores(TypedDict):
    agent: str
    wins: int
    win_rate: float | None
    interval: list[float]
    luck_free: LuckFree | None


class Baseline(Scores):
    gap: Gap


class Summary(Scores):
    """A count is None unless every game has it."""

    suite: str
    seed: str
    games: int
    cleared: Cleared | None
    blunders: Blunders
    reckless: int | None
    excess_risk: Mean | None
    swaps: int | None
    reward: Reward | None
    levels: dict[str, Reward]
    moves: int
    illegal_moves: int
    abandoned: int
    endings: dict[str, int]
    deaths: dict[str, int]
    stopped: dict[str, int]
    calls: int | None
    cut_off: int | None
    tokens: Tokens
    cost: float | None
    baseline: Baseline | None
    unfinished: int
