"""A limit on work that is counted, not timed, so that it gives one answer on every machine."""

POSITION_STEPS = 3_000_000


class OverBudget(Exception):
    """The exact answer would take more work than was allowed."""


class Budget:
    """Steps left to spend. A step is under a microsecond of work, and keeps under 100 bytes."""

    __slots__ = ("_whole", "left")

    def __init__(self, steps: int = POSITION_STEPS, within: "Budget | None" = None) -> None:
        self.left = steps
        self._whole = within

    def spend(self, steps: int) -> None:
        """Pays for work before it is done."""
        if steps > self.left:
            raise OverBudget
        if self._whole:
            self._whole.spend(steps)
        self.left -= steps


def product_steps(bits: int, other_bits: int) -> int:
    """What it costs to multiply two integers of these sizes, and to keep the result."""
    return 1 + (bits + other_bits >> 10) + (bits * other_bits >> 19)
