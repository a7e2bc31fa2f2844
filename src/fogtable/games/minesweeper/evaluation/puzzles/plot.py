"""What an agent said the odds were, against what they were."""

from collections import Counter
from collections.abc import Iterator

from fogtable.core.evaluation import Figures

CSS = """
.odds circle { opacity: 0.55; }
.odds .exact { stroke: var(--plain); stroke-dasharray: 4 4; }
"""
_BINS = 40
_LEFT, _TOP, _SIDE = 84, 14, 340


class SaidAgainstTrue:
    """A scatter plot. Near points share a dot, so that it stays small however long the run."""

    def __init__(self) -> None:
        self._dots: Counter[tuple[int, int]] = Counter()
        self._error = 0.0

    def add(self, index: int, figures: Figures) -> None:
        if details := figures.details:
            for true, said in zip(details["true"], details["said"], strict=True):
                self._dots[round(true * _BINS), round(said * _BINS)] += 1
                self._error += abs(said - true)

    def html(self) -> str:
        if not (cells := self._dots.total()):
            return ""
        return (
            '<div class="cards"><section><h3>What it said against the truth</h3>'
            '<svg class="odds" viewBox="0 0 480 404" role="img" aria-label="A scatter plot">'
            f'{"".join(_axes())}<g class="accent">{"".join(self._circles())}</g></svg>'
            f"<small>{cells:,} cells, {100 * self._error / cells:.1f} points off on average. Exact "
            "answers lie on the dashed line. A larger dot is more cells.</small></section></div>"
        )

    def _circles(self) -> Iterator[str]:
        most = max(9, *self._dots.values())
        for (true, said), cells in sorted(self._dots.items()):
            x, y = _at(true / _BINS, said / _BINS)
            yield f'<circle cx="{x:g}" cy="{y:g}" r="{max(1.5, 10 * (cells / most) ** 0.5):.1f}"/>'


def _axes() -> Iterator[str]:
    (left, bottom), (right, top), (centre, middle) = _at(0, 0), _at(1, 1), _at(0.5, 0.5)
    for share in (0, 0.25, 0.5, 0.75, 1):
        x, y = _at(share, share)
        yield f'<path class="grid" d="M{left} {y:g}H{right}M{x:g} {top}V{bottom}"/>'
        yield f'<text class="axis end" x="{left - 12}" y="{y + 4:g}">{share:.0%}</text>'
        yield f'<text class="axis middle" x="{x:g}" y="{bottom + 22}">{share:.0%}</text>'
    yield f'<path class="exact" d="M{left} {bottom}L{right} {top}"/>'
    yield f'<text class="middle" x="{centre:g}" y="{bottom + 39}">Exact chance of a mine</text>'
    upright = f"translate(28 {middle:g}) rotate(-90)"
    yield f'<text class="middle" transform="{upright}">What it said</text>'


def _at(true: float, said: float) -> tuple[float, float]:
    return _LEFT + _SIDE * true, _TOP + _SIDE * (1 - said)
