"""The defaults of `Game.evaluation`, which must serve any game."""

from typing import Literal

from pydantic import BaseModel

from fogtable.core.action_schemas import action_schemas
from fogtable.core.evaluation import Evaluation
from fogtable.evals.referee.scoring import finish
from fogtable.evals.referee.trial import Trial
from fogtable.evals.settings import new_settings
from fogtable.games.spy_alley.game import SpyAlley


class Square(BaseModel):
    file: int
    then: "Square | None" = None


class Step(BaseModel):
    type: Literal["step", "jump"]
    to: Square
    quietly: bool = False


class Wait(BaseModel):
    type: Literal["wait"] = "wait"


def test_each_kind_of_action_gets_a_schema_with_no_reference():
    schemas = action_schemas(Step | Wait, "type")
    assert list(schemas) == ["step", "jump", "wait"]
    assert schemas["wait"] == {"properties": {}, "required": []}
    assert (list(schemas["jump"]["properties"]), schemas["jump"]["required"]) == (
        ["to", "quietly"],
        ["to"],
    )
    assert schemas["jump"]["properties"]["to"]["properties"]["file"]["type"] == "integer"
    assert "$ref" not in str(schemas)


def test_a_type_that_does_not_list_its_kinds_is_one_tool():
    class Word(BaseModel):
        type: str

    assert action_schemas(Word, "type")["move"]["required"] == ["type"]


def test_a_game_with_no_bots_is_played_against_random_moves():
    class Lonely(SpyAlley):
        evaluation, bots = None, {}

    evaluation = Evaluation(Lonely())
    suite = evaluation.configure(evaluation.plain_suite(), {"players": 3})
    assert (suite.opponents, suite.baseline) == (("random", "random"), None)
    trial = Trial(new_settings("random", "spy-alley", "1"), 1, suite)
    result = finish(trial.play(trial.bot("random"))).sheet.entrants[0]
    assert (result.seat, result.illegal_moves, result.baseline_won) == (2, 0, None)
    assert result.graded == trial.match.review()["summary"]["seats"][1]["graded"]
