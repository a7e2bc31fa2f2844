"""The puzzle suites in `eval`, `compare` and Inspect."""

import json
import re

import pytest

import fogtable as library
from fogtable import Rejected
from fogtable.core.registry import kinds
from fogtable.evals.suites import find_suite
from fogtable.puzzles import LEVELS
from tests.evals.commands import evaluate, fogtable, record, results
from tests.evals.stand_in import MODEL, says
from tests.games.minesweeper.puzzles.sample import SEED, sample

PAIRS = ("--seed", SEED, "--config", "level=pair")


def wrong_cell(puzzle):
    covered = ((x, y) for y, row in enumerate(puzzle.rows) for x, s in enumerate(row) if s == "#")
    x, y = next(place for place in covered if place not in puzzle.best)
    return f'ANSWER: {{"x": {x}, "y": {y}}}'


def reply_to(prompt, puzzles, replies):
    return next(
        r for each, r in zip(puzzles, replies, strict=True) if prompt.startswith(each.prompt)
    )


def test_an_answer_that_cannot_be_read_is_asked_for_once_more_and_a_wrong_one_is_not(provider, out):
    asked = sample("pair")[:4]
    cell = "It is the cell at {}, {}.".format(*asked[0].best[0])
    replies = [
        cell,
        asked[0].answer,
        "Hm.",
        "Hm.",
        wrong_cell(asked[2]),
        'ANSWER: {"x": 0, "y": 10}',
    ]
    provider.answer = lambda prompt: says(replies.pop(0))
    evaluate(out, MODEL, 4, "--suite", "puzzles", *PAIRS, *provider.options)
    assert [(each["reward"], each["calls"]) for each in results(out)] == [
        (1, 2),
        (0, 2),
        (0, 1),
        (0, 1),
    ]
    assert cell in provider.prompts[1] and "Do not work it out again" in provider.prompts[1]


@pytest.mark.system
def test_the_default_test_set_is_no_numbered_training_set_and_a_folder_keeps_its_seed(tmp_path):
    options = "--suite", "puzzles", "--config", "level=single"
    assert evaluate(tmp_path / "new", "random", 1, *options)["seed"] == "evaluation"
    asked = record(tmp_path / "new", 0)["config"]["puzzle"]["rows"]
    assert asked != library.puzzles.generate(1, seed=0, level="single")[0].rows
    evaluate(tmp_path / "old", "random", 1, *options, "--seed", 0)
    assert evaluate(tmp_path / "old", "random", 2, *options)["seed"] == "0"


def test_a_model_gets_one_call_for_each_of_the_librarys_puzzles(provider, out):
    asked = [sample(level)[number] for number, level in enumerate(LEVELS[:5])]
    replies = [asked[0].answer, wrong_cell(asked[1]), "No idea.", *map(wrong_cell, asked[3:])]
    provider.answer = lambda prompt: says(reply_to(prompt, asked, replies))
    summary = evaluate(out, MODEL, 5, "--suite", "puzzles", "--seed", SEED, *provider.options)
    assert provider.requests.pop(3)["messages"][0]["content"].startswith(asked[2].prompt)
    assert [request["messages"] for request in provider.requests] == [
        [{"role": "user", "content": puzzle.prompt}] for puzzle in asked
    ]
    assert not any(request.get("tools") for request in provider.requests)
    assert (summary["calls"], summary["reward"]["mean"]) == (6, 0.2)
    levels = summary["levels"]
    assert [(name, each["mean"]) for name, each in levels.items()] == [
        (level, level == "single") for level in LEVELS[:5]
    ]
    assert all(0 < each["blind"] <= 0.2 for each in levels.values())

    report = (out / "report.html").read_text("utf-8")
    assert re.findall(r"missed at level (\w+)", report) == ["pair", "deep", "count"]
    for puzzle in (asked[1], *asked[3:]):
        assert "(x={}, y={}) was certainly safe, given the".format(*puzzle.best[0]) in report
    assert "the mine total" in report
    proofs = [int(size) for size in re.findall(r"The proof takes the (\d+) number", report)]
    assert proofs[1] >= 12
    assert report.count('class="mark accent proof"') == sum(proofs)


@pytest.mark.parametrize(("suite", "task"), [("puzzles", "safest"), ("puzzles-odds", "odds")])
def test_a_reply_earns_in_a_run_what_it_earns_in_training(provider, out, suite, task):
    forms = [
        "{}",
        "<think>{}",
        "{}\nANSWER: 3",
        'ANSWER: {{"x": 0, "y": 10, "chances": [0.3, 0.3, 0.3, 0.3, NaN]}}',
        'ANSWER: {{"x": 0, "y": 0, "chances": [0.1, 0.2, 0.3, 0.4, 0.5]}}',
    ]
    asked = sample("pair", task)[: len(forms) + 3]
    replies = [form.format(puzzle.answer) for form, puzzle in zip(forms, asked, strict=False)]
    once, twice, flag = (puzzle.answer.removeprefix("ANSWER: ") for puzzle in asked[-3:])
    replies += [f"ANSWER: [{once}]", f"ANSWER: [{twice}, {twice}]"]
    replies.append(f'ANSWER: {{"type": "flag", {flag[1:]}')
    provider.answer = lambda prompt: says(reply_to(prompt, asked, replies))
    evaluate(out, MODEL, len(asked), "--suite", suite, *PAIRS, *provider.options)
    earned = [puzzle.reward(reply) for puzzle, reply in zip(asked, replies, strict=True)]
    assert [result["reward"] for result in results(out)] == earned
    assert {0, 1} <= set(earned)


def test_a_function_gets_an_ordinary_view_and_a_miss_at_a_guess_is_explained(out):
    views = []

    def play(view):
        views.append(view)
        y, x = divmod(view.cells.rindex("#"), view.width)
        return {"type": "open", "x": x, "y": y}

    config = {"level": "guess"}
    library.evaluate(play, suite="puzzles", games=2, seed=SEED, out=out, config=config)
    assert [view.rows for view in views] == [puzzle.rows for puzzle in sample("guess")[:2]]
    assert type(views[0]) is type(library.new_match("minesweeper").view())
    best = "(x={}, y={}) had the lowest".format(*sample("guess")[0].best[0])
    assert best in results(out)[0]["worst_mistake"]["explanation"]


@pytest.mark.system
def test_odds_are_plotted_and_compared_by_their_reward(tmp_path):
    exact, even, options = (
        tmp_path / "exact",
        tmp_path / "even",
        ("--suite", "puzzles-odds", *PAIRS),
    )
    assert evaluate(exact, "solver", 6, *options)["reward"]["mean"] == 1
    same = {"suite": "puzzles-odds", "games": 6, "seed": SEED, "config": {"level": "pair"}}
    library.evaluate(lambda view: {"chances": [0.4] * len(view.asked)}, out=even, **same)
    reply = f"ANSWER: {json.dumps({'chances': [0.4] * 5})}"
    earned = sum(puzzle.reward(reply) for puzzle in sample("pair", "odds")[:6]) / 6
    comparison = json.loads(fogtable("compare", exact, even, "--json"))
    assert earned > 0
    assert (comparison["measure"], comparison["pairs"][0]["difference"]) == (
        "reward",
        pytest.approx(1 - earned),
    )

    def dots(run):
        plot = re.search('<svg class="odds".*?</svg>', (run / "report.html").read_text("utf-8"))[0]
        return [(float(x), float(y)) for x, y in re.findall(r'cx="(\S+)" cy="(\S+)"', plot)]

    assert len({x + y for x, y in dots(exact)}) == len({y for _, y in dots(even)}) == 1
    assert len(dots(exact)) == len(dots(even)) > 5


def test_inspect_scores_a_task_by_reward_for_each_level(tmp_path, monkeypatch):
    inspect_ai, model = pytest.importorskip("inspect_ai"), pytest.importorskip("inspect_ai.model")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))

    def knows_the_first(messages, tools, tool_choice, config):
        output = model.ModelOutput.from_content("mock", sample("single")[0].answer)
        output.usage = model.ModelUsage(total_tokens=1)
        return output

    [log] = inspect_ai.eval(
        "fogtable/puzzles",
        model=model.get_model("mockllm/model", custom_outputs=knows_the_first),
        task_args={"games": 2, "seed": SEED},
        log_dir=str(tmp_path),
        display="none",
    )
    metrics = {name: metric.value for name, metric in log.results.scores[0].metrics.items()}
    assert [metrics[name] for name in ("reward", "reward_single", "reward_pair")] == [0.5, 1, 0]


@pytest.mark.parametrize(("suite", "task"), [("puzzles-deep", "safest"), ("puzzles-odds", "odds")])
def test_the_deep_suites_hold_the_deep_puzzles_and_no_server_hosts_them(suite, task):
    match = find_suite(suite).deal(SEED, 1)
    assert match.text() == sample("deep", task)[1].prompt
    assert match.game.kind not in kinds()


@pytest.mark.parametrize(
    ("option", "reason"),
    [("level=hard", "level must be"), ("mines=3", "not a known field"), ("puzzle=1", "one key")],
)
def test_only_the_level_can_be_chosen(out, option, reason):
    with pytest.raises(Rejected, match=reason):
        evaluate(out, "solver", 1, "--suite", "puzzles", "--config", option)
    assert not out.exists()
