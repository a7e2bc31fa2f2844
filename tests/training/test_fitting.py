"""These compile the games, which takes most of a minute."""

import json

import numba
import numpy as np
import pytest

from fogtable.games.spy_alley.bots.mastermind import judgement, question_of
from fogtable.games.spy_alley.bots.mastermind.choices import Question, options
from fogtable.games.spy_alley.bots.mastermind.judgement import WEIGHTS, Network
from fogtable.games.spy_alley.bots.mastermind.measures import set_odds
from fogtable.games.spy_alley.bots.mastermind.scorecards import scorecards
from tests.games.spy_alley.tables import bot_steps
from tests.training.arrays import arrays_of
from training import course, diary, networks
from training.__main__ import main
from training.course import Course, Pace, train
from training.games import Terms
from training.judgement import chances, form_hunch

pytestmark = pytest.mark.system


def untrained():
    return networks.untrained(np.random.default_rng(0))


def win_rate(results, lineup):
    total = sum(results[1:], results[0])
    return total[lineup, True] / total.total()


@numba.njit
def compiled_chances(weights, table, seat, question, written):
    for spy in table:
        written.counts[0].hunches = 0
        form_hunch(weights, spy, seat < 0, written)
    set_odds(table, table[seat])
    found = options(table, table[seat], question)
    return chances(weights, table, table[seat], question, found, written)


def test_training_sees_what_the_bot_sees_though_its_arrays_hold_every_secret():
    weights, written, phases = networks.load(WEIGHTS, untrained()), diary.blank(1), set()
    for seed in "ab":
        for match in bot_steps(["mastermind", "bluffer", "mastermind", "random"], seed):
            if not (seat := match.to_move):
                break
            table, question = scorecards(match.view()), question_of(match.view().phase)
            judgement.set_hunches(table)
            set_odds(table, me := table[seat - 1])
            real = judgement.chances(table, me, question, options(table, me, question))
            arrays = np.asarray(arrays_of(match)[0])
            found = compiled_chances(weights, arrays, seat - 1, Question(*question), written)
            assert found == pytest.approx(real, abs=0.02)
            phases.add(question.phase)
    assert len(phases) == 6


def test_the_sparring_partners_are_as_hard_as_the_real_ones():
    """The real rates are in the docs."""
    bot = networks.load(WEIGHTS, untrained())
    for lineup, real in (("v-bluffer", 0.885), ("v-detective", 0.84)):
        results = list(train(bot, bot, Course(5, {lineup: 1}, Terms(True, 0.0)), 1))
        assert win_rate(results, lineup) == pytest.approx(real, abs=0.04)


def test_it_learns():
    bot = untrained()
    lessons = Course(100, {"v-detective": 1}, Terms(True, 0.0), Pace((3e-3, 3e-3), (0.005, 0.005)))
    results = list(train(bot, bot, lessons, 1))
    first, last = (win_rate(rounds, "v-detective") for rounds in (results[:10], results[-10:]))
    assert last > first + 0.05


def test_one_command_fits_the_same_weights_on_any_number_of_cores(tmp_path, monkeypatch, capsys):
    one, two, rival = (str(tmp_path / name) for name in ("one.json", "two.json", "rival.json"))
    for cores, out in enumerate((one, two), 1):
        monkeypatch.setattr(course.os, "cpu_count", lambda cores=cores: cores)
        main(["fit", "--scale", "0.0001", "--weights", out, "--rival", rival])
    fitted = json.loads((tmp_path / "one.json").read_text())
    assert fitted == json.loads((tmp_path / "two.json").read_text())
    assert fitted.keys() == json.loads(WEIGHTS.read_text()).keys()
    assert len(Network(fitted["travel"])([1.0] * networks.SIZES["travel"][0])) == networks.TRAITS
    main(["exploit", "--scale", "0.0001", "--weights", one, "--rival", rival])
    assert "% of 192 games" in capsys.readouterr().out


@pytest.mark.parametrize(
    "wrong",
    [
        ["fit", "--scale", "0"],
        ["fit", "--weights", "no/such"],
        ["exploit", "--rival", "x"],
        ["fit"],  # which would write over the frozen weights
    ],
)
def test_a_wrong_argument_is_refused_before_any_training(wrong, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(wrong)
    assert "error: " in capsys.readouterr().err


@pytest.mark.parametrize("text", ["", "[1]", '{"other": []}', '{"travel": [[[1, 2], [3, 4]]]}'])
def test_weights_of_another_shape_are_refused(tmp_path, text):
    (path := tmp_path / "weights.json").write_text(text)
    with pytest.raises(SystemExit, match="is not a file that fit wrote"):
        main(["exploit", "--weights", str(path)])
