"""Whether a function is still the one that played a folder's games.

Its code cannot tell that: weights, data files and globals all change how it plays. So it plays
some of the stored games again, and must make the same moves.
"""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Sequence
from contextlib import asynccontextmanager
from itertools import zip_longest

import orjson

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.evals.agents.base import Account, Agent, AgentFailed, Answer
from fogtable.evals.agents.local import CallableAgent, FunctionAgent
from fogtable.evals.referee.dialogue import Reply, Turn
from fogtable.evals.referee.trial import Trial
from fogtable.evals.results import Finished, Scoresheet
from fogtable.evals.runs.run import GameFiles, Run

_MOST_GAMES = 20
_ENOUGH_MOVES = 200
_TRACES = {"won", "ending", "moves", "illegal_moves", "blunders", "graded", "reward"}
"""What tells two games apart once their records are deleted."""

Play = Callable[[Run, Sequence[Agent], int], Awaitable[Finished]]


async def check_same_play(run: Run, agents: Sequence[Agent], play: Play) -> None:
    """Raises `Rejected` at the first different move."""
    for entrant, agent in enumerate(agents):
        if not isinstance(agent, FunctionAgent | CallableAgent):
            continue
        for sheet in _sample(run, entrant):
            if not (record := run.record(sheet.index)) and run.is_tournament:
                continue
            table = [each if each is agent else _Recorded(record) for each in agents]
            try:
                again = await play(run, table, sheet.index)
                difference = _difference(sheet, record, again)
            except AgentFailed as failure:
                difference = f"it fails ({failure})"
            if difference:
                raise malformed(
                    f"{agent.identity['agent']} has changed since {run.path} was played: in game "
                    f"{sheet.index}, {difference}. Give --out a new folder. If it is the same "
                    "player, and draws on chance other than the random module's, add --same-agent."
                )


def _sample(run: Run, entrant: int) -> Iterator[Scoresheet]:
    """The newest game comes first. A slow function is not made to play more than is needed."""
    moves = games = 0
    for sheet in run.sheets(reversed(range(run.games))):
        if result := sheet.entrants[entrant]:
            yield sheet
            moves, games = moves + result.moves, games + 1
        if moves >= _ENOUGH_MOVES or games >= _MOST_GAMES:
            return


def _difference(sheet: Scoresheet, record: Json, again: Finished) -> str | None:
    if not record:
        (_, before), (_, after) = sheet.seated[0], again.sheet.seated[0]
        own = {name for name, value in (before.model_extra or {}).items() if value is not None}
        same = before.model_dump(include=_TRACES | own) == after.model_dump(include=_TRACES | own)
        return None if same else "it has another result"
    pairs = zip_longest(_actions(record), _actions(orjson.loads(again.record)))
    for number, (stored, made) in enumerate(pairs, 1):
        if stored != made:
            was, now = (orjson.dumps(each).decode() if each else "none" for each in (stored, made))
            return f"move {number} was {was}, and is now {now}"
    return None


def _actions(record: Json) -> list[Json]:
    return [move["action"] for move in record["moves"] if move["type"] == "action"]


class _Recorded(Agent):
    """Makes the moves that its seat made before, so that no model is paid again."""

    def __init__(self, record: Json) -> None:
        self._moves = record["moves"]

    async def start(self, account: Account) -> None:
        pass

    @asynccontextmanager
    async def player(self, trial: Trial, seat: int, files: GameFiles) -> AsyncIterator[Answer]:
        async def answer(turn: Turn) -> Reply:
            # Where the seat forfeited there is no action, so it runs out of retries.
            following = self._moves[len(trial.match.moves) :][:1]
            return Reply([move["action"] for move in following if "action" in move])

        yield answer

    async def stop(self) -> None:
        pass
