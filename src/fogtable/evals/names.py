"""What reports and replays call the agents."""

from collections.abc import Sequence

from fogtable.core.validation import printable
from fogtable.evals.settings import MODEL_PREFIX, PROGRAM_PREFIXES

_LONGEST = 100


def bare_name(agent: str) -> str:
    """A model goes without its provider, and a program without its prefix."""
    if agent.startswith(PROGRAM_PREFIXES):
        return agent.partition(":")[2]
    return agent.removeprefix(MODEL_PREFIX).rpartition("/")[2]


def entrant_names(agents: Sequence[str]) -> list[str]:
    """Namesakes keep their providers. Any that are still alike are told apart by their numbers."""
    bare = {agent: bare_name(agent) for agent in agents}
    taken = list(bare.values())
    wanted = (
        bare[a] if taken.count(bare[a]) == 1 else a.removeprefix(MODEL_PREFIX) for a in agents
    )
    names = [shortened(printable(name), _LONGEST) for name in wanted]
    return [each + f" #{n}" * (names.count(each) > 1) for n, each in enumerate(names, 1)]


def shortened(name: str, most: int) -> str:
    """The middle goes, since names mostly differ at one end or the other."""
    half = (most - 1) // 2
    return name if len(name) <= most else f"{name[:half]}…{name[-half:]}"
