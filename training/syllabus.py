"""The courses that make the weights, and those that try to beat them."""

from training.course import Course, Pace
from training.games import Terms
from training.league import LINEUPS


def _shares(*percents: int) -> dict[str, float]:
    """For reader, v-bluffer, v-detective, script, self, mixed and perhaps v-collector."""
    return {name: percent / 100 for name, percent in zip(LINEUPS, percents, strict=False)}


_GUARDING = {"vigilance": 4.0, "open_stake": 6.0}

FIT = (
    # The basics. A heavy fine for leaks keeps it from learning play that a reader sees through.
    Course(
        500,
        _shares(42, 38, 8, 5, 2, 5),
        Terms(peeks=True, whims=0.5, fickle=True),
        bot=Pace((2e-3, 1.5e-3), (0.01, 0.005), discretion=0.2, vigilance=1.5),
        rival=Pace((2e-3, 1.5e-3), (0.01, 0.003)),
    ),
    Course(
        1300,
        _shares(42, 38, 8, 5, 2, 5),
        Terms(peeks=True, whims=0.5, fickle=True),
        bot=Pace((1.2e-3, 3e-4), (0.005, 0.003), discretion=0.2, vigilance=1.5),
        rival=Pace((1.5e-3, 1e-3), (0.003, 0.002)),
    ),
    # The fine gives way to the real cost of being read.
    Course(
        1000,
        _shares(55, 30, 5, 4, 2, 4),
        Terms(peeks=True, whims=0.2, fickle=True),
        bot=Pace((1e-3, 5e-4), (0.006, 0.004), discretion=0.25, **_GUARDING),
        rival=Pace((1.5e-3, 1.5e-3), (0.002, 0.002)),
    ),
    Course(
        900,
        _shares(55, 30, 5, 4, 2, 4),
        Terms(peeks=True, whims=0.2, fickle=True),
        bot=Pace((5e-4, 3e-4), (0.004, 0.003), discretion=0.06, **_GUARDING),
        rival=Pace((1.5e-3, 1.5e-3), (0.002, 0.002)),
    ),
    Course(
        1000,
        _shares(55, 30, 5, 4, 2, 4),
        Terms(peeks=True, whims=0.2, fickle=True),
        bot=Pace((5e-4, 3e-4), (0.003, 0.003), discretion=0.02, hunch_rate=0.05, **_GUARDING),
        rival=Pace((1.5e-3, 1.5e-3), (0.003, 0.003)),
        averaged=300,
    ),
    # The true `detective`, whose baskets differ from the fickle one's.
    Course(
        450,
        _shares(45, 22, 24, 4, 1, 4),
        Terms(peeks=True, whims=0.2),
        bot=Pace((4e-4, 3e-4), (0.003, 0.003), discretion=0.02, hunch_rate=0.5, **_GUARDING),
        rival=Pace((1.5e-3, 1.5e-3), (0.003, 0.003)),
        averaged=300,
    ),
    # Whole tables of plain shoppers, who in mixed company are as often liars.
    Course(
        300,
        _shares(42, 20, 12, 4, 1, 4, 17),
        Terms(peeks=True, whims=0.2),
        bot=Pace((4e-4, 3e-4), (0.003, 0.003), discretion=0.02, hunch_rate=0.5, **_GUARDING),
        rival=Pace((1.5e-3, 1.5e-3), (0.003, 0.003)),
        averaged=200,
    ),
    # A slow bot against a quick rival, so that the two stop going in circles.
    Course(
        850,
        _shares(54, 22, 9, 4, 1, 4, 6),
        Terms(peeks=True, whims=0.1),
        bot=Pace((1e-4, 2e-5), (0.003, 0.002), discretion=0.02, hunch_rate=0.1, **_GUARDING),
        rival=Pace((2e-3, 1.5e-3), (0.002, 0.001)),
        averaged=400,
    ),
)
FRESH_RIVALS = 2
"""In so many first courses, the rival starts as a copy of the bot, which has more to learn from."""

_FAIR = Terms(peeks=False, whims=0.0)
EXPLOIT = Course(400, {"reader": 1.0}, _FAIR, rival=Pace((2e-3, 1e-4), (0.002, 0.0002)))
TRIAL = Course(53, {"reader": 1.0}, _FAIR)
EXPLOIT_SEED, TRIAL_SEED = 100, 200
