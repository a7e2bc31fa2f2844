"""Records, stored games and ratings depend on these results. If one changes, undo the change."""

import hashlib
import json
from pathlib import Path

import pytest

import fogtable
from fogtable.games.spy_alley.rules.actions import Accuse, RollDie
from tests.games.spy_alley.tables import bot_game

STORED = json.loads(Path(__file__).with_name("stored_game.json").read_text(encoding="utf-8"))


def digest(matches):
    records = json.dumps([match.record() for match in matches], sort_keys=True)
    return hashlib.sha256(records.encode()).hexdigest()[:16]


def mixed_game(number):
    """Odd seats pick any action but a rash accusation, and even seats are bluffers."""
    match = fogtable.new_match("spy_alley", {"players": 2 + number % 5}, f"mixed/{number}")
    chance = fogtable.Chance("mixed", number)
    while not match.outcome:
        legal = match.view().legal_actions()
        if match.to_move % 2 == 0:
            match.act(match.game.bots["bluffer"](chance)(match.view()))
        elif RollDie() in legal:
            match.act(chance.choice([each for each in legal if not isinstance(each, Accuse)]))
        else:
            match.act(chance.choice(legal))
        if match.last_action_id == 150:
            match.resign(1)
    return match


@pytest.mark.parametrize(
    ("players", "expected"),
    [(2, "eec1444f6e6dcabe"), (4, "1073358303e26a45"), (6, "c71079252ef72650")],
)
def test_bluffers_play_as_they_always_have(players, expected):
    assert digest(bot_game(["bluffer"] * players, f"frozen/{n}") for n in range(15)) == expected


def test_the_rules_and_the_bluffer_answer_odd_play_as_they_always_have():
    assert digest(map(mixed_game, range(30))) == "e0154f3cedb98475"


def test_a_stored_state_still_loads_and_is_where_its_moves_lead():
    match = fogtable.new_match("spy_alley", STORED["config"], STORED["seed"])
    for action in STORED["actions"]:
        match.act(action)
    assert match.game.load_state(STORED["state"]) == match.position.state
