"""The puzzles in `fogtable eval`."""

from fogtable.core.evaluation import Suite
from fogtable.core.match import Match, new_match
from fogtable.games.minesweeper.evaluation.puzzles.games import OddsPuzzle, PuzzleGame, SafestPuzzle
from fogtable.games.minesweeper.puzzles.supply import make_puzzle

_SEED = "evaluation"
"""Not a number, which someone would choose for a training set."""


class PuzzleSuite(Suite):
    def deal(self, seed: str, index: int) -> Match:
        """Item `index` of `puzzles.generate`, for the same seed."""
        assert isinstance(self.game, PuzzleGame)
        puzzle = make_puzzle(seed, self.game.read_config(self.config).level, self.game.task, index)
        return new_match(self.game, {**self.config, "puzzle": puzzle}, seed)


PUZZLE_SUITES = (
    PuzzleSuite("puzzles", SafestPuzzle(), {}, max_moves=1, seed=_SEED),
    PuzzleSuite("puzzles-deep", SafestPuzzle(), {"level": "deep"}, max_moves=1, seed=_SEED),
    PuzzleSuite("puzzles-odds", OddsPuzzle(), {"level": "deep"}, max_moves=1, seed=_SEED),
)
