"""A view as plain numbers, which training keeps in arrays with the same fields."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from operator import sub

from fogtable.games.spy_alley.bots.mastermind.facts import NATIONS, SETS, TYPES
from fogtable.games.spy_alley.rules.board import NATIONALITIES, STEPS, Nationality
from fogtable.games.spy_alley.rules.memory import Dossier, Habits
from fogtable.games.spy_alley.views.view import Spy, View

STYLES = ("mastermind", "bluffer", "detective", "other")
UNKNOWN = -1


def _blank() -> list[float]:
    return [0.0] * NATIONS


@dataclass(slots=True)
class Scorecard:
    """One player. Seats count from 0, and a list has an entry for each nationality."""

    seat: int
    active: int
    location: int
    money: int
    wild_cards: int
    card_count: int
    items: list[int]

    # Habits since the player could last have changed identity, and before that.
    bought: list[int]
    passed_up: list[int]
    headed_for: list[int]
    turned_away: list[int]
    bought_before: list[int]
    passed_up_before: list[int]
    named: list[int]
    wrongly_called: list[int]
    ruled_out: list[int]

    # What the player may have become by a takeover: any that they unmasked, or their last victim.
    takeovers: int
    unmasked: list[int]
    victim_could_be: list[int]
    victim_bought: list[int]
    victim_passed_up: list[int]

    # Secrets, blank for an opponent.
    identity: int
    cards: list[int]
    """How many of each move card."""
    out_of_play: list[int]

    # What the bot makes of it all.
    hunch: list[float] = field(default_factory=_blank)
    """The identity that this scorecard suggests, if it may have been made to mislead."""
    face_value: list[float] = field(default_factory=_blank)
    """What it suggests at an open table, where the players shop by their identities."""
    style: list[float] = field(default_factory=lambda: [0.0] * len(STYLES))
    alone: list[float] = field(default_factory=_blank)
    """A blend of the two, less what the viewer knows to be false."""
    odds: list[float] = field(default_factory=_blank)
    """The same, given that no two players have one identity."""


def scorecards(view: View) -> list[Scorecard]:
    return [_scorecard(view, spy) for spy in view.players]


def _scorecard(view: View, spy: Spy) -> Scorecard:
    dossier = spy.dossier
    victims = [view.players[seat - 1].dossier for seat, _ in dossier.takeovers]
    could_be = [frozenset(NATIONALITIES) - victim.ruled_out for victim in victims]
    victim = _latest_habits(victims[-1]) if victims else Habits()
    latest, before = _latest_habits(dossier), _earlier_habits(dossier)
    return Scorecard(
        seat=spy.seat - 1,
        active=spy.active,
        location=spy.location,
        money=spy.money,
        wild_cards=spy.wild_cards,
        card_count=spy.move_card_count,
        items=[_bits(each[:TYPES], spy.equipment) for each in SETS],
        bought=list(latest.bought),
        passed_up=list(latest.passed_up),
        headed_for=list(latest.headed_for),
        turned_away=list(latest.turned_away),
        bought_before=list(before.bought),
        passed_up_before=list(before.passed_up),
        named=_flags(dossier.named),
        wrongly_called=_flags(dossier.wrongly_called),
        ruled_out=_flags(dossier.ruled_out),
        takeovers=len(victims),
        unmasked=_flags([nation for each in could_be if len(each) == 1 for nation in each]),
        victim_could_be=_flags(could_be[-1] if victims else ()),
        victim_bought=list(victim.bought),
        victim_passed_up=list(victim.passed_up),
        identity=NATIONALITIES.index(spy.identity) if spy.identity else UNKNOWN,
        cards=[(spy.move_cards or ()).count(card) for card in STEPS],
        out_of_play=_flags(view.out_of_play if spy.seat == view.seat else ()),
    )


def _earlier_habits(dossier: Dossier) -> Habits:
    return dossier.takeovers[-1].habits if dossier.takeovers else Habits()


def _latest_habits(dossier: Dossier) -> Habits:
    if not dossier.takeovers:
        return dossier.habits
    tallies = zip(dossier.habits, _earlier_habits(dossier), strict=True)
    return Habits(*[tuple(map(sub, now, then)) for now, then in tallies])


def _flags(nations: Container[Nationality]) -> list[int]:
    return [nation in nations for nation in NATIONALITIES]


def _bits(items: Sequence[str], held: Container[str]) -> int:
    return sum([1 << type_ for type_, item in enumerate(items) if item in held])
