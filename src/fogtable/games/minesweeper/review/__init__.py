"""A verdict for each move, against the exact odds when it was made."""

from fogtable.games.minesweeper.review.foreign import review_foreign
from fogtable.games.minesweeper.review.grader import review_match
from fogtable.games.minesweeper.review.report import Grade, Review, debrief, review_text

__all__ = ["Grade", "Review", "debrief", "review_foreign", "review_match", "review_text"]
