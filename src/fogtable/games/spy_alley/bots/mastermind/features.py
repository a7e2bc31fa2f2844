"""What the networks are shown. Numba compiles this file for training.

`evidence` is a scorecard, for the hunches. `situation` is the table as a whole, for the wants.
`travel` is an option that moves the pawn, and `dealing` one that leaves it where it is.

The weights depend on every number here, and on their order.
"""

from math import log

from fogtable.games.spy_alley.bots.mastermind.choices import (
    ACCUSE,
    AT_FORK,
    BECOME,
    BUY,
    BUYING,
    CARD,
    CHOOSING_IDENTITY,
    CONFISCATE,
    CONFISCATING,
    ELIMINATING,
    MOVE,
    ROLL,
    Option,
    Question,
)
from fogtable.games.spy_alley.bots.mastermind.facts import (
    ALLEY_START,
    CONFISCATION,
    FACES,
    NATIONS,
    NOWHERE,
    WILD,
    best_gain,
    embassy,
    ends,
    lacking,
    nearness,
    pinpoint,
    price,
    progress,
    resting_place,
    steps_to,
)
from fogtable.games.spy_alley.bots.mastermind.measures import (
    Scorecards,
    affordable,
    bargain,
    chance_to_reach,
    completion,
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
    threat,
)
from fogtable.games.spy_alley.bots.mastermind.scorecards import Scorecard
from fogtable.games.spy_alley.rules.board import ELIMINATOR, ENTRANCE, TOLL

Features = tuple[float, ...]


def _squashed(count: float, half: float = 2.0) -> float:
    """Between -1 and 1, and a half at `half`."""
    return count / (abs(count) + half)


def _standing(me: Scorecard, nation: int) -> Features:
    """One of the player's own sets, and what the table makes of it."""
    items, short = me.items[nation], lacking(me.items[nation], me.wild_cards)
    return (
        completion(me, nation),
        short == 0,
        short == 1,
        items & 1,
        items >> 1 & 1,
        items >> 2 & 1,
        items >> 3,
        steps_to(ENTRANCE - 1, embassy(nation)) > 0,
        nation / 5,
        nearness(nation, hand(me, 0), me.location),
        me.hunch[nation],
        me.face_value[nation],
        me.bought[nation] / 3,
        _squashed(lead(me.bought, nation)),
        me.passed_up[nation] > 0,
        _squashed(me.bought_before[nation]),
        me.named[nation],
        me.wrongly_called[nation],
        me.ruled_out[nation],
        me.unmasked[nation],
    )


def _loot(me: Scorecard, spy: Scorecard, nation: int) -> float:
    """How full a set would be after a takeover."""
    return progress(me.items[nation] | spy.items[nation], me.wild_cards + spy.wild_cards)


def evidence(spy: Scorecard) -> Features:
    """All that is public about who a player is."""
    return (
        (_squashed(spy.takeovers, 1.0), _squashed(spy.wild_cards))
        + (_clues(spy, 0) + _clues(spy, 1) + _clues(spy, 2))
        + (_clues(spy, 3) + _clues(spy, 4) + _clues(spy, 5))
    )


def _clues(spy: Scorecard, nation: int) -> Features:
    items = spy.items[nation]
    return (
        items & 1,
        items >> 1 & 1,
        items >> 2 & 1,
        items >> 3,
        is_full(spy, nation),
        spy.bought[nation] / 3,
        max(lead(spy.bought, nation), 0) / 2,
        _squashed(spy.passed_up[nation], 4.0),
        spy.passed_up[nation] > 0,
        _squashed(spy.headed_for[nation], 1.0),
        _squashed(spy.turned_away[nation], 1.0),
        _squashed(spy.bought_before[nation]),
        _squashed(spy.passed_up_before[nation]),
        spy.named[nation],
        spy.wrongly_called[nation],
        spy.ruled_out[nation],
        spy.unmasked[nation],
        spy.victim_could_be[nation],
        _squashed(spy.victim_bought[nation]),
        _squashed(spy.victim_passed_up[nation]),
    )


_NO_RIVAL = (0.0,) * 22


def situation(table: Scorecards, me: Scorecard, question: Question) -> Features:
    """The player, their three best sets, and three opponents."""
    after, between, before = rivals(table, me)
    decoy = fullest_decoy(me, NOWHERE)
    return (
        _occasion(table, me, question.phase)
        + pinpoint(me.location)
        + _purse(me)
        + _standing(me, me.identity)
        + _standing(me, decoy)
        + _standing(me, fullest_decoy(me, decoy))
        + _rival(me, after)
        + _rival(me, between)
        + _rival(me, before)
    )


def rivals(table: Scorecards, me: Scorecard) -> tuple[Scorecard, Scorecard, Scorecard]:
    """The next player, the most dangerous in between, and the last. The player fills any gap."""
    after, between, before = neighbour(table, me, 1), me, neighbour(table, me, -1)
    for spy in table:
        is_between = is_opponent(me, spy) and spy.seat != after.seat and spy.seat != before.seat
        if is_between and (between.seat == me.seat or danger(spy)[0] > danger(between)[0]):
            between = spy
    return after, between, me if before.seat == after.seat else before


def _occasion(table: Scorecards, me: Scorecard, phase: int) -> Features:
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
        _squashed(me.money, 40.0),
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
        _squashed(me.card_count, 3.0),
        _squashed(me.wild_cards),
        _squashed(me.takeovers, 1.0),
        _squashed(bait),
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
        _squashed(spy.money, 40.0),
        _squashed(spy.card_count, 3.0),
        _squashed(spy.wild_cards),
        _squashed(spy.takeovers, 1.0),
        _squashed(full_sets),
        spy.odds[likeliest(spy.odds)],
        spy.hunch[me.identity],
        _loot(me, spy, me.identity),
        spy.style[0],
        spy.style[1],
        spy.style[2],
        spy.style[3],
    )


_NO_FINDS = (0.0,) * 11


def is_travel(option: Option) -> bool:
    return option.kind == ROLL or option.kind == CARD or option.kind == MOVE


def travel(table: Scorecards, me: Scorecard, option: Option) -> Features:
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


def _finds(table: Scorecards, me: Scorecard, cards: int, location: int) -> Features:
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


_NO_STANDING = (0.0,) * 20
_NO_SUSPECT = (0.0,) * 22


def dealing(table: Scorecards, me: Scorecard, option: Option) -> Features:
    """A purchase, a confiscation, an accusation, an identity or a pass."""
    kind, type_, nation = option.kind, option.number, option.nation
    is_item, is_own = kind in (BUY, CONFISCATE), nation == me.identity
    gain, cost = 0.0, price(me.location, type_) * is_item
    if is_item:
        items = me.items[nation] | (type_ != WILD) << type_
        gain = progress(items, me.wild_cards + (type_ == WILD)) - completion(me, nation)
    return (
        (
            kind == BUY,
            kind == CONFISCATE,
            kind == ACCUSE,
            kind == BECOME,
            is_own and (is_item or kind == BECOME),
            3 * gain,
            3 * gain * is_own,
            is_item and type_ == 0,
            is_item and type_ == 1,
            is_item and type_ == 2,
            is_item and type_ == WILD,
            cost / max(me.money, 1),
        )
        + (_standing(me, nation) if is_item or kind == BECOME else _NO_STANDING)
        + (_suspect(table, me, option) if kind in (ACCUSE, CONFISCATE) else _NO_SUSPECT)
    )


def _suspect(table: Scorecards, me: Scorecard, option: Option) -> Features:
    spy, nation = table[option.seat], option.nation
    odds, short = spy.odds[nation], lacking(spy.items[nation], spy.wild_cards)
    return danger(spy) + (
        2 * odds,
        log((odds + 0.003) / (1.003 - odds)) / 3,
        completion(spy, nation),
        short == 0,
        odds * (short == 0),
        threat(spy, nation),
        odds * threat(spy, nation),
        _squashed(lead(spy.bought, nation)),
        spy.wrongly_called[nation],
        spy.unmasked[nation],
        spy.seat == neighbour(table, me, 1).seat,
        spy.seat == neighbour(table, me, -1).seat,
        _squashed(spy.takeovers, 1.0),
        _squashed(spy.card_count, 3.0),
        spy.style[0],
        openness(table, me, spy),
        _loot(me, spy, me.identity),
        _loot(me, spy, nation),
    )
