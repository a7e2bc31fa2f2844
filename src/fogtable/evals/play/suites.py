"""The suites. One that has been released never changes: a change gets a new name."""

from typing import NamedTuple

from fogtable.core.chance import Chance
from fogtable.core.errors import malformed
from fogtable.core.game import AnyGame, Json
from fogtable.core.match import Match, new_match
from fogtable.core.registry import find_game
from fogtable.core.validation import quote


class Suite(NamedTuple):
    name: str
    kind: str
    config: Json
    max_moves: int
    """The default cap on the agent's moves in one game."""
    baseline: str
    """The strongest bot, which plays the same deals."""
    opening: Json | None = None
    """A move that is made for the agent."""
    opponents: tuple[str, ...] = ()

    @property
    def game(self) -> AnyGame:
        return find_game(self.kind)

    @property
    def is_minesweeper(self) -> bool:
        return self.kind == "minesweeper"

    def seat(self, index: int) -> int:
        return index % (len(self.opponents) + 1) + 1

    def deal(self, seed: str, index: int) -> Match:
        """Game `index` of a run, which depends on nothing else."""
        match = new_match(self.kind, self.config, Chance(seed, f"deal/{index}").seed())
        if self.opening:
            match.act(self.opening)
        return match


def _minesweeper(name: str, preset: str, max_moves: int, start: int | None) -> Suite:
    # Moving flags about would find the mines at no risk, so the flag win is off.
    config = {"preset": preset, "first_click": "opening" if start else "safe", "flag_win": False}
    opening = {"type": "open", "x": start, "y": start} if start else None
    return Suite(name, "minesweeper", config, max_moves, "solver", opening)


SUITES = {
    suite.name: suite
    for suite in (
        _minesweeper("beginner", "beginner", 162, start=2),
        _minesweeper("intermediate", "intermediate", 512, start=2),
        _minesweeper("expert", "expert", 960, start=3),
        _minesweeper("expert-classic", "expert", 960, start=None),
        Suite("spy-alley", "spy_alley", {"players": 4}, 1000, "detective", None, ("bluffer",) * 3),
    )
}


def find_suite(name: str) -> Suite:
    suite = SUITES.get("-".join(name.lower().replace("_", " ").split()))
    if suite is None:
        raise malformed(f"The suite must be one of {', '.join(SUITES)}, not {quote(name)}.")
    return suite
