"""A tournament's ranking, and how far each entrant is behind its leader."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fogtable.core.evaluation import Measure
from fogtable.core.game import Json
from fogtable.evals.referee.seating import count_tables
from fogtable.evals.results import Result
from fogtable.evals.runs.run import Run
from fogtable.evals.statistics.pairs import differences
from fogtable.evals.statistics.tally import score_in


def tournament_summary(
    run: Run, measure: Measure, summaries: Sequence[Json], losses: Sequence[Counter[str]]
) -> Json:
    """Equal scores stay in the order that their agents were given."""

    def worst_last(standing: Json) -> tuple[bool, float]:
        found = score_in(standing, measure)
        return not found, found[0] * (1 if measure.better == "lower" else -1) if found else 0

    standings = [
        {**summary, "entrant": entrant, "losses": dict(lost.most_common())}
        for entrant, (summary, lost) in enumerate(zip(summaries, losses, strict=True), 1)
    ]
    standings.sort(key=worst_last)
    round_ = count_tables(run.suite, len(standings)) * run.suite.seats
    return {
        "game": run.suite.game.kind,
        "seed": run.settings.seed,
        "games": run.finished,
        "unfinished": run.unfinished,
        "measure": measure.name,
        "ranking": standings,
        "round": round_,
        "gaps": _gaps(run, measure, round_, [each["entrant"] for each in standings]),
    }


def _gaps(run: Run, measure: Measure, round_: int, ranked: Sequence[int]) -> list[Json]:
    """Each other entrant minus the leader, and none before a round is complete.

    Only in whole rounds has everyone had the same seats and the same opponents.
    """
    if not (games := run.finished - run.finished % round_):
        return []

    def deals() -> Iterator[Sequence[Result | None]]:
        return (sheet.entrants for sheet in run.sheets(range(games)))

    pairs = [(entrant - 1, ranked[0] - 1) for entrant in ranked[1:]]
    return [
        {"entrant": entrant + 1, "games": games, **gap}
        for (entrant, _), gap in differences(measure, len(ranked), deals, pairs).items()
    ]
