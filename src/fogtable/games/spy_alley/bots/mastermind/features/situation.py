"""The table as a whole, for the wants."""

from fogtable.games.spy_alley.bots.mastermind.choices import (
    AT_FORK,
    BUYING,
    CHOOSING_IDENTITY,
    CONFISCATING,
    ELIMINATING,
    Question,
)
from fogtable.games.spy_alley.bots.mastermind.facts import (
    ALLEY_START,
    NATIONS,
    NOWHERE,
    pinpoint,
)
from fogtable.games.spy_alley.bots.mastermind.features.common import (
    Features,
    loot,
    squashed,
    standing,
)
from fogtable.games.spy_alley.bots.mastermind.measures import (
    Table,
    chance_to_reach,
    danger,
    false_nearness,
    fullest_decoy,
    hand,
    holds,
    hunt,
    is_full,
    is_opponent,
    lead,
    likeliest,
    neighbour,
    openness,
)
from fogtable.games.spy_alley.bots.mastermind.scorecards import Scorecard
from fogtable.games.spy_alley.rules.board import ELIMINATOR, ENTRANCE

_NO_RIVAL = (0.0,) * 22


def situation(table: Table, me: Scorecard, question: Question) -> Features:
    """The player, their three best sets, and three opponents."""
    after, between, before = rivals(table, me)
    decoy = fullest_decoy(me, NOWHERE)
    return (
        _occasion(table, me, question.phase)
        + pinpoint(me.location)
        + _purse(me)
        + standing(me, me.identity)
        + standing(me, decoy)
        + standing(me, fullest_decoy(me, decoy))
        + _rival(me, after)
        + _rival(me, between)
        + _rival(me, before)
    )


def rivals(table: Table, me: Scorecard) -> tuple[Scorecard, Scorecard, Scorecard]:
    """The next player, the most dangerous in between, and the last. The player fills any gap."""
    after, between, before = neighbour(table, me, 1), me, neighbour(table, me, -1)
    for spy in table:
        is_between = is_opponent(me, spy) and spy.seat != after.seat and spy.seat != before.seat
        if is_between and (between.seat == me.seat or danger(spy)[0] > danger(between)[0]):
            between = spy
    return after, between, me if before.seat == after.seat else before


def _occasion(table: Table, me: Scorecard, phase: int) -> Features:
    """Those who are out count towards the table's style, since one player cannot fake it."""
    opponents, masterminds, bluffers, detectives, most = 0, 0.0, 0.0, 0.0, 0.0
    for spy in table:
        opponents += is_opponent(me, spy)
        if spy.seat != me.seat:
            masterminds += spy.style[0]
            bluffers += spy.style[1]
            detectives += spy.style[2]
            most = max(most, spy.style[0])
    others = len(table) - 1
    return (
        phase == AT_FORK,
        phase == BUYING,
        phase == CONFISCATING,
        phase == ELIMINATING,
        phase == CHOOSING_IDENTITY,
        opponents == 1,
        opponents == 2,
        max(opponents - 3, 0) / 2,
        (others - 3) / 2,
        masterminds / others,
        bluffers / others,
        detectives / others,
        most,
        openness(table, me, me),
    ) + hunt(table, me)


def _purse(me: Scorecard) -> Features:
    cards, bait = hand(me, 0), -4
    for nation in range(NATIONS):
        if nation != me.identity and not me.wrongly_called[nation]:
            bait = max(bait, lead(me.bought, nation))
    return (
        squashed(me.money, 40.0),
        me.money >= 5,
        me.money >= 15,
        me.money >= 30,
        me.money >= 50,
        holds(cards, 1),
        holds(cards, 2),
        holds(cards, 3),
        holds(cards, 4),
        holds(cards, 5),
        holds(cards, 6),
        squashed(me.card_count, 3.0),
        squashed(me.wild_cards),
        squashed(me.takeovers, 1.0),
        squashed(bait),
        bait >= 2,
        false_nearness(me, cards, me.location),
    )


def _rival(me: Scorecard, spy: Scorecard) -> Features:
    if spy.seat == me.seat:
        return _NO_RIVAL
    full_sets = 0
    for nation in range(NATIONS):
        full_sets += is_full(spy, nation)
    return danger(spy) + (
        1.0,
        spy.location >= ALLEY_START,
        spy.location > ELIMINATOR + 1,
        ENTRANCE < spy.location < ALLEY_START,
        spy.location / ENTRANCE if spy.location <= ENTRANCE else 0.0,
        chance_to_reach(spy, ELIMINATOR),
        squashed(spy.money, 40.0),
        squashed(spy.card_count, 3.0),
        squashed(spy.wild_cards),
        squashed(spy.takeovers, 1.0),
        squashed(full_sets),
        spy.odds[likeliest(spy.odds)],
        spy.hunch[me.identity],
        loot(me, spy, me.identity),
        spy.style[0],
        spy.style[1],
        spy.style[2],
        spy.style[3],
    )
