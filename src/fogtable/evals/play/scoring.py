"""From a trial that is over to its result."""

import orjson

from fogtable.evals.play.trial import Trial
from fogtable.evals.play.turn import excerpt
from fogtable.evals.runs.result import Finished, Result


def finish(trial: Trial) -> Finished:
    """The result of a trial's one agent, beside that of the suite's baseline on the same deal."""
    (seat,) = trial.agents
    result = result_of(trial, seat)
    if trial.settings.baseline and (name := trial.suite.baseline):
        best = _baseline(trial, name)
        result.baseline_won = is_won(best, seat)
        result.baseline_luck_free = luck_free_score(best, seat)
    return Finished(result, record_of(trial))


def record_of(trial: Trial) -> bytes:
    return orjson.dumps(trial.match.record(), option=orjson.OPT_APPEND_NEWLINE)


def result_of(trial: Trial, seat: int) -> Result:
    agent = trial.agents[seat]
    figures = trial.suite.evaluation.figures(trial.plain, seat, agent.refused_actions)
    if agent.stopped_by and trial.plain is trial.match:
        figures.ending = agent.stopped_by
    if mistake := figures.worst_mistake:
        mistake.chosen_after = agent.chosen_after.get(mistake.action)
    refusal = agent.last_refused
    return Result(
        **dict(figures),
        **agent.spent._asdict(),
        index=trial.index,
        seat=seat,
        won=is_won(trial, seat),
        stopped_by=agent.stopped_by,
        luck_free=luck_free_score(trial, seat),
        moves=agent.moves,
        illegal_moves=agent.illegal_moves,
        last_illegal_reply=refusal.shown() if refusal else None,
        last_illegal_error=excerpt(refusal.error) if refusal else None,
    )


def is_won(trial: Trial, seat: int = 1) -> bool:
    outcome = trial.plain.outcome
    return outcome is not None and outcome.winner == seat


def luck_free_score(trial: Trial, seat: int = 1) -> float | None:
    if trial.luck is None:
        return None
    outcome = trial.match.outcome
    return trial.luck.weight if outcome and outcome.winner == seat else 0.0


def _baseline(trial: Trial, name: str) -> Trial:
    # The baseline is the best play on the deal, so the agent's cap does not bind it.
    uncapped = trial.settings.model_copy(update={"max_moves": trial.suite.max_moves})
    if trial.settings.agent == name and trial.settings == uncapped:
        return trial
    other = Trial(uncapped, trial.index, trial.suite)
    return other.play(other.bot(name))
