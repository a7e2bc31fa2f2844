"""Minesweeper in `fogtable eval`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from fogtable.core.answers.notation import Notation
from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.evaluation import MAX_MOVES, Drawing, Evaluation, Figures, Refused, Scene, Suite
from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.core.position import Move
from fogtable.games.minesweeper.evaluation import drawing
from fogtable.games.minesweeper.evaluation.dense import Grader
from fogtable.games.minesweeper.evaluation.figures import MEASURES, figures_of, likely_swap
from fogtable.games.minesweeper.evaluation.luck import Luck
from fogtable.games.minesweeper.review.report import BLUNDERS
from fogtable.games.minesweeper.rules.config import Config, read_config
from fogtable.games.minesweeper.rules.play import NOTATION, Action
from fogtable.games.minesweeper.view import View


class MinesweeperEvaluation(Evaluation):
    # Moving flags about would find the mines at no risk, so the flag win is off.
    config: ClassVar[Json] = {"flag_win": False}
    measures = MEASURES
    findings: ClassVar = {"likely_swap": likely_swap}
    blunders = BLUNDERS
    css = drawing.CSS

    def suites(self) -> Sequence[Suite]:
        # A program that only plays should not pay for loading these.
        from fogtable.games.minesweeper.evaluation.puzzles import PUZZLE_SUITES

        return (
            self._suite("beginner", "beginner", start=2),
            self._suite("intermediate", "intermediate", start=2),
            self._suite("expert", "expert", start=3),
            self._suite("expert-classic", "expert", start=None),
            *PUZZLE_SUITES,
        )

    def plain_suite(self) -> Suite:
        return self._suite(self.game.kind, "beginner", start=None)

    def configure(self, suite: Suite, changes: Json) -> Suite:
        kept = read_config(suite.config)._asdict()
        if changes.get("preset"):
            del kept["width"], kept["height"], kept["mines"]
        config = read_config(kept | changes)
        if config.flag_win:
            raise malformed(
                "An evaluation cannot have flag_win: moving flags about would find the mines at "
                "no risk."
            )
        opening = suite.opening and _open(
            min(suite.opening["x"], config.width - 1), min(suite.opening["y"], config.height - 1)
        )
        return replace(suite, config=config._asdict(), max_moves=_cap(config), opening=opening)

    def action_schemas(self) -> dict[str, Json]:
        schemas = super().action_schemas()
        for schema in schemas.values():
            del schema["properties"]["flagged"]  # The rules that a model reads only toggle.
        return schemas

    def notation(self) -> Notation:
        return NOTATION

    def explain_no_effect(self, view: View, action: Action) -> str:
        cell, shown = f"(x={action.x}, y={action.y})", view.rows[action.y][action.x]
        cause = {
            "open": f"{cell} is already open, and shows {shown}",
            "chord": f"every neighbour of {cell} is already open or flagged",
            "flag": f"{cell} already shows {shown}",
        }
        return f"That move changes nothing: {cause[action.type]}. Choose one that does."

    def repeatable(self, view: View) -> str:
        return view.cells

    def luck(self, config: Config, chance: Chance) -> Luck | None:
        # The exact odds weigh every layout alike, and a no-guess deal does not.
        return None if config.no_guess else Luck(chance)

    def grader(self, config: Config, opening: Sequence[Move], luck_free: bool) -> Grader:
        return Grader(config, opening, luck_free)

    def figures(self, match: Match, seat: int, refused: Sequence[Refused]) -> Figures:
        return figures_of(match, refused)

    def draw(self, scene: Scene) -> Drawing:
        return drawing.draw(scene)

    def _suite(self, name: str, preset: str, start: int | None) -> Suite:
        config = {"preset": preset, "first_click": "opening" if start else "safe", **self.config}
        opening = _open(start, start) if start else None
        return Suite(name, self.game, config, _cap(read_config(config)), "solver", opening)


def _open(x: int, y: int) -> Json:
    return {"type": "open", "x": x, "y": y}


def _cap(config: Config) -> int:
    return min(2 * config.width * config.height, MAX_MOVES)
