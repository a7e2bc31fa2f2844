"""The ways in which a program may leave a game. None of them earns a score."""

import json
import os
import signal

import psutil
import pytest

from fogtable import Rejected
from tests.evals.commands import evaluate, record, results, start, wait_until

HAS_A_CHILD = """
import signal
signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Its child inherits this.
child = subprocess.Popen(["sleep", "200"])
signal.signal(signal.SIGTERM, signal.SIG_DFL)
step()
for pid in os.getpid(), child.pid:
    (notes / str(pid)).touch()
"""


def summary(out):
    return json.loads((out / "summary.json").read_bytes())


def wait_for_the_end_of(notes):
    def is_alive(path):
        try:
            return psutil.Process(int(path.name)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    assert len(list(notes.iterdir())) == 2
    wait_until(lambda: not any(map(is_alive, notes.iterdir())))


def test_one_that_stops_is_started_again_on_the_same_position(out, command):
    evaluate(out / "whole", command("finish()"), 1)
    evaluate(out / "in-parts", command("step()"), 1, "--retries", 20)
    assert results(out / "whole")[0]["calls"] > 2
    assert results(out / "in-parts") == results(out / "whole")


def test_one_that_keeps_stopping_loses(out, command, notes):
    agent = command("(notes / str(os.getpid())).write_text(call('look'))")
    found = evaluate(out, agent, 1, "--retries", 2)
    assert (found["wins"], found["stopped"], found["abandoned"]) == (0, {"quit": 1}, 1)
    first, *others = (each.read_text() for each in notes.iterdir())
    assert others == [first] * 2


@pytest.mark.parametrize(
    ("fault", "options", "words"),
    [
        ("sys.exit('The provider is down')", [], "exit code 1: The provider is down"),
        ("os.kill(os.getpid(), 9)", [], "exit code -9"),
        ("time.sleep(100)", ["--move-timeout", 2], "no move in 2 seconds"),
        ("while True: call('look')", [], "100 calls in a row with no move"),
        ("while True: print('-' * 9999)", [], "more than 16 MiB"),
    ],
)
def test_a_failure_leaves_its_game_unfinished_and_later_ones_uncounted(
    out, command, notes, fault, options, words
):
    agent = command(f"""
(notes / str(os.getpid())).touch()
if len(os.listdir(notes)) == 2:
    {fault}
finish()
""")
    with pytest.raises(Rejected, match=words):
        evaluate(out, agent, 3, *options)
    assert [each["index"] for each in results(out)] == [0, 2]
    assert (summary(out)["games"], summary(out)["unfinished"]) == (1, 2)
    assert words in (out / "errors.log").read_text("utf-8")


def test_a_failed_game_resumes_where_it_was_and_keeps_its_count_of_stops(out, command, notes):
    agent = command("""
(notes / str(start := len(os.listdir(notes)))).write_text(call("look"))
if start == 0:
    step()
sys.exit(start == 1)
""")
    with pytest.raises(Rejected, match="exit code 1"):
        evaluate(out, agent, 1, "--retries", 1)
    assert evaluate(out, agent, 1, "--retries", 1, "--move-timeout", 99)["endings"] == {"quit": 1}
    dealt, failed, resumed = (each.read_text() for each in sorted(notes.iterdir()))
    assert dealt != failed == resumed
    assert results(out)[0]["calls"] == 1 and not list(out.glob("replies/*"))


def test_failing_after_the_last_move_changes_nothing(out, command):
    agent = command("""
for y in range(8, 0, -1):
    if "Game over" in call("play", {"moves": [{"type": "open", "x": 0, "y": y}]}):
        sys.exit("I would rather not have lost")
""")
    assert evaluate(out, agent, 1)["endings"] == {"mine": 1}
    assert record(out, 0)["outcome"]["winner"] is None


def test_a_program_that_cannot_start_stops_the_run(out, tmp_path):
    (tmp_path / "bot").write_bytes(b"\0")
    (tmp_path / "bot").chmod(0o755)
    with pytest.raises(Rejected, match=r"cannot be started.*Exec format"):
        evaluate(out, f"command:{tmp_path / 'bot'}", 5)
    assert (out / "errors.log").read_text("utf-8").count("Game ") == 1


def test_no_process_outlives_its_game(out, command, notes, monkeypatch):
    monkeypatch.setattr("fogtable.evals.agents.programs.base.Program.seconds_to_leave", 0.1)
    assert evaluate(out, command(f"{HAS_A_CHILD}finish(); time.sleep(200)"), 1)["games"] == 1
    wait_for_the_end_of(notes)


@pytest.mark.parametrize(("how", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_nor_the_command_however_that_ends(out, command, notes, how, code):
    with start(out, command(f"{HAS_A_CHILD}time.sleep(200)"), 2) as run:
        wait_until(lambda: len(list(notes.iterdir())) == 2)
        os.killpg(run.pid, how)
        assert "Traceback" not in run.communicate()[1]
    assert run.returncode == code
    wait_for_the_end_of(notes)
    assert evaluate(out, command("finish()"), 2, "--same-agent")["games"] == 2
