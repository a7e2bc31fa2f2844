"""How a score, a gap and a price are written."""

from collections.abc import Sequence

from fogtable.core.evaluation import Measure

_MOST_PLACES = 7
"""Of a percentage. Anything finer is the noise of floating point."""


def show(measure: Measure, value: float) -> str:
    return percent(value) if measure.combine == "share" else f"{value:,.2f}"


def span(measure: Measure, interval: Sequence[float]) -> str:
    return f"{' to '.join(show(measure, end) for end in interval)} {measure.unit}".strip()


def show_gap(measure: Measure, difference: float) -> str:
    return _points(difference, 1, "+") if measure.combine == "share" else f"{difference:+,.2f}"


def gap_span(measure: Measure, interval: Sequence[float]) -> str:
    return " to ".join(show_gap(measure, end) for end in interval)


def gap_unit(measure: Measure) -> str:
    return {"share": "points", "mean": measure.unit}.get(measure.combine) or "a game"


def dollars(amount: float) -> str:
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def percent(share: float) -> str:
    return f"{_points(share, 2 if 0 < round(share, _MOST_PLACES + 2) < 0.01 else 1)}%"


def _points(share: float, places: int, sign: str = "") -> str:
    """With more places where it would read as 0 or 100, and is neither."""
    points = round(100 * share, _MOST_PLACES) or 0
    while abs(rounded := round(points, places)) in (0, 100) and rounded != points:
        places += 1
    return f"{points:{sign}.{places}f}"
