"""A tournament's figures, from one pass over its games."""

from collections import Counter
from collections.abc import Iterator

from typing_extensions import TypedDict

from fogtable.core.intervals import wilson
from fogtable.evals.runs.result import Result, Spent
from fogtable.evals.runs.summary import Tokens
from fogtable.evals.tournament.entrants import seating
from fogtable.evals.tournament.folder import Tournament


class Standing(TypedDict):
    agent: str
    entrant: int
    """Its place among the agents as they were given, from 1. One agent may enter twice."""
    games: int
    wins: int
    win_rate: float | None
    interval: list[float]
    losses: dict[str, int]
    """How it went out, or lost."""
    moves: int
    illegal_moves: int
    calls: int
    cut_off: int
    tokens: Tokens


class Summary(TypedDict):
    game: str
    seed: str
    games: int
    unfinished: int
    ranking: list[Standing]


class _Totals:
    def __init__(self) -> None:
        self.wins = self.moves = self.illegal_moves = 0
        self.losses, self.spent = Counter[str](), Spent()

    def add(self, result: Result) -> None:
        self.wins += result.won
        if not result.won:
            self.losses[result.ending] += 1
        self.moves += result.moves
        self.illegal_moves += result.illegal_moves
        self.spend(Spent(*(getattr(result, name) or 0 for name in Spent._fields)))

    def spend(self, spent: Spent) -> None:
        self.spent = self.spent.plus(spent)


def summarise(tournament: Tournament) -> Summary:
    # Sorting is stable, so agents with as many wins stay in the order that they were given.
    ranking = sorted(_standings(tournament), key=lambda standing: -standing["wins"])
    return Summary(
        game=tournament.game.kind,
        seed=tournament.seed,
        games=tournament.finished,
        unfinished=tournament.unfinished,
        ranking=ranking,
    )


def _standings(tournament: Tournament) -> Iterator[Standing]:
    games, totals = tournament.finished, [_Totals() for _ in tournament.entrants]
    for table in tournament.results():
        for total, result in zip(totals, table.entrants, strict=True):
            total.add(result)
    for index, reply in tournament.unfinished_replies():  # a void game was paid for too
        for total, seat in zip(totals, seating(tournament.seed, index, len(totals)), strict=True):
            if seat == reply.seat:
                total.spend(reply.spent)
    for number, (settings, total) in enumerate(zip(tournament.entrants, totals, strict=True), 1):
        yield Standing(
            agent=settings.agent,
            entrant=number,
            games=games,
            wins=total.wins,
            win_rate=total.wins / games if games else None,
            interval=list(wilson(total.wins, games)),
            losses=dict(total.losses.most_common()),
            moves=total.moves,
            illegal_moves=total.illegal_moves,
            calls=total.spent.calls,
            cut_off=total.spent.cut_off,
            tokens={"input": total.spent.input_tokens, "output": total.spent.output_tokens},
        )
