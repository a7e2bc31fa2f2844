"""From a trial that is over to its results."""

import orjson
from pydantic import ValidationError

from fogtable.core.errors import misconfigured
from fogtable.core.game import Json
from fogtable.core.validation import explain
from fogtable.evals.measures import columns_of, own_measures
from fogtable.evals.referee.dialogue import excerpt
from fogtable.evals.referee.trial import Trial
from fogtable.evals.results import Finished, Result, Scoresheet


def finish(trial: Trial, bot: str | None = None) -> Finished:
    """Every entrant's result. `bot` names the house bot that played, if one did."""
    best = _baseline(trial, bot)
    results = [result_of(trial, seat, best) if seat else None for seat in trial.seats]
    record = orjson.dumps(trial.match.record(), option=orjson.OPT_APPEND_NEWLINE)
    return Finished(Scoresheet(index=trial.index, entrants=results), record)


def result_of(trial: Trial, seat: int, baseline: Trial | None = None) -> Result:
    agent = trial.agents[seat]
    refusal = agent.last_refused
    beside = scores_of(baseline, seat) if baseline else {}
    try:
        return Result(
            **_figures(trial, seat),
            **scores_of(trial, seat),
            **{f"baseline_{name}": score for name, score in beside.items()},
            **agent.spent._asdict(),
            index=trial.index,
            seat=seat,
            stopped_by=agent.stopped_by,
            played_by=agent.played_by,
            moves=agent.moves,
            illegal_moves=agent.illegal_moves,
            last_illegal_reply=refusal.shown() if refusal else None,
            last_illegal_error=excerpt(refusal.error) if refusal else None,
        )
    except ValidationError as error:
        fault = explain(error.errors()[0])
        raise misconfigured(f"{trial.match.game.title} gave a bad figure: {fault}") from None


def scores_of(trial: Trial, seat: int) -> Json:
    plain, spared = trial.plain.outcome, trial.match.outcome
    assert plain and spared
    luck_free = trial.luck.weight * (spared.winner == seat) if trial.luck else None
    payoff = {"payoff": plain.payoffs[seat - 1]} if plain.payoffs else {}
    return {"won": plain.winner == seat, "luck_free": luck_free, **payoff}


def reward_of(trial: Trial, seat: int) -> float:
    """The one score that a seat's game comes down to."""
    if trial.evaluation.is_puzzle and (reward := _figures(trial, seat)["reward"]) is not None:
        return float(reward)
    scores = scores_of(trial, seat)
    return float(scores["luck_free" if trial.luck else "payoff" if "payoff" in scores else "won"])


def _figures(trial: Trial, seat: int) -> Json:
    agent, evaluation = trial.agents[seat], trial.evaluation
    figures = evaluation.figures(trial.plain, seat, agent.refused_actions)
    declared = {measure.name: measure for measure in own_measures(evaluation)}
    for name, value in (figures.model_extra or {}).items():
        if name not in declared:
            raise misconfigured(
                f"{evaluation.game.title} gave the figure {name}, and has no such Measure. "
                "Declare it in the measures of its Evaluation."
            )
        if declared[name].combine == "share" and not 0 <= (value or 0) <= 1:
            raise misconfigured(f"{evaluation.game.title} gave {value} for its share {name}.")
    if agent.stopped_by and trial.plain is trial.match:
        figures.ending = agent.stopped_by
    mistake = figures.worst_mistake
    chosen = mistake and dict(mistake, chosen_after=agent.chosen_after.get(mistake.action))
    return dict.fromkeys(columns_of(evaluation)) | dict(figures, worst_mistake=chosen)


def _baseline(trial: Trial, bot: str | None) -> Trial | None:
    """The suite's baseline on the same deal."""
    if not (trial.settings.baseline and (name := trial.suite.baseline)):
        return None
    # The baseline is the best play on the deal, so the agent's cap does not bind it.
    uncapped = trial.settings.model_copy(update={"max_moves": trial.suite.max_moves})
    if bot == name and trial.settings == uncapped:
        return trial
    other = Trial(uncapped, trial.index, trial.suite)
    return other.play(other.bot(name))
