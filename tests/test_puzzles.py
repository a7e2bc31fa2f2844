"""`fogtable.puzzles`."""

import hashlib
import json
import re

import pytest

from fogtable import Rejected, puzzles
from tests.games.minesweeper.puzzles.sample import SEED, sample

# A released puzzle never changes. If one of these moves, mend the code and not the digest.
DIGESTS = {
    ("single", "safest"): "84b53b0be0a32957",
    ("pair", "safest"): "10d21c30c0d0073b",
    ("chain", "safest"): "596a86b06e66da8f",
    ("deep", "safest"): "b9227e531a3e98a6",
    ("count", "safest"): "14f53032b01f2253",
    ("guess", "safest"): "4a7e2ffe9287e54d",
    ("single", "odds"): "db466936c19a6497",
    ("pair", "odds"): "0b01191d1bc91b57",
    ("chain", "odds"): "ed2f71174d034c3e",
    ("deep", "odds"): "c877bacad87e2399",
    ("count", "odds"): "fe077bc5472a81de",
    ("guess", "odds"): "73c162f79608c495",
}


@pytest.mark.parametrize("task", puzzles.TASKS)
@pytest.mark.parametrize("level", puzzles.LEVELS)
def test_the_puzzles_are_those_that_were_released(level, task):
    lines = [puzzle.to_json() for puzzle in sample(level, task)]
    kept = json.dumps(
        [[line["prompt"], line["answer"], json.loads(line["puzzle"])] for line in lines]
    )
    assert hashlib.sha256(kept.encode()).hexdigest()[:16] == DIGESTS[level, task]


def test_an_item_depends_on_nothing_but_its_number():
    data = puzzles.generate(10**12, seed=SEED, level=" Pair")
    assert len(data) == 10**12
    assert [data[7], data[2], data[7 - 10**12]] == [sample("pair")[n] for n in (7, 2, 7)]
    assert list(data[3:9:2]) == sample("pair")[3:9:2]
    assert len({puzzle.prompt for puzzle in sample("pair")}) == len(sample("pair"))
    assert data[0] != puzzles.generate(1, seed="other", level="pair")[0]
    assert puzzles.generate(1, seed=1)[0] == puzzles.generate(2, seed="1")[0]
    with pytest.raises(IndexError):
        data[10**12]


def test_tuning_the_solver_changes_no_puzzle(monkeypatch):
    expected = {level: sample(level)[:3] for level in ("single", "pair", "guess")}
    monkeypatch.setattr("fogtable.games.minesweeper.odds.settle._MAX_PASSES", 3)
    for level, released in expected.items():
        assert list(puzzles.generate(3, seed=SEED, level=level)) == released


def test_with_no_level_the_six_take_turns():
    data = puzzles.generate(12, seed=SEED)
    for number in (0, 1, 2, 5, 7):
        assert data[number] == sample(puzzles.LEVELS[number % 6])[number]


def test_the_wording_does_not_give_the_level_away():
    wordings = {
        re.sub(r"(?m)^[xy]=.*\n|\d+", "", sample(each)[0].prompt) for each in puzzles.LEVELS
    }
    assert len(wordings) == 1


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"level": "hard"}, 'level must be one of single, pair, chain, deep, count, guess, not "h'),
        ({"level": ""}, "level must be"),
        ({"task": "chances"}, "task must be one of safest, odds"),
        ({"count": -1}, "count must be from 0"),
        ({"count": 10**13}, "count must be from 0"),
        ({"count": 2.5}, "count must be a whole number"),
        ({"seed": None}, "seed must be a string"),
    ],
)
def test_a_bad_argument_is_refused_at_once(arguments, reason):
    with pytest.raises(Rejected, match=reason):
        puzzles.generate(**{"count": 1, "seed": "a", **arguments})


@pytest.mark.parametrize("task", puzzles.TASKS)
def test_the_answer_earns_everything(task):
    for puzzle in (each for level in puzzles.LEVELS for each in sample(level, task)):
        assert puzzle.reward(f"Let me see.\n**{puzzle.answer}**") == 1.0


def test_every_best_cell_earns_one_and_no_other_cell_anything():
    puzzle = next(each for each in sample("single") if len(each.best) > 1)
    places = [(x, y) for x in range(-1, 11) for y in range(-1, 11)]
    earned = {(x, y): puzzle.reward(f'ANSWER: {{"x": {x}, "y": {y}}}') for x, y in places}
    assert {place: got for place, got in earned.items() if got} == dict.fromkeys(puzzle.best, 1)


def test_a_reply_is_read_as_in_an_evaluation():
    puzzle = sample("pair")[0]
    (x, y), wrong = puzzle.best[0], 'ANSWER: {"x": 99, "y": 0}'
    assert puzzle.reward(f'{wrong}\nNo. answer: {{"type": "open", "x": "{x}", "y": {y}.0}}') == 1
    assert puzzle.reward(f"{puzzle.answer}\n{wrong}") == 0
    assert puzzle.reward(f'ANSWER: [{{"x": {x}, "y": {y}}}]') == 1
    assert puzzle.reward(f"<think>{puzzle.answer}") == 0
    assert puzzle.reward(f'ANSWER: {{"type": "flag", "x": {x}, "y": {y}}}') == 0
    assert puzzle.reward(f'ANSWER: [{{"x": {x}, "y": {y}}}, {{"x": 0, "y": 0}}]') == 0


def test_odds_lose_four_times_the_mean_error():
    puzzle = sample("pair", "odds")[0]
    said = [chance + (0.1 if chance < 0.5 else -0.1) for chance in puzzle.chances]
    assert puzzle.reward(f"ANSWER: {json.dumps({'chances': said})}") == pytest.approx(0.6)
    opposite = [int(chance < 0.5) for chance in puzzle.chances]
    assert puzzle.reward(f"ANSWER: {json.dumps({'chances': opposite})}") == 0


@pytest.mark.parametrize(
    "last", ["", ", 0, 0", ", NaN", ", Infinity", ", -0.001", ", 1.001", ", true", ', "0"', ", [0]"]
)
def test_malformed_odds_earn_nothing_however_near(last):
    puzzle = next(each for each in sample("pair", "odds") if each.chances[-1] in (0, 1))
    first = ", ".join(map(str, puzzle.chances[:4]))
    assert puzzle.reward(f'ANSWER: {{"chances": [{first}{last}]}}') == 0


@pytest.mark.parametrize("task", puzzles.TASKS)
def test_no_reply_raises(task):
    huge, puzzle = "9" * 400, sample("pair", task)[0]
    replies = [None, 3, b"ANSWER", "", "\0\ud800", "ANSWER:", "ANSWER: null", "ANSWER: {}"]
    replies += ["ANSWER: " + "[" * 100_000, "ANSWER: {" * 100_000, "ANSWER: " + "9" * 100_000]
    for value in ("NaN", "1e999", huge, "true", "null", "[]", "{}", '"\\ud800"', "0.5"):
        replies.append(f'ANSWER: {{"x": {value}, "y": 0, "chances": [{value}, 9, 9, 9, 9]}}')
        replies.append(f'ANSWER: {{"type": {value}, "x": 0, "y": 0, "flagged": {value}}}')
    assert {puzzle.reward(reply) for reply in replies} == {0}


def test_reward_scores_plain_and_chat_completions_from_the_data_sets_column():
    chosen = [sample("pair")[0], sample("guess", "odds")[0]]
    column = [json.loads(json.dumps(puzzle.to_json()))["puzzle"] for puzzle in chosen]

    def earned(completion):
        completions = [completion(puzzle.answer) for puzzle in chosen]
        return puzzles.reward(completions, puzzle=column, prompts=["a", "b"], trainer_state=None)

    def said(content, role="assistant"):
        return {"role": role, "content": content}

    assert earned(str) == earned(lambda answer: [said(answer)]) == [1.0, 1.0]
    assert earned(lambda answer: [said([{"type": "text", "text": answer}])]) == [1.0, 1.0]
    assert earned(lambda answer: [said("Hm."), said(answer, "tool")]) == [0.0, 0.0]
    for nothing in ([], None, [None], [said(None)], [{"role": "assistant"}], [said([3])]):
        assert earned(lambda answer, nothing=nothing: nothing) == [0.0, 0.0]
    assert puzzles.reward([chosen[0].answer], puzzle=chosen[:1]) == [1.0]


def test_lines_of_both_tasks_have_the_same_columns_and_all_are_text():
    # An empty list has no type in Arrow, and then `datasets` cannot load the two together.
    for task in puzzles.TASKS:
        line = sample("pair", task)[0].to_json()
        assert list(line) == ["prompt", "answer", "level", "task", "puzzle"]
        assert (set(map(type, line.values())), line["level"], line["task"]) == ({str}, "pair", task)


def test_a_wrong_column_is_an_error_and_not_a_reward_of_nothing():
    line = sample("pair", "odds")[0].to_json()
    with pytest.raises(Rejected, match="a puzzle for each completion"):
        puzzles.reward(["a", "b"], puzzle=[line["puzzle"]])
    cut = json.dumps({**json.loads(line["puzzle"]), "chances": [0.5]})
    for wrong in (line, line["prompt"], cut):
        with pytest.raises(Rejected, match="puzzle"):
            puzzles.reward([line["answer"]], puzzle=[wrong])
