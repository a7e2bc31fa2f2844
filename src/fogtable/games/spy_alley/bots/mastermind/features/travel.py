"""An option that moves the pawn."""

from fogtable.games.spy_alley.bots.mastermind.choices import (
    CARD,
    MOVE,
    ROLL,
    Option,
)
from fogtable.games.spy_alley.bots.mastermind.facts import (
    ALLEY_START,
    CONFISCATION,
    FACES,
    NATIONS,
    NOWHERE,
    best_gain,
    embassy,
    ends,
    nearness,
    pinpoint,
    resting_place,
    steps_to,
)
from fogtable.games.spy_alley.bots.mastermind.features.common import Features
from fogtable.games.spy_alley.bots.mastermind.measures import (
    Table,
    affordable,
    bargain,
    danger,
    false_nearness,
    fullest_decoy,
    hand,
    holds,
    hunt,
    is_full,
    is_opponent,
)
from fogtable.games.spy_alley.bots.mastermind.scorecards import Scorecard
from fogtable.games.spy_alley.rules.board import ELIMINATOR, TOLL

_NO_FINDS = (0.0,) * 11


def is_travel(option: Option) -> bool:
    return option.kind == ROLL or option.kind == CARD or option.kind == MOVE


def travel(table: Table, me: Scorecard, option: Option) -> Features:
    """A roll, a card or a branch."""
    cards = hand(me, option.number)
    if option.kind == ROLL:
        home = false_home = gain = 0.0
        for steps in range(1, FACES + 1):
            first, second = ends(me.location, steps, int(me.money >= TOLL))
            last = first if second == NOWHERE else second
            home += max(nearness(me.identity, cards, first), nearness(me.identity, cards, last))
            false_home += max(false_nearness(me, cards, first), false_nearness(me, cards, last))
            gain += bargain(me, me.identity, first)
        prospects = _prospects(me, home / FACES, false_home / FACES, gain / FACES)
        return (True, False, 0.0) + prospects + pinpoint(NOWHERE) + _NO_FINDS
    location = option.location
    prospects = _prospects(
        me,
        nearness(me.identity, cards, location),
        false_nearness(me, cards, location),
        bargain(me, me.identity, location),
    )
    is_spare = holds(cards, option.number)
    return (
        (False, is_spare, option.number / FACES)
        + prospects
        + pinpoint(location)
        + _finds(table, me, cards, location)
    )


def _prospects(me: Scorecard, home: float, false_home: float, gain: float) -> Features:
    return home, 2 * home * is_full(me, me.identity), 2 * false_home, 3 * gain


def _finds(table: Table, me: Scorecard, cards: int, location: int) -> Features:
    """What a space holds for this player, and what their cards reach from it."""
    start, is_in_alley = resting_place(location), location >= ALLEY_START
    prey, hunters = hunt(table, me)
    gains = believed = onward = 0.0
    for nation in range(NATIONS):
        gain = bargain(me, nation, location)
        gains, believed = max(gains, gain), believed + gain * me.hunch[nation]
    for card in range(1, FACES + 1):
        if holds(cards, card):
            onward = max(onward, bargain(me, me.identity, ends(start, card, 1)[0]))
    taken = harm = 0.0
    for spy in table:
        if location == CONFISCATION and is_opponent(me, spy):
            offered = spy.items[me.identity] & affordable(me, location)
            taken = max(taken, best_gain(me.items[me.identity], me.wild_cards, offered))
            harm = max(harm, danger(spy)[1])
    to_home, to_eliminator = steps_to(start, embassy(me.identity)), steps_to(start, ELIMINATOR)
    return (
        3 * gains,
        3 * believed,
        3 * bargain(me, fullest_decoy(me, NOWHERE), location),
        3 * onward,
        3 * taken,
        harm,
        2 * prey * (location == ELIMINATOR),
        is_in_alley,
        hunters * is_in_alley,
        holds(cards, to_eliminator),
        holds(cards, to_home) and is_full(me, me.identity),
    )
