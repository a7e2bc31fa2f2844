"""`--agent command:LINE`: what a program is given, and how its games are scored."""

import json
import shlex
import sys

import pytest

from fogtable import Rejected
from fogtable.evals.agents.programs import seat
from tests.evals.commands import evaluate, fogtable, record, results
from tests.manual import blocks
from tests.system.evals.programs import player

FUNCTION = f"{player.__file__}:play"
OFFICIAL = "command:" + shlex.join([sys.executable, player.__file__])


def everything_in(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return "\n".join(f"{path}\n{path.read_text('utf-8')}" for path in files)


def tournament(out, agents, *options):
    entered = [f"--agent={each}" for each in agents]
    return json.loads(fogtable("tournament", "--json", "--out", out, *entered, *options))


@pytest.mark.parametrize("suite", ["beginner", "puzzles"])
def test_a_command_scores_as_the_same_player_does_as_a_function(out, monkeypatch, suite):
    games = 2
    monkeypatch.setenv("SUITE", suite)
    evaluate(out / "command", OFFICIAL, games, "--suite", suite)
    evaluate(out / "function", FUNCTION, games, "--suite", suite, "--batch")
    assert results(out / "command") == results(out / "function")
    assert not any(each["stopped_by"] for each in results(out / "command"))
    for index in range(games):
        assert record(out / "command", index)["moves"] == record(out / "function", index)["moves"]


def test_so_it_does_in_a_tournament(out, monkeypatch):
    monkeypatch.setenv("SUITE", "spy-alley")
    for name, agent in (("command", OFFICIAL), ("function", FUNCTION)):
        options = "--game=spy_alley", "--games=2", "--concurrency=1"
        tournament(out / name, [agent, "bluffer", "collector"], *options)
    assert results(out / "command") == results(out / "function")
    assert all(each["entrants"][0]["moves"] > 5 for each in results(out / "command"))
    assert record(out / "command", 1)["moves"] == record(out / "function", 1)["moves"]


def test_the_docs_program_answers_a_puzzle(out, tmp_path):
    (tmp_path / "bot.py").write_text(*blocks("docs/agents.md", "python"), "utf-8")
    agent = "command:" + shlex.join([sys.executable, str(tmp_path / "bot.py")])
    assert evaluate(out, agent, 1, "--suite", "puzzles")["moves"] == 1


def test_a_seat_waits_for_a_slow_one_and_cannot_move_out_of_turn(out, command, notes, monkeypatch):
    monkeypatch.setattr(seat, "LONGEST_WAIT", 0.05)
    agent = command("""
if sys.argv[1] == "slow":
    while not (notes / "refused").exists():
        time.sleep(0.01)
    sys.exit()
while "not your turn" not in step():
    pass
(notes / "refused").write_text(call("play", {"moves": [{"player_action": "roll_die"}] * 2}))
while "Game over" not in (text := call("look")):
    pass
(notes / "last").write_text(text)
""")
    tournament(out, [f"{agent} quick", f"{agent} slow"], "--game=spy_alley", "--games=1")
    quick, slow = results(out)[0]["entrants"]
    assert (quick["won"], quick["illegal_moves"], slow["stopped_by"]) == (True, 0, "quit")
    assert (notes / "refused").read_text().startswith("Nothing was played.")
    assert "Seat 1 (you)" in (notes / "last").read_text()


def test_only_its_own_games_token_lets_a_program_in(out, command, notes):
    agent = command("""
earlier = [path.name for path in notes.iterdir()]
move = {"moves": [{"type": "flag", "x": 8, "y": 8}]}
codes = [post("play", move, token).status for token in ["", "wrong", *earlier]]
(notes / os.environ["FOGTABLE_TOKEN"]).write_text(json.dumps(codes))
finish()
""")
    assert evaluate(out, agent, 2)["games"] == 2
    assert sorted(json.loads(each.read_text()) for each in notes.iterdir()) == [
        [401] * 2,
        [401] * 3,
    ]
    assert '"flag"' not in json.dumps([record(out, 0)["moves"], record(out, 1)["moves"]])


def test_a_program_is_told_neither_the_seed_nor_where_the_run_is(out, command, notes, monkeypatch):
    for name in ("PWD", "OLDPWD", "FOGTABLE_DB", "RESULTS"):
        monkeypatch.setenv(name, str(out))
    monkeypatch.setenv("SEED", "the-runs-seed")
    monkeypatch.setenv("ITS_OWN", f"{out}-2")
    agent = command("""
told = [call("look"), call("other"), call("play", {"moves": [{"x": -1}]}), sys.stdin.read()]
while "Game over" not in told[-1]:
    told.append(step())
seen = [os.listdir(), dict(os.environ), os.getcwd(), sys.argv, told]
(notes / "seen").write_text(json.dumps(seen))
""")
    evaluate(out, agent, 1, "--seed", "the-runs-seed")
    files, environment, *others = json.loads((notes / "seen").read_text())
    assert (files, environment.pop("ITS_OWN")) == ([], f"{out}-2")
    for secret in (str(out), "the-runs-seed", record(out, 0)["seed"]):
        assert secret not in json.dumps([environment, others])


def test_no_token_or_key_is_written_down(out, command, notes, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "from-the-environment")
    keys = ["hunter2", "after-an-equals-sign", "in-a-header", "sk-9f8e7d6c5b4a39281706"]
    words = "--api-key", keys[0], f"--token={keys[1]}", f"Authorization: Bearer {keys[2]}", keys[3]
    agent = command(
        """
(notes / os.environ["FOGTABLE_TOKEN"]).touch()
known = [*sys.argv[3:], os.environ["FOGTABLE_TOKEN"], os.environ["SOME_API_KEY"]]
call("play", {"moves": [{"type": "flag", "x": 8, "y": 8, "comment": str(known)}]})
print(sys.argv, known)
finish() if len(os.listdir(notes)) == 1 else sys.exit(str([sys.argv, known]))
""",
        *words,
    )
    with pytest.raises(Rejected, match="hidden") as failure:
        evaluate(out, agent, 2, "--agent", "random")
    written = everything_in(out) + failure.value.message
    assert "errors.log" in written and "records/0.json" in written
    for key in (*keys, "from-the-environment", *(each.name for each in notes.iterdir())):
        assert key not in written


def test_bad_calls_are_refused_and_cost_what_a_models_do(out, command, notes):
    agent = command("""
huge = post("play", {"moves": ["x" * 100_000]}).status
told = [call("play", {"moves": each}) for each in ("open", [], [{"x": 8, "y": 8}] * 201, [None])]
(notes / "told").write_text(json.dumps([huge, *told]))
""")
    evaluate(out, agent, 1)
    huge, text, none, many, last = json.loads((notes / "told").read_text())
    assert huge == 413 and "list of JSON objects" in text and "Game over" in last
    assert "from 1 to 200 moves" in none and "Tries left before you lose the game: 1." in many
    assert (results(out)[0]["ending"], results(out)[0]["moves"]) == ("illegal_moves", 0)


def test_the_prompt_replaces_the_rules_and_the_transcript_has_all(out, command, tmp_path):
    (tmp_path / "prompt.txt").write_text("Be bold.")
    agent = command("finish(); print('It was: ' + os.environ['FOGTABLE_PROMPT'])")
    evaluate(out / "bold", agent, 1, "--prompt", "prompt.txt")
    evaluate(out / "usual", agent, 1)
    bold, usual = ((out / n / "transcripts/0.html").read_text("utf-8") for n in ("bold", "usual"))
    assert "It was: Be bold.\n\nPlay one game" in bold and "Winning." not in bold
    assert "Winning." in usual and "Game over" in usual and "play {" in usual
    assert "--prompt was given for" in fogtable("compare", out / "bold", out / "usual")


def test_a_changed_program_resumes_only_if_it_is_said_to_be_the_same(out, command):
    evaluate(out, command("finish()", "--key", "first-key"), 1)
    evaluate(out, command("finish()", "--key", "other-key"), 2)
    with pytest.raises(Rejected, match="--same-agent"):
        evaluate(out, changed := command("finish()  # mended", "--key", "other-key"), 3)
    assert evaluate(out, changed, 3, "--same-agent")["games"] == 3


@pytest.mark.parametrize(
    ("agent", "options", "words"),
    [
        ("command:", [], "takes a command line"),
        ("command:sh 'open", [], "closed quotes"),
        ("command:no-such-program --key a", [], "no program"),
        ("command:sh", ["--budget", 5], "reports no tokens or cost"),
        ("command:sh", ["--price", "1,2"], "models and hosts only"),
        ("command:sh", ["--history", 1], "model: agents only"),
        ("command:sh", ["--cluster", "tcp://127.0.0.1:1"], "for bots and functions"),
        ("command:sh", ["--move-timeout", 0], "move_timeout"),
    ],
)
def test_a_bad_request_changes_nothing(out, agent, options, words):
    with pytest.raises(Rejected, match=words):
        evaluate(out, agent, 1, *options)
    assert not out.exists()
