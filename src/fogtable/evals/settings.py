"""Everything that decides a run's results, and so must not change when it resumes."""

from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field, TypeAdapter

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.evaluation import MAX_MOVES, Suite
from fogtable.core.game import Json
from fogtable.core.match import read_seed
from fogtable.core.validation import quote, read
from fogtable.evals.measures import own_measures
from fogtable.evals.results import Spent
from fogtable.evals.suites import find_suite, stored_name

MAX_GAMES = 10_000_000
MAX_PROMPT = 100_000
MODEL_PREFIX, HOST_PREFIX, COMMAND_PREFIX = "model:", "host:", "command:"
PROGRAM_PREFIXES = HOST_PREFIX, COMMAND_PREFIX
CALLABLE = "callable"
"""The fingerprint of a function that has no file. It is known by its moves alone."""
DEFAULT_RETRIES = 3
DEFAULT_MAX_TOKENS = 5_000_000
DEFAULT_MOVE_TIMEOUT = 1200

Dollars = Annotated[float, Field(ge=0, le=10**6)]


class Price(NamedTuple):
    """Dollars for a million tokens."""

    input: Dollars
    output: Dollars
    cache_read: Dollars | None = None
    cache_write: Dollars | None = None
    """Either is the price of input if it is None."""

    def of(self, spent: Spent) -> float:
        cached = (
            (self.cache_read, spent.cache_read_tokens),
            (self.cache_write, spent.cache_write_tokens),
        )
        less = sum((self.input - price) * tokens for price, tokens in cached if price is not None)
        return (self.input * spent.input_tokens - less + self.output * spent.output_tokens) / 10**6


def cost_of(spent: Spent, price: Price | None) -> float | None:
    """A price comes before a host's own account, since only the user gives a host one."""
    return price.of(spent) if price else spent.reported_cost or None


class Settings(BaseModel, frozen=True):
    """One entrant's. The entrants of a tournament differ only in the agent's own part."""

    agent: str
    fingerprint: str | None = None
    """A digest of a function's or a command's files, or of a model's arguments, which may hold
    secrets. A host's is its version."""
    imports: str | None = None
    """A digest of the user's modules that a function's file imports. 0.1.0 kept none."""
    suite: str
    config: Json = {}
    """The whole config where it is not the suite's own, so that equal deals have equal settings."""
    seed: str
    luck_free: bool = False
    baseline: bool = True
    batch: bool = False
    retries: Annotated[int, Field(ge=0, le=100)] = DEFAULT_RETRIES
    max_moves: Annotated[int, Field(ge=1, le=MAX_MOVES)]
    max_tokens: Annotated[int, Field(ge=1, le=10**12)] = DEFAULT_MAX_TOKENS
    move_timeout: Annotated[float, Field(gt=0, le=10**6)] = DEFAULT_MOVE_TIMEOUT
    """Seconds, for a host or a command."""
    tools: bool = True
    prompt: Annotated[str, Field(max_length=MAX_PROMPT)] | None = None
    history: Annotated[int, Field(ge=0, le=1000)] = 0
    generate: Json = {}
    """A model's sampling options."""
    price: Price | None = None
    """It decides no result, and nor do `max_tokens` and `move_timeout`, so these may change."""

    @property
    def is_model(self) -> bool:
        return self.agent.startswith(MODEL_PREFIX)

    @property
    def is_program(self) -> bool:
        return self.agent.startswith(PROGRAM_PREFIXES)

    @property
    def has_tokens(self) -> bool:
        return self.agent.startswith((MODEL_PREFIX, HOST_PREFIX))


def new_settings(
    agent: str,
    suite: str,
    seed: str | int | None = None,
    max_moves: int | None = None,
    retries: int | None = None,
    config: Json | None = None,
    **others: Any,
) -> Settings:
    """Settings with the suite's defaults, or `Rejected`."""
    if unknown := others.keys() - Settings.model_fields.keys():
        raise malformed(f"There is no option {min(unknown)}.")
    usual, played = find_suite(suite), _configured(suite, config)
    game, evaluation = played.game, played.evaluation
    chosen = game.read_config(played.config)
    own_measures(evaluation)  # A fault in them is told before any game is paid for.
    if retries is None:
        retries = 0 if evaluation.is_puzzle else DEFAULT_RETRIES
    asked = {
        "agent": agent,
        "suite": stored_name(suite),
        "config": {} if chosen == game.read_config(usual.config) else game.dump_config(chosen),
        "seed": played.seed if seed is None else read_seed(seed),
        "retries": retries,
        "max_moves": played.max_moves if max_moves is None else max_moves,
    }
    if evaluation.is_puzzle:
        others["tools"] = False
    settings = read(TypeAdapter(Settings), asked | others)
    if settings.luck_free and not evaluation.luck(chosen, Chance(settings.seed)):
        subject = f"{played.name} with this config" if settings.config else played.name
        raise malformed(f"The luck-free score needs exact odds, which {subject} does not have.")
    return settings


def suite_of(settings: Settings) -> Suite:
    return _configured(settings.suite, settings.config)


def _configured(name: str, changes: Json | None) -> Suite:
    suite = find_suite(name)
    if not isinstance(changes, dict | None):
        raise malformed(f"config must be a dict, not {quote(changes)}.")
    return suite.evaluation.configure(suite, changes) if changes else suite
