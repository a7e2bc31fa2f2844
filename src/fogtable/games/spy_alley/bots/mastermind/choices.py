"""What the bot chooses among. Numba compiles this file for training.

It fills a basket one item at a time, and picks a card together with the branch to take.
"""

from typing import NamedTuple

from fogtable.games.spy_alley.bots.mastermind.facts import (
    ALLEY_START,
    CONFISCATION,
    FACES,
    NATIONS,
    NOWHERE,
    TYPES,
    WILD,
    embassy,
    ends,
    price,
    steps_to,
    stock,
)
from fogtable.games.spy_alley.bots.mastermind.measures import (
    Scorecards,
    affordable,
    could_be,
    hand,
    holds,
    identities_left,
    is_full,
    is_opponent,
    likeliest,
    threat,
)
from fogtable.games.spy_alley.bots.mastermind.scorecards import Scorecard
from fogtable.games.spy_alley.rules.board import BORDER, TOLL

START_OF_TURN, AT_FORK, BUYING, CONFISCATING, ELIMINATING, CHOOSING_IDENTITY = range(6)
ROLL, CARD, MOVE, BUY, CONFISCATE, ACCUSE, BECOME, PASS = range(8)
_LEAST_ODDS = 0.35
"""Below these it risks an accusation only to stop a win."""


class Question(NamedTuple):
    phase: int
    about: int
    """The fork's space on the ring, the seat to guess at, or the identity on offer."""


class Option(NamedTuple):
    kind: int
    number: int
    """The move card, or the item's type."""
    seat: int
    nation: int
    location: int


def option_of(
    kind: int, number: int = 0, seat: int = 0, nation: int = 0, location: int = 0
) -> Option:
    """Numba takes keywords and defaults for a function, but not for a named tuple."""
    return Option(kind, number, seat, nation, location)


def options(table: Scorecards, me: Scorecard, question: Question) -> list[Option]:
    """A win that is at hand is the only option."""
    phase, about = question
    if phase == START_OF_TURN:
        return _turns(table, me)
    if phase == AT_FORK:
        alley = about - BORDER + ALLEY_START
        if alley == embassy(me.identity) and is_full(me, me.identity):
            return [option_of(MOVE, location=alley)]
        return [option_of(MOVE, location=about), option_of(MOVE, location=alley)]
    if phase == BUYING:
        return _purchases(me)
    if phase == CONFISCATING:
        return _confiscations(table, me)
    if phase == ELIMINATING:
        return [
            option_of(ACCUSE, seat=about, nation=nation)
            for nation in range(NATIONS)
            if could_be(me, table[about], nation)
        ]
    return [option_of(BECOME, nation=me.identity), option_of(BECOME, nation=about)]


def winning_card(me: Scorecard) -> int:
    card = steps_to(me.location, embassy(me.identity))
    return card if is_full(me, me.identity) and holds(hand(me, 0), card) else 0


def _turns(table: Scorecards, me: Scorecard) -> list[Option]:
    if winning_card(me):
        return [option_of(CARD, winning_card(me), location=embassy(me.identity))]
    found = [option_of(ROLL)]
    for card in range(1, FACES + 1):
        if me.cards[card - 1]:
            for end in ends(me.location, card, int(me.money >= TOLL)):
                if end != NOWHERE:
                    found.append(option_of(CARD, card, location=end))
    for spy in table:
        if not is_opponent(me, spy):
            continue
        best = likeliest(spy.odds)
        if identities_left(me, spy) == 1:
            return [option_of(ACCUSE, seat=spy.seat, nation=best)]
        for nation in range(NATIONS):
            is_likely = nation == best and spy.odds[nation] >= _LEAST_ODDS
            if is_likely or (threat(spy, nation) and could_be(me, spy, nation)):
                found.append(option_of(ACCUSE, seat=spy.seat, nation=nation))
    return found


def _purchases(me: Scorecard) -> list[Option]:
    found, within_means = [option_of(PASS)], affordable(me, me.location)
    for nation in range(NATIONS):
        offered = stock(me.location, nation) & within_means & ~me.items[nation]
        for type_ in range(TYPES):
            if offered >> type_ & 1:
                found.append(option_of(BUY, type_, nation=nation))
    return found


def _confiscations(table: Scorecards, me: Scorecard) -> list[Option]:
    found, within_means = [option_of(PASS)], affordable(me, CONFISCATION)
    for spy in table:
        if not is_opponent(me, spy):
            continue
        for nation in range(NATIONS):
            offered = spy.items[nation] & within_means & ~me.items[nation]
            for type_ in range(TYPES):
                if offered >> type_ & 1:
                    found.append(option_of(CONFISCATE, type_, spy.seat, nation))
        if spy.wild_cards and me.money >= price(CONFISCATION, WILD):
            found.append(option_of(CONFISCATE, WILD, spy.seat, me.identity))
    return found


def add_to_basket(me: Scorecard, option: Option) -> None:
    me.money -= price(me.location, option.number)
    me.items[option.nation] |= 1 << option.number
    me.bought[option.nation] += 1
