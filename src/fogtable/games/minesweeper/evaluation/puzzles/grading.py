"""What a run keeps of each puzzle, and how its report shows a miss."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

from fogtable.core.answers.notation import Notation
from fogtable.core.english import count, percent
from fogtable.core.errors import malformed
from fogtable.core.evaluation import (
    Drawing,
    Evaluation,
    Figures,
    Mistake,
    Refused,
    Scene,
    Section,
    Suite,
)
from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.games.minesweeper.evaluation import drawing
from fogtable.games.minesweeper.evaluation.drawing import CellMistake, board, mark, safe_cell
from fogtable.games.minesweeper.evaluation.puzzles import plot
from fogtable.games.minesweeper.odds.proof import Proof, name_cell, name_proof, prove
from fogtable.games.minesweeper.puzzles.fairness import ASKED, suspects
from fogtable.games.minesweeper.puzzles.levels import StudiedBoard
from fogtable.games.minesweeper.puzzles.puzzle import NOTATIONS, Place, Puzzle, Task, odds_reward
from fogtable.games.minesweeper.rules.board import COVERED
from fogtable.games.minesweeper.rules.play import Action


class PuzzleEvaluation(Evaluation):
    task: ClassVar[Task]
    is_puzzle = True
    css = drawing.CSS + plot.CSS + ".board .proof { stroke-width: 1.2; }"

    def configure(self, suite: Suite, changes: Json) -> Suite:
        if changes.get("puzzle") is not None:
            raise malformed("The config of a puzzle suite has one key: level.")
        level = self.game.read_config({**suite.config, **changes}).level
        return replace(suite, config={"level": level})

    def notation(self) -> Notation:
        return NOTATIONS[self.task]

    def figures(self, match: Match, seat: int, refused: Sequence[Refused]) -> Figures:
        assert match.outcome
        puzzle, reward = match.position.state
        figures = Figures(
            ending=match.outcome.reason, blunders=0, graded=0, reward=reward, level=puzzle.level
        )
        self._grade(figures, puzzle, match.moves[0].action, missed=not match.outcome.winner)
        return figures

    def _grade(self, figures: Figures, puzzle: Puzzle, answer: Any, missed: bool) -> None:
        """Adds the task's own figures. `answer` is None if none could be read."""
        raise NotImplementedError


class SafestEvaluation(PuzzleEvaluation):
    task = "safest"

    def draw(self, scene: Scene) -> Drawing:
        position, (_, x, y, _) = StudiedBoard(scene.view), scene.action
        best = sorted(map(position.shape.xy, position.best))
        marks = [mark(x, y, "bad"), *(mark(*place, "good", is_round=True) for place in best)]
        caption = "The red square is its answer, and a green ring a right one"
        if safe := safe_cell(scene):
            numbers = _proof(position, safe).numbers
            marks += [mark(*position.shape.xy(number), "accent proof") for number in numbers]
            caption += f". The proof takes the {count(len(numbers), 'number')} in blue frames"
        return Drawing(board(scene.view, "".join(marks)), f"{caption}.")

    def _grade(self, figures: Figures, puzzle: Puzzle, answer: Action | None, missed: bool) -> None:
        position = StudiedBoard(puzzle.view)
        figures.blind_reward = len(puzzle.best) / len(suspects(position))
        if answer and missed:
            figures.worst_mistake = CellMistake(
                action=1,
                verdict=f"missed_at_level_{puzzle.level}",
                cost=1,
                explanation=_explain_miss(position, (answer.x, answer.y), puzzle.best[0]),
                safe_cell=None if puzzle.level == "guess" else puzzle.best[0],
            )


class OddsEvaluation(PuzzleEvaluation):
    task = "odds"

    def draw(self, scene: Scene) -> Drawing:
        view, asked = scene.view
        marks = "".join(mark(x, y, "accent") for x, y in asked)
        return Drawing(board(view, marks), "It was asked about the framed cells.")

    def sections(self) -> Sequence[Section]:
        return [plot.SaidAgainstTrue()]

    def _grade(self, figures: Figures, puzzle: Puzzle, answer: Any, missed: bool) -> None:
        density = puzzle.mines / puzzle.view.cells.count(COVERED)
        figures.blind_reward = odds_reward(puzzle, [density] * ASKED)
        if answer is None:
            return
        figures.details = {"said": answer.chances, "true": puzzle.chances}
        if missed:
            cells = list(zip(puzzle.asked, answer.chances, puzzle.chances, strict=True))
            told = (
                f"(x={x}, y={y}) was {percent(true)}, and it said {percent(said)}."
                for (x, y), said, true in cells
            )
            figures.worst_mistake = Mistake(
                action=1,
                verdict="wrong_odds",
                cost=sum(abs(said - true) for _, said, true in cells) / ASKED,
                explanation=" ".join(told),
            )


def _explain_miss(position: StudiedBoard, picked: Place, best: Place) -> str:
    view, odds = position.view, position.odds
    cell, best_cell = (y * view.width + x for x, y in (picked, best))
    fault = f"{name_cell(view, cell)} had a risk of {percent(float(odds.risk(cell)))}"
    if lowest := odds.risk(best_cell):
        instead = f"{name_cell(view, best_cell)} had the lowest, {percent(float(lowest))}"
        return f"{fault}; no cell was certainly safe, and {instead}."
    given = name_proof(view, _proof(position, best))
    return f"{fault}; {name_cell(view, best_cell)} was certainly safe, given {given}."


def _proof(position: StudiedBoard, safe: Place) -> Proof:
    view, (x, y) = position.view, safe
    return prove(view, position.settled, y * view.width + x, False, position.budget)
