"""Who takes part, and in which seat."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from fogtable.core.chance import Chance
from fogtable.core.english import count
from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import AnyGame, Json
from fogtable.evals.agents.agent import MODEL_PREFIX, Agent, find_agent
from fogtable.evals.runs.settings import Settings, new_settings, suite_of
from fogtable.evals.runs.suites import find_suite


class Entrant(NamedTuple):
    agent: Agent
    settings: Settings
    """The same for all the entrants, but for the agent's own part."""


def enter(
    game: AnyGame,
    names: Sequence[str],
    config: Json,
    concurrency: int | None,
    model_args: Json,
    generate: Json,
    **options: Any,
) -> list[Entrant]:
    """Checks all that was asked, before anything is started or written."""
    config = _table_for(game, config, len(names))
    for_models = model_args or generate or options["prompt"] or options["history"]
    if for_models and not any(name.startswith(MODEL_PREFIX) for name in names):
        raise malformed(f"-M, -G, --prompt and --history are for {MODEL_PREFIX} agents only.")
    entrants = []
    for name in names:
        own = (model_args, generate) if name.startswith(MODEL_PREFIX) else ({}, {})
        agent = find_agent(name, find_suite(game.kind), concurrency, *own)
        settings = new_settings(
            suite=game.kind, config=config, baseline=False, **options, **agent.identity
        )
        _check_seats(game, suite_of(settings).seats, len(names))
        entrants.append(Entrant(agent, settings))
    return entrants


def seating(seed: str, index: int, entrants: int) -> list[int]:
    """Each entrant's seat in one game. In each round of `entrants` games, each has every seat.

    Every round has a new order round the table, or one would always move just after another.
    """
    round_, turns = divmod(index, entrants)
    places = list(range(entrants))
    if round_:
        places = Chance(seed, f"seating/{round_}").shuffled(places)
    return [(place + turns) % entrants + 1 for place in places]


def _table_for(game: AnyGame, config: Json, agents: int) -> Json:
    try:
        sized = game.config_for(config, agents)
        game.read_config(sized)
    except Rejected as error:
        raise malformed(
            f"{game.title} has no such table for {count(agents, 'agent')}: {error}"
        ) from None
    return sized


def _check_seats(game: AnyGame, seats: int, agents: int) -> None:
    if seats == 1:
        raise malformed(
            f"{game.title} has one seat. Play each agent with fogtable eval, then use compare."
        )
    if seats != agents:
        raise malformed(
            f"This table of {game.title} has {seats} seats, and there "
            f"{'is' if agents == 1 else 'are'} {count(agents, 'agent')}. "
            "Give --agent once for each seat."
        )
