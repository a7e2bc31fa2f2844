"""games.csv, for spreadsheets."""

import csv
from typing import IO

from fogtable.evals.runs.result import Result
from fogtable.evals.runs.settings import Price

_COLUMNS = (
    *("index", "seat", "won", "ending", "lost_by", "stopped_by", "luck_free", "cleared"),
    *("blunders", "graded", "moves", "illegal_moves", "input_tokens", "output_tokens"),
    *("baseline_won", "baseline_luck_free", "last_illegal_reply", "last_illegal_error"),
    *("abandoned", "reckless", "excess_risk", "swaps", "level", "reward", "blind_reward"),
    *("calls", "cut_off"),
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


class Table:
    def __init__(self, file: IO[str], price: Price | None) -> None:
        self._rows, self._price = csv.writer(file), price
        self._rows.writerow([*_COLUMNS, "cost"])

    def add(self, result: Result) -> None:
        cost = self._price.of(result.input_tokens, result.output_tokens) if self._price else None
        self._rows.writerow([*(_cell(getattr(result, name)) for name in _COLUMNS), cost])


def _cell(value: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless a quote comes first."""
    if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{value}"
    return int(value) if isinstance(value, bool) else value
