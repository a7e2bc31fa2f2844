import json

import pytest

from fogtable import Rejected, new_match, verify
from fogtable.core.record import replay
from tests.example import LiarsDice, State
from tests.servers import run_command


@pytest.fixture
def record():
    match = new_match("minesweeper", seed="kept")
    match.act({"type": "open", "x": 4, "y": 4, "comment": "The middle, für den Anfang."})
    while not match.outcome:
        match.act(match.legal_actions()[0])
    return match.record()


def test_a_true_record_replays_to_itself(record):
    assert verify(json.loads(json.dumps(record))).record() == record


@pytest.mark.parametrize(
    ("forge", "complaint"),
    [
        (lambda record: record.update(seed="other"), "does not match seed_commitment"),
        (lambda record: record["outcome"].update(winner=1), "outcome"),
        (lambda record: record["moves"].pop(), "outcome"),
        (lambda record: record["moves"][0]["action"].update(x=0), "Move 1"),
        (lambda record: record["moves"][0]["events"].clear(), "Move 1"),
        (lambda record: record["moves"][0].update(seat=2), "Move 1"),
        (lambda record: record["moves"].append(record["moves"][0]), "game is over"),
        (lambda record: record["config"].update(preset=None, mines=30), "Move"),
        (lambda record: record.update(version=2), "Upgrade"),
        (lambda record: record.update(rules_version=9), "version 9 of the rules"),
        (lambda record: record.update(moves=[{"type": "action"}]), "moves.0.action.seat"),
        (lambda record: record.pop("format"), "not a game record"),
    ],
)
def test_a_forged_record_is_refused(record, forge, complaint):
    forge(record)
    with pytest.raises(Rejected, match=complaint):
        verify(record)


def test_an_unfinished_record_is_refused():
    with pytest.raises(Rejected) as caught:
        verify(new_match("minesweeper").record())
    assert caught.value.code == "not_finished"


def test_a_new_deal_verifies_in_an_evaluation_but_never_in_a_hosted_game():
    match = new_match("minesweeper", {"width": 5, "height": 1, "mines": 1}, "moved")
    match.redeal({"mines": [[4, 0]]})
    match.act({"type": "open", "x": 0, "y": 0})
    assert verify(match.record()).outcome.winner == 1
    with pytest.raises(Rejected, match="hosted"):
        verify({**match.record(), "public_id": "g_1"})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.system
def test_the_command_reads_a_record_however_it_was_saved(record, tmp_path, encoding):
    path = tmp_path / "game.json"
    path.write_text(json.dumps(record, indent=2, ensure_ascii=False), encoding, newline="\r\n")
    done = run_command("verify", path, "--json")
    assert (done.returncode, json.loads(done.stdout)["outcome"]) == (0, record["outcome"])


@pytest.mark.parametrize("content", [None, b"{", b"[]", b"\xff\x00\xfe", b"[" * 2000])
@pytest.mark.system
def test_the_command_fails_in_one_line(tmp_path, content):
    if content is not None:
        (tmp_path / "game.json").write_bytes(content)
    done = run_command("verify", tmp_path / "game.json")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)


class LoadedDice(LiarsDice):
    rules_version = 2

    def setup(self, config, chance):
        return State(((6, 6, 6), (6, 6, 6)))


class LoadedDiceThatKeepTheOldRules(LoadedDice):
    earlier_rules = (LiarsDice,)


def test_a_record_replays_under_the_rules_of_its_day_if_the_game_kept_them():
    match = new_match(LiarsDice(), seed="old")
    match.act({"type": "bid", "count": 6, "face": 6})
    match.act({"type": "challenge"})
    assert replay(match.record(), LoadedDiceThatKeepTheOldRules()).record() == match.record()
    with pytest.raises(Rejected, match="version 1 of the rules of Liar's Dice") as caught:
        replay(match.record(), LoadedDice())
    assert caught.value.code == "unsupported_game"
