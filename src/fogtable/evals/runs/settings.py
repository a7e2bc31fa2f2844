"""Everything that decides a run's results, and so must not change when it resumes."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.match import read_seed
from fogtable.core.validation import read
from fogtable.evals.play.suites import Suite, find_suite

MAX_GAMES = 10_000_000
DEFAULT_RETRIES = 3
DEFAULT_MAX_TOKENS = 5_000_000


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True)

    agent: str
    fingerprint: str | None = None
    """A digest of a function's file, or of a model's arguments, which may hold secrets."""
    suite: str
    seed: str
    luck_free: bool = False
    baseline: bool = True
    retries: Annotated[int, Field(ge=0, le=100)] = DEFAULT_RETRIES
    max_moves: Annotated[int, Field(ge=1, le=100_000)]
    max_tokens: Annotated[int, Field(ge=1, le=10**12)] = DEFAULT_MAX_TOKENS
    tools: bool = True
    generate: Json = {}
    """A model's sampling options."""


def new_settings(
    agent: str, suite: str, seed: str | int, max_moves: int | None = None, **others: Any
) -> Settings:
    """Settings with the suite's defaults, or `Rejected`."""
    found = find_suite(suite)
    asked = {"agent": agent, "suite": found.name, "seed": read_seed(seed), **others}
    asked["max_moves"] = found.max_moves if max_moves is None else max_moves
    settings = read(TypeAdapter(Settings), asked)
    if settings.luck_free and not found.is_minesweeper:
        raise malformed(f"The luck-free score needs exact odds, which {found.name} does not have.")
    return settings


def suite_of(settings: Settings) -> Suite:
    return find_suite(settings.suite)
