"""Files as people wrote them, through the commands."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import fogtable
from fogtable.cli import main

FOLDER = Path(__file__).with_name("cases")
CASES = {case["file"]: case for case in json.loads((FOLDER / "cases.json").read_text())}
QUESTIONS = {
    "blank-cells-dropped.csv": ("Line 1 could be cells", ["--symbols", "blank=0"]),
    "mines-left-as-total.txt": ("--mines", ["--mines", "3"]),
}


@pytest.fixture
def run(monkeypatch, capsys):
    """Gives what a command printed, and its notes or its refusal."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["fogtable", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return out, stopped.value.code or err

    monkeypatch.chdir(FOLDER)
    return run


@pytest.fixture
def record():
    match = fogtable.new_match("minesweeper", seed="cases")
    bot = match.game.bots["random"](fogtable.Chance("cases"))
    while not match.outcome:
        match.act(bot(match.view()))
    return match.record()


@pytest.mark.parametrize("name", [name for name in CASES if "rows" in CASES[name]["expected"]])
def test_a_board_gives_its_odds_at_once_or_after_a_question(run, name):
    arguments, expected = shlex.split(CASES[name]["command"])[1:], CASES[name]["expected"]
    if name in QUESTIONS:
        cause, answer = QUESTIONS[name]
        assert cause in run(*arguments)[1]
        arguments += answer
    found = json.loads(run(*arguments)[0])
    assert found["probabilities"] == pytest.approx(expected["probabilities"], abs=1e-6)
    assert all(found[key] == expected[key] for key in ("width", "height", "mines"))


def test_the_reading_is_told_in_words_and_in_the_json(run):
    out, note = run("analyze", "two-covered-symbols.txt", "--mines", 3, "--json")
    assert json.loads(out)["symbols"] == {"□": "0", "■": "#"}
    assert note == 'fogtable: Read "□" as empty and "■" as covered.\n'
    assert run("analyze", "dash-for-covered.txt", "--mines", 3, "--symbols", "-=#")[1] == ""


def test_wasted_clicks_have_no_effect(run):
    moves = json.loads(run("review", "wasted-click.json", "--json")[0])["moves"]
    verdicts = [move["verdict"] for move in moves]
    assert verdicts == CASES["wasted-click.json"]["expected"]["verdicts"]


@pytest.mark.parametrize("command", ["analyze", "review", "verify"])
def test_a_binary_file_is_told_what_is_read(run, tmp_path, command):
    replay = tmp_path / "game.avf"
    replay.write_bytes(bytes([52, 0xE1, 0x9C, 3, 200, 3, 0, 7]))
    for file in "binary-file.mbf", replay:
        refusal = run(command, file)[1]
        assert "MBF" in refusal
        assert '"moves"' in refusal
        assert "UTF-8" not in refusal


def test_text_in_another_encoding_is_told_to_be_saved_again(run, tmp_path):
    (tmp_path / "board.txt").write_bytes("01·\n01·".encode("cp1252"))
    assert "Save it as UTF-8" in run("analyze", tmp_path / "board.txt")[1]


@pytest.mark.parametrize("command", ["review", "verify"])
def test_a_record_may_be_fenced_but_must_be_alone(run, tmp_path, record, command):
    plain, fenced, two = (tmp_path / name for name in ("plain", "fenced", "two"))
    plain.write_text(json.dumps(record))
    fenced.write_text(f"My game:\n```json\n{json.dumps(record, indent=1)}\n```\nWhy did I lose?")
    two.write_text(fenced.read_text() * 2)
    assert json.loads(run(command, fenced, "--json")[0]) == json.loads(
        run(command, plain, "--json")[0]
    )
    assert "not valid JSON" in run(command, two)[1]


@pytest.mark.parametrize("code", ["\x1b]0;title\x07", "\x9b2J", "\r\x08", "\u202e"])
def test_no_control_code_reaches_the_terminal(run, tmp_path, record, code):
    file = tmp_path / "file.json"
    for command, document in [
        ("verify", record | {"config": {code: 1}}),
        ("verify", record | {"kind": code}),
        ("review", record | {"moves": [{"type": code}]}),
        ("analyze", {"mines": 1, "rows": [["1", f"a{code}b"]]}),
    ]:
        file.write_text(json.dumps(document))
        out, refusal = run(command, file)
        assert (out, refusal[:9], refusal.isprintable()) == ("", "fogtable:", True)
    assert run("verify", f"no{code}file")[1].isprintable()
