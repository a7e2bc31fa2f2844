"""A comparison in sentences."""

from collections.abc import Iterator

from fogtable.core.english import count, listed
from fogtable.core.validation import printable
from fogtable.evals.report.comparison.ranking import Lead, Ranking
from fogtable.evals.report.comparison.table import MARK
from fogtable.evals.report.text import percent, spaced
from fogtable.evals.statistics.compare import MOST_ABANDONED, Standing


def heading(ranking: Ranking) -> str:
    return f"{ranking.measure.title}s on the same {count(ranking.games, 'deal')}"


def opening(ranking: Ranking) -> Iterator[str]:
    """For two runs, the whole verdict, in the order in which they were named."""
    if len(ranking.rows) > 2:
        yield f"{heading(ranking)}:"
        return
    (pair,) = ranking.pairs
    rows = ranking.row_of[pair["first"]], ranking.row_of[pair["second"]]
    scores = (
        f"{row.name} ({printable(row.standing['agent'])}) "
        + ("none" if (score := row.standing["score"]) is None else ranking.score(score))
        for row in rows
    )
    yield f"{heading(ranking)}: {', '.join(scores)}."
    if lead := ranking.lead(*rows):
        yield f"Difference: {_difference(ranking, lead)}."
        yield _verdict(ranking, ranking.leads[0])


def neighbours(ranking: Ranking) -> Iterator[str]:
    for lead in ranking.leads:
        if lead.second.place == lead.first.place + 1:
            names = f"{lead.first.name} minus {lead.second.name}"
            yield f"{names}: {_difference(ranking, lead)}. {_verdict(ranking, lead)}"


def table_notes(ranking: Ranking) -> Iterator[str]:
    allowing = f", allowing for {pairs:,} pairs" if (pairs := len(ranking.pairs)) > 1 else ""
    yield f"Beats: the runs that it is shown to be ahead of{allowing}."
    if any(row.standing["marked"] for row in ranking.rows):
        yield f"{MARK} Ranked last, since it abandoned over {MOST_ABANDONED:.0%} of its games."
    if ranking.measure.is_caution:
        yield f"{ranking.measure.title} measures caution, not strength. Lowest is best."


def failures(standing: Standing) -> Iterator[str]:
    run, losses = standing["summary"], standing["losses"]
    if losses and run["reward"]:
        yield f"Missed {sum(losses.values()):,} of {count(run['games'], 'puzzle')}."
        levels = run["levels"].items()
        if earned := [f"{percent(each['mean'])} at {printable(name)}" for name, each in levels]:
            yield f"Reward by level: {listed(earned)}."
    elif losses:
        causes = ", ".join(f"{games:,} {printable(spaced(why))}" for why, games in losses.items())
        yield f"Lost {sum(losses.values()):,} of {count(run['games'], 'game')}: {causes}."
    if standing["likely_swap"]:
        bad_moves = count(run["blunders"]["count"] + run["illegal_moves"], "bad move")
        yield (
            f"It probably swaps x and y: in {run['swaps']:,} of {bad_moves}, "
            "the mirrored cell was certainly safe."
        )
    if illegal := run["illegal_moves"]:
        yield f"Illegal moves: {illegal:,}, beside {count(run['moves'], 'legal one')}."
    if cut_off := run["cut_off"]:
        yield f"Replies cut off: {cut_off:,}, so raise -G max_tokens."
    if reckless := run["reckless"]:
        yield f"Reckless guesses, more likely a mine than not: {reckless:,}."


def _difference(ranking: Ranking, lead: Lead) -> str:
    interval = " to ".join(map(ranking.gap, lead.interval))
    return f"{ranking.gap(lead.difference)} {ranking.unit} (95% interval {interval})"


def _verdict(ranking: Ranking, lead: Lead) -> str:
    leader, more = lead.first.name, lead.more_games
    if lead.is_marked:
        return f"No verdict, since {lead.second.name} abandons too many games."
    if lead.settled:
        return f"{leader} is {'more cautious' if ranking.measure.is_caution else 'better'}."
    if more is None:
        return "No difference was seen. More games would narrow the interval."
    return (
        f"Too close to call. If {leader}'s lead is real, about {more:,} more games each "
        f"(--games {ranking.games + more}) would show it four times in five."
    )
