"""Sparring partners: the older house bots, and shoppers with one trick each."""

import numpy as np

from fogtable.games.spy_alley.bots import detective, shopper
from fogtable.games.spy_alley.bots.mastermind import choices
from fogtable.games.spy_alley.bots.mastermind.choices import Option, Question, option_of, options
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
    lacking,
    price,
    resting_place,
    stock,
)
from fogtable.games.spy_alley.bots.mastermind.measures import (
    affordable,
    could_be,
    hand,
    hunt,
    is_full,
    is_opponent,
    lead,
    likeliest,
)
from fogtable.games.spy_alley.rules.board import ELIMINATOR, ENTRANCE, SPACES, STEPS, TOLL
from training.compiled import HANDS, PLACES, inner, tabulate
from training.rules import SELLS_MANY
from training.suspicion import suspecting
from training.table import (
    ABSTAINER,
    BAITER,
    BLUFFER,
    COLLECTOR,
    DETECTIVE,
    FALSE_COLLECTOR,
    HOARDER,
    RANDOM,
)

_ALL, _CHEAP = 0b1111, 0b0011
_SURE, _ALLEY_RISK, _FREE_GUESS = detective._SURE, detective._ALLEY_RISK, detective._FREE_GUESS
_ITEM, _CARD = shopper._ITEM, shopper._CARD
_PERKS = np.array([0] + [shopper._PERKS.get(space.kind, space.pays) for space in SPACES[1:]])


def _prospects(nation: int, cards: int, location: int) -> int:
    held = [card for card in STEPS if cards >> card - 1 & 1]
    return shopper.prospects(embassy(nation), held)[location]


tabulate(_prospects, NATIONS, HANDS, PLACES)


@inner
def spar(table: np.ndarray, me: np.void, question: Question, is_fickle: bool) -> Option:
    if question.phase != choices.BUYING or is_fickle:
        me.wanted[:] = _wanted(me)
    suspects = me.player == DETECTIVE or me.player == ABSTAINER or me.player == FALSE_COLLECTOR
    if question.phase == choices.START_OF_TURN and not choices.winning_card(me):
        accusation = _suspicion(table, me) if suspects else _favourite(table, me)
        if accusation.kind == choices.ACCUSE:
            return accusation
    if question.phase == choices.ELIMINATING and suspects:
        for spy in suspecting(table, me):
            if spy.seat == question.about:
                return option_of(choices.ACCUSE, seat=spy.seat, nation=likeliest(spy.odds))
    best, most = option_of(choices.ROLL), -np.inf
    for option in options(table, me, question):
        if option.kind != choices.ACCUSE or question.phase == choices.ELIMINATING:
            liking = 0.0 if me.player == RANDOM else _liking(table, me, option)
            liking += np.random.random() / 100  # ties go by lot
            if liking > most:
                best, most = option, liking
    return best


@inner
def _suspicion(table: np.ndarray, me: np.void) -> Option:
    best, widest = option_of(choices.PASS), 0.0
    for spy in suspecting(table, me):
        guess = likeliest(spy.odds)
        margin = spy.odds[guess] - _SURE[lacking(spy.items[guess], spy.wild_cards)]
        if is_opponent(me, spy) and margin > widest:
            best, widest = option_of(choices.ACCUSE, seat=spy.seat, nation=guess), margin
    return best


@inner
def _favourite(table: np.ndarray, me: np.void) -> Option:
    for spy in table:
        if me.player == BLUFFER and is_opponent(me, spy):
            bought = spy.bought + spy.bought_before
            guess = likeliest(bought)
            is_open = could_be(me, spy, guess) and not spy.wrongly_called[guess]
            if is_open and lead(bought, guess) >= 2:
                return option_of(choices.ACCUSE, seat=spy.seat, nation=guess)
    return option_of(choices.PASS)


@inner
def _wanted(me: np.void) -> np.ndarray:
    """The items on the shopping list."""
    wanted, own = np.zeros(NATIONS, np.int64), me.identity
    decoy = me.decoys[int(me.decoys[0] == own)]
    if me.player == BLUFFER or me.player == COLLECTOR or me.player == DETECTIVE:
        wanted[own] = _ALL
    if me.player == BLUFFER or me.player == FALSE_COLLECTOR or me.player == BAITER:
        wanted[decoy] = _CHEAP if me.player == BAITER else _ALL
    if me.player == HOARDER:
        wanted.fill(_ALL)
    if me.player == DETECTIVE:
        _add_cover(me, wanted)
    for nation in range(NATIONS):
        wanted[nation] &= 0 if is_full(me, nation) else ~me.items[nation]
    return wanted


@inner
def _add_cover(me: np.void, wanted: np.ndarray) -> None:
    bought, most = me.bought + me.bought_before, -1
    ahead = lead(bought, me.identity)
    for nation in range(NATIONS):
        if nation != me.identity and not is_full(me, nation):
            most = max(most, bought[nation])
    if most < 0 or ahead <= -2:
        return
    for nation in range(NATIONS):
        if nation == me.identity:
            wanted[nation] *= ahead <= 0
        elif bought[nation] == most:
            wanted[nation] = _ALL if ahead > 0 else _CHEAP


@inner
def _liking(table: np.ndarray, me: np.void, option: Option) -> float:
    kind, nation, cards, wanted = option.kind, option.nation, hand(me, 0), me.wanted
    if kind == choices.ROLL:
        total = 0.0
        for steps in range(1, FACES + 1):
            first, second = ends(me.location, steps, int(me.money >= TOLL))
            worth = _worth(table, me, first, cards)
            if second != NOWHERE:
                worth = max(worth, _worth(table, me, second, cards))
            total += worth
        return total / FACES + 0.1
    if kind == choices.CARD or kind == choices.MOVE:
        worth = _worth(table, me, option.location, hand(me, option.number))
        return worth - _CARD * (kind == choices.CARD and not is_full(me, me.identity))
    bought = me.bought + me.bought_before
    is_wanted = wanted.any() if option.number == WILD else wanted[nation] >> option.number & 1 == 1
    if kind == choices.BUY:
        return 1000.0 - 50 * bought[nation] + price(me.location, option.number) if is_wanted else -1
    if kind == choices.CONFISCATE:
        return price(CONFISCATION, option.number) if is_wanted else -1
    if kind == choices.ACCUSE:
        spy = table[option.seat]
        return spy.bought[nation] + spy.bought_before[nation] - 50 * spy.wrongly_called[nation]
    if kind == choices.BECOME:
        is_obvious = me.player == DETECTIVE and lead(bought, nation) >= 0
        return (nation == me.identity) / 2 - lacking(me.items[nation], me.wild_cards) - is_obvious
    return 0.0


@inner
def _worth(table: np.ndarray, me: np.void, location: int, cards: int) -> int:
    if is_full(me, me.identity):
        return _prospects(me.identity, cards, location)
    count = dearest = 0
    for nation in range(NATIONS):
        offered = stock(location, nation) & me.wanted[nation] & affordable(me, location)
        for type_ in range(TYPES):
            if offered >> type_ & 1:
                count, dearest = count + 1, max(dearest, price(location, type_))
    worth = _PERKS[location]
    if count:
        worth = dearest + _ITEM * (min(count, me.money // dearest) if SELLS_MANY[location] else 1)
    if me.player == DETECTIVE:
        worth += _FREE_GUESS * (location == ELIMINATOR and hunt(table, me)[0] > 0)
        worth -= _ALLEY_RISK * (location >= ALLEY_START or resting_place(location) == ENTRANCE)
    return worth
