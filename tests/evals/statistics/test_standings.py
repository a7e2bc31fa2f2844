"""Who a tournament calls best, on games whose winners the tests choose."""

from itertools import combinations
from random import Random
from statistics import fmean
from types import SimpleNamespace

import pytest

from fogtable.evals.measures import WIN_RATE
from fogtable.evals.referee.seating import seating
from fogtable.evals.report import write_reports
from fogtable.evals.report.text import summary_text
from fogtable.evals.results import Scoresheet
from fogtable.evals.runs.run import Run, writing
from fogtable.evals.settings import new_settings
from fogtable.evals.statistics.pairs import differences
from tests.evals.statistics.test_compare import COUNTS
from tests.evals.statistics.test_intervals import coverage


@pytest.fixture
def tournament(out):
    """Gives the summary and the opening sentence. `winner` is told a game's players, by seat."""

    def play(agents, seats, games, winner, unfinished=0, payoff=None):
        entrants = [new_settings(name, "spy-alley", config={"players": seats}) for name in agents]
        with (
            writing(out, entrants, games + unfinished) as run,
            (out / "games.jsonl").open("wb") as log,
        ):
            run.save(in_order=True)
            for index in range(games):
                seat_of = dict(
                    zip(agents, seating(run.suite, "0", index, len(agents)), strict=True)
                )
                won = winner(index, sorted(filter(seat_of.get, agents), key=seat_of.get))
                usual = dict.fromkeys(COUNTS, 0) | {"index": index, "ending": "outrun"}
                results = [
                    seat and usual | {"seat": seat, "won": name == won}
                    | ({"payoff": payoff(name == won, name)} if payoff else {})
                    for name, seat in seat_of.items()
                ]  # fmt: skip
                log.write(Scoresheet(index=index, entrants=results).to_line())
        summary = write_reports(Run(out))
        sentence = summary_text(run.suite.evaluation, summary).splitlines()[0]
        assert f'<p class="verdict">{sentence}</p>' in (out / "report.html").read_text("utf-8")
        return summary, sentence

    return play


def in_turn(winners):
    return lambda index, _: winners[index]


@pytest.mark.parametrize(
    ("winners", "unfinished", "sentence"),
    [
        (
            "b" * 24 + "a" * 4 + "cc",
            0,
            "b is best on win rate, with 80.0% against 13.3% for a, and 30 games show that its "
            "lead is real.",
        ),
        (
            "b" * 16 + "a" * 14,
            5,
            "With games still unfinished, b is ahead on win rate, with 53.3% against 46.7% for a, "
            "but after 30 games its lead over a could be chance.",
        ),
        (
            "aaa",
            0,
            "a is ahead on win rate, with 100.0% against 0.0% for b, but after 3 games its lead "
            "over b and c could be chance.",
        ),
        (
            "bc" * 15,
            0,
            "b and c share first place on win rate, with 50.0% after 30 games, so no agent is "
            "shown to be best.",
        ),
        *(
            (
                "a" * games,
                9,
                "It is too early to say who is best: it takes 3 games to give all the same seats "
                f"and opponents, and this is after {games}.",
            )
            for games in (0, 2)
        ),
    ],
)
def test_the_opening_sentence(tournament, winners, unfinished, sentence):
    assert tournament("abc", 3, len(winners), in_turn(winners), unfinished)[1] == sentence


def test_a_lead_must_hold_with_all_pairs_allowed_for(tournament):
    winners = "a" * 40 + "b" * 20
    deals = [[SimpleNamespace(won=each == name) for name in "ab"] for each in winners]
    assert differences(WIN_RATE, 2, deals.copy)[0, 1]["settled"]
    summary, sentence = tournament("abcd", 4, 60, in_turn(winners))
    assert [gap["settled"] for gap in summary["gaps"]] == [False, True, True]
    assert sentence.endswith("its lead over b could be chance.")


def test_payoffs_come_before_wins(tournament):
    def payoff(won, name):
        return {"a": (-9, 1), "b": (-1, 9)}[name][won]

    assert tournament("ab", 2, 60, in_turn("aab" * 20), payoff=payoff)[1] == (
        "b is best on payoff, with 2.33 a game against -2.33 for a, and 60 games show that its "
        "lead is real."
    )


def test_a_round_robins_gaps_are_those_of_its_win_rates(tournament):
    summary, sentence = tournament("cab", 2, 60, lambda _, players: min(players))
    assert [each["win_rate"] for each in summary["ranking"]] == [1, 0.5, 0]
    gaps = {gap["entrant"]: gap["difference"] for gap in summary["gaps"]}
    assert gaps == pytest.approx({3: -0.5, 1: -1})
    assert sentence.startswith("a is best")


def test_the_better_seat_gives_no_lead(tournament):
    """Each table has played three times, and a has had the first seat in two of them."""
    summary, sentence = tournament("abcdefgh", 2, 28 * 3, lambda _, players: players[0])
    assert {gap["games"] for gap in summary["gaps"]} == {56}
    assert [gap["difference"] for gap in summary["gaps"]] == pytest.approx([0] * 7)
    assert "could be chance" in sentence


@pytest.mark.parametrize("strengths", [(1, 1, 1, 1), (6, 3, 2, 1)])
def test_a_round_robins_intervals_hold_together(strengths):
    random, tables = Random(0), list(combinations(range(4), 2))
    rates = [(sum(own / (own + other) for other in strengths) - 0.5) / 3 for own in strengths]

    def game(table):
        (winner,) = random.choices(table, [strengths[each] for each in table])
        return [SimpleNamespace(won=n == winner) if n in table else None for n in range(4)]

    def all_hold():
        gaps = differences(WIN_RATE, 4, [game(table) for table in tables * 10].copy)
        return all(coverage(rates[a] - rates[b], [gap["interval"]]) for (a, b), gap in gaps.items())

    assert fmean(all_hold() for _ in range(100)) >= 0.95
