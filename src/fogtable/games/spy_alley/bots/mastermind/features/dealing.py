"""An option that leaves the pawn where it is."""

from math import log

from fogtable.games.spy_alley.bots.mastermind.choices import (
    ACCUSE,
    BECOME,
    BUY,
    CONFISCATE,
    Option,
)
from fogtable.games.spy_alley.bots.mastermind.facts import (
    WILD,
    lacking,
    price,
    progress,
)
from fogtable.games.spy_alley.bots.mastermind.features.common import (
    Features,
    loot,
    squashed,
    standing,
)
from fogtable.games.spy_alley.bots.mastermind.measures import (
    Table,
    completion,
    danger,
    lead,
    neighbour,
    openness,
    threat,
)
from fogtable.games.spy_alley.bots.mastermind.scorecards import Scorecard

_NO_STANDING = (0.0,) * 20
_NO_SUSPECT = (0.0,) * 22


def dealing(table: Table, me: Scorecard, option: Option) -> Features:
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
        + (standing(me, nation) if is_item or kind == BECOME else _NO_STANDING)
        + (_suspect(table, me, option) if kind in (ACCUSE, CONFISCATE) else _NO_SUSPECT)
    )


def _suspect(table: Table, me: Scorecard, option: Option) -> Features:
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
        squashed(lead(spy.bought, nation)),
        spy.wrongly_called[nation],
        spy.unmasked[nation],
        spy.seat == neighbour(table, me, 1).seat,
        spy.seat == neighbour(table, me, -1).seat,
        squashed(spy.takeovers, 1.0),
        squashed(spy.card_count, 3.0),
        spy.style[0],
        openness(table, me, spy),
        loot(me, spy, me.identity),
        loot(me, spy, nation),
    )
