import random
import subprocess
import sys
from collections import OrderedDict, UserDict
from types import MappingProxyType
from typing import Literal

import pytest
from pydantic import BaseModel

import fogtable
from fogtable import Rejected, new_match
from fogtable.core.record import replay
from tests.example import LiarsDice


def test_two_games_with_one_seed_agree_whatever_else_draws_random_numbers():
    one, other = (new_match("minesweeper", {"preset": "expert"}, "twin") for _ in range(2))
    while not one.outcome:
        action = one.legal_actions()[0]
        one.act(action)
        random.random()
        other.act(action)
    assert one.record() == other.record()


def test_without_a_seed_each_game_gets_a_secret_one():
    seeds = {new_match("minesweeper").record()["seed"] for _ in range(3)}
    assert [len(seed) for seed in seeds] == [64] * 3


@pytest.mark.parametrize("kind", ["spy_alley", "Spy Alley", "spy-alley"])
def test_a_kind_is_found_however_it_is_spelled(kind):
    assert new_match(kind).game.kind == "spy_alley"


def test_an_unknown_kind_lists_the_known_ones():
    with pytest.raises(Rejected, match="minesweeper, spy_alley"):
        new_match("chess")


@pytest.mark.parametrize("game", ["minesweeper", "spy_alley", LiarsDice()])
@pytest.mark.parametrize(
    "action",
    [
        None,
        "open",
        3,
        [],
        ("open", 0, 0),
        {},
        {"type": 3},
        {"type": "dig"},
        object(),
        b"",
        {1},
        len,
    ],
)
def test_what_is_not_an_action_is_rejected(game, action):
    with pytest.raises(Rejected) as caught:
        new_match(game).act(action)
    assert caught.value.code == "invalid_request"


def test_another_games_typed_action_is_rejected():
    spies = new_match("spy_alley")
    roll = spies.game.legal_actions(spies.position.state)[0]
    spies.act(roll)
    with pytest.raises(Rejected, match="must be a dict"):
        new_match("minesweeper").act(roll)


@pytest.mark.parametrize("mapping", [MappingProxyType, UserDict, OrderedDict])
def test_any_mapping_is_an_action(mapping):
    match = new_match("minesweeper")
    match.act(mapping({"type": "flag", "x": 1, "y": 2, "comment": "Here"}))
    assert (match.view().board[2][1], match.moves[0].comment) == ("F", "Here")


@pytest.mark.parametrize("seat", [0, -1, 4, False, True, 1.5, "first"])
def test_only_a_seat_at_the_table_can_resign(seat):
    match = new_match("spy_alley", {"players": 3})
    with pytest.raises(Rejected, match="seat"):
        match.resign(seat)
    assert match.moves == []


def test_a_game_never_sees_the_fields_that_ride_on_every_action():
    class Strict(BaseModel, extra="forbid"):
        type: Literal["bid"]
        count: int
        face: int

    class StrictDice(LiarsDice):
        def read_action(self, state, data):
            return super().read_action(state, Strict(**data).model_dump())

    match = new_match(StrictDice())
    match.act({"type": "bid", "count": 1, "face": 1, "comment": "Low", "last_action_id": 0})
    match.act({"type": "bid", "count": 1, "face": 2, "last_action_id": 1})
    assert [move.comment for move in replay(match.record(), StrictDice()).moves] == ["Low", None]


def test_spy_alley_also_reads_the_id_as_action_id():
    match = new_match("spy_alley")
    with pytest.raises(Rejected, match="last_action_id is 0 now"):
        match.act({"player_action": "roll_die", "action_id": 1})
    match.act({"player_action": "roll_die", "action_id": "0"})
    assert match.last_action_id == 1


def test_an_old_action_id_is_stale():
    match = new_match("minesweeper")
    match.act({"type": "flag", "x": 0, "y": 0, "last_action_id": 0})
    with pytest.raises(Rejected) as caught:
        match.act({"type": "flag", "x": 0, "y": 0, "last_action_id": "0"})
    assert (caught.value.code, match.last_action_id) == ("stale_action", 1)


def test_a_halted_game_has_no_winner_and_takes_no_move():
    match = new_match("spy_alley", {"players": 3})
    match.halt()
    assert (match.outcome, match.to_move) == (fogtable.Outcome(None, "too_long", (1, 1, 1)), None)
    with pytest.raises(Rejected) as caught:
        match.act({"player_action": "roll_die"})
    assert caught.value.reason == "game_over"
    assert fogtable.verify(match.record()).outcome == match.outcome


def test_printing_a_match_shows_no_secret():
    match = new_match("minesweeper", seed="hush")
    assert "hush" not in f"{match!r} {match.position!r}"


@pytest.mark.system
def test_playing_imports_no_web_stack():
    program = "import sys, fogtable; fogtable.new_match('minesweeper'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "fogtable.games.minesweeper.rules" in loaded
    assert not {"fastapi", "starlette", "httpx2", "mcp", "apsw", "numpy"} & set(loaded)
