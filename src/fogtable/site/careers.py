"""How a player's page names boards, causes and mistakes, and what its plot draws."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import orjson

from fogtable.core.english import count, listed
from fogtable.core.game import Json
from fogtable.core.intervals import wilson
from fogtable.core.lessons import COMMON_CAUSES, Cause, Lessons
from fogtable.core.registry import find_game, kinds
from fogtable.site import captions
from fogtable.store.careers import Results, Terms

RESULTS = {
    "win": "Won",
    "luck": "Bad luck",
    "risk": "Risks taken",
    "other": "Other causes",
    "waiting": "Not reviewed yet",
    "blunder": "Blunders",
}
"""By blame, from the foot of a column to its top."""

_BLAMES = {"blunder": "Blunder", "risk": "Risk", "luck": "Bad luck"}
_WORST_FIRST = ("blunder", "risk", "luck", "other", "waiting", "win")
_COLUMNS = 25
_SCALES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)


def board_names(boards: Mapping[str, Terms]) -> dict[str, str]:
    """Boards that would read alike are told apart by the options in which they differ."""
    names = {board: _board_name(terms) for board, terms in boards.items()}
    told = {}
    for board, (_, config, *_) in boards.items():
        twins = [boards[other].config for other in names if names[other] == names[board]]
        differences = (
            f"{option}: {value if isinstance(value, str) else orjson.dumps(value).decode()}"
            for option, value in config.items()
            if any(twin.get(option) != value for twin in twins)
        )
        told[board] = " · ".join([names[board], *differences])
    return told


def _board_name(terms: Terms) -> str:
    game = {"kind": terms.kind, "config": terms.config, "seats": [], "free_seats": terms.size}
    name = f"{captions.title(game)} · {captions.caption(game)}"
    if terms.bots:
        visitors = terms.size - 1 - len(terms.bots)
        others = [captions.opponents([bot] * n) for bot, n in Counter(terms.bots).items()]
        name += f", against {listed(others + [count(visitors, 'visitor')] * bool(visitors))}"
    return name + " · chosen seed" * terms.seeded


def loss_in_words(game: Json, name: str | None) -> str:
    """What a list adds to a game's ending, if that does not say it all."""
    if name is None:
        return "Not reviewed yet"
    if name in ("lost", "no_winner", game["outcome"]["reason"]) and name in COMMON_CAUSES:
        return ""
    label, blame = _cause(game["kind"], name)
    return f"{_BLAMES[blame]}: {label[:1].lower()}{label[1:]}" if blame in _BLAMES else label


def _cause(kind: str, name: str) -> Cause:
    """A stored name may be of a plug-in that has since been removed."""
    return _lessons(kind).causes.get(name) or COMMON_CAUSES.get(name) or Cause(_in_words(name))


def mistake(kind: str, name: str) -> str:
    return _lessons(kind).mistakes.get(name) or _in_words(name)


def _lessons(kind: str) -> Lessons:
    return find_game(kind).lessons if kind in kinds() else Lessons()


def _in_words(name: str) -> str:
    return name.replace("_", " ").capitalize()


class Stretch(NamedTuple):
    """Games that came one after another, numbered from 1."""

    first: int
    last: int
    wins: int
    blunders: int
    graded: int

    @property
    def games(self) -> int:
        return self.last - self.first + 1

    @property
    def blunder_rate(self) -> float | None:
        return self.blunders / self.graded if self.graded else None


class Column(NamedTuple):
    stretch: Stretch
    parts: list[tuple[str, int, int]]
    """Each blame, with its number of games and the number that lie under them."""


class Ending(NamedTuple):
    label: str
    games: int
    latest: str
    """The public id of the last game that ended so."""


class Plot(NamedTuple):
    games: int
    columns: list[Column]
    trend: str
    endings: dict[str, list[Ending]]
    """By blame. Wins are here only if they show no skill."""


def plot(kind: str, results: Results) -> Plot | None:
    if not (games := len(results.wins)):
        return None
    ends = list(zip(results.wins, results.causes, strict=True))
    latest, blames = dict(zip(ends, results.public_ids, strict=True)), {}
    endings: dict[str, list[Ending]] = {blame: [] for blame in _WORST_FIRST}
    for (won, name), number in Counter(ends).most_common():
        label, blame = (
            _cause(kind, name) if name else ("Lost, for a cause not yet known", "waiting")
        )
        blames[won, name] = "win" if won else blame
        if not won or blame == "win":
            endings[blame].append(Ending(label, number, latest[won, name]))
    colours, width = list(map(blames.__getitem__, ends)), min(games, _COLUMNS)
    columns = [
        Column(_stretch(results, start, end), _stack(colours[start:end]))
        for start, end in pairwise(games * column // width for column in range(width + 1))
    ]
    return Plot(games, columns, _trend(results), {key: of for key, of in endings.items() if of})


def scale(plots: Sequence[Plot | None]) -> float:
    """The blunder rate at the top of plots that stand side by side, or 0 if none has a rate."""
    rates = [column.stretch.blunder_rate for each in plots if each for column in each.columns]
    if (highest := max((rate for rate in rates if rate is not None), default=None)) is None:
        return 0
    return next((top for top in _SCALES if highest <= top), highest)


def _stretch(results: Results, start: int, end: int) -> Stretch:
    totals = (sum(each[start:end]) for each in (results.wins, results.blunders, results.graded))
    return Stretch(start + 1, end, *totals)


def _stack(blames: list[str]) -> list[tuple[str, int, int]]:
    parts, under = [], 0
    for blame in RESULTS:
        if games := blames.count(blame):
            parts.append((blame, games, under))
            under += games
    return parts


def _trend(results: Results) -> str:
    games = len(results.wins)
    if games < 4:
        return "It is too early to tell a trend."
    early, late = _stretch(results, 0, games // 2), _stretch(results, games // 2, games)
    before, after = wilson(early.wins, early.games), wilson(late.wins, late.games)
    verdict = "which shows no clear change"
    if after[0] > before[1] or after[1] < before[0]:
        verdict = f"a {'rise' if after > before else 'fall'} that chance would hardly explain"
    text = (
        f"Won {early.wins} of the earlier {early.games} games and {late.wins} of the later "
        f"{late.games}, {verdict}."
    )
    if early.graded and late.graded:
        was, now = captions.percent(early.blunder_rate), captions.percent(late.blunder_rate)
        change = f"stayed at {now}" if was == now else f"went from {was} to {now}"
        text += f" The blunder rate {change}."
    return text
