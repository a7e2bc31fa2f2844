"""A verdict for each move, against the exact odds when it was made."""

from fogtable.games.minesweeper.review.debrief import debrief
from fogtable.games.minesweeper.review.foreign import review_foreign
from fogtable.games.minesweeper.review.grader import review_match
from fogtable.games.minesweeper.review.grades import Grade, Review
from fogtable.games.minesweeper.review.text import review_text

__all__ = ["Grade", "Review", "debrief", "review_foreign", "review_match", "review_text"]
