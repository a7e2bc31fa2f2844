"""The rules again, on arrays. A test plays them beside the real ones."""

import numpy as np

from fogtable.games.spy_alley.bots.mastermind import choices
from fogtable.games.spy_alley.bots.mastermind.choices import Option, Question, options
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
    resting_place,
)
from fogtable.games.spy_alley.bots.mastermind.measures import is_full, is_opponent, neighbour
from fogtable.games.spy_alley.rules.board import (
    BORDER,
    ELIMINATOR,
    SALARY,
    SPACES,
    STEPS,
    TOLL,
    route,
)
from training.compiled import inner
from training.table import NOBODY, WILD_GIFT, draw, put_back


def _spaces(kind: str) -> np.ndarray:
    return np.array([space.kind == kind for space in SPACES])


_DRAWS_CARD, _DRAWS_GIFT = _spaces("draw_move_card"), _spaces("draw_free_gift")
_GOES_AGAIN, SELLS_MANY = _spaces("take_another_turn"), _spaces("buy_equipment")
_PAYS = np.array([space.pays for space in SPACES])
_PASSES_START = np.array(
    [[route(start, steps, TOLL).passes_start for steps in STEPS] for start in range(len(SPACES))]
)


@inner
def apply(table: np.ndarray, turn: np.void, option: Option, die: int) -> None:
    me = table[turn.seat]
    if option.kind == choices.ROLL:
        _advance(table, turn, me, die)
    elif option.kind == choices.CARD:
        me.cards[option.number - 1] -= 1
        me.card_count -= 1
        put_back(turn.moves, option.number)
        _advance(table, turn, me, option.number)
    elif option.kind == choices.MOVE:
        _note_branch(me, option.location)
        _land(table, turn, me, option.location)
    elif option.kind == choices.BUY:
        choices.add_to_basket(me, option)
        if not (SELLS_MANY[me.location] and _has_choice(table, me, choices.BUYING)):
            me.is_stale = 1
            _end_turn(table, turn)
    elif option.kind == choices.CONFISCATE:
        _confiscate(me, table[option.seat], option)
        _end_turn(table, turn)
    elif option.kind == choices.ACCUSE:
        _accuse(table, turn, me, table[option.seat], option.nation)
    elif option.kind == choices.BECOME:
        _become(me, table[turn.victim], option.nation)
        _guess_on(table, turn)
    else:
        _note_refusal(table, me, turn.phase)
        _end_turn(table, turn)


@inner
def _ask(turn: np.void, seat: int, phase: int, about: int) -> None:
    turn.seat, turn.phase, turn.about = seat, phase, about


@inner
def _end_turn(table: np.ndarray, turn: np.void) -> None:
    turn.mover = neighbour(table, table[turn.mover], 1).seat
    _ask(turn, turn.mover, choices.START_OF_TURN, 0)


@inner
def _has_choice(table: np.ndarray, me: np.void, phase: int) -> bool:
    return len(options(table, me, Question(phase, 0))) > 1


@inner
def _advance(table: np.ndarray, turn: np.void, me: np.void, steps: int) -> None:
    first, second = ends(me.location, steps, int(me.money >= TOLL))
    if second != NOWHERE:
        _ask(turn, me.seat, choices.AT_FORK, first)
    else:
        me.money += SALARY * _PASSES_START[me.location, steps - 1]
        _land(table, turn, me, first)


@inner
def _land(table: np.ndarray, turn: np.void, me: np.void, location: int) -> None:
    me.location = resting_place(location)
    me.money += _PAYS[location] - TOLL * (location == BORDER)
    offer = choices.CONFISCATING if location == CONFISCATION else choices.BUYING
    if _DRAWS_CARD[location] and turn.moves.count:
        me.cards[draw(turn.moves) - 1] += 1
        me.card_count += 1
    elif _DRAWS_GIFT[location]:
        _draw_gift(turn, me)
    elif location == ELIMINATOR:
        for spy in table:
            turn.targets |= (is_opponent(me, spy) and spy.location >= ALLEY_START) << spy.seat
    for nation in range(NATIONS):
        if location == embassy(nation) and is_full(me, nation):
            if nation == me.identity:
                turn.winner = me.seat
            else:
                _rule_out(me, nation)
    if _GOES_AGAIN[location]:
        _ask(turn, me.seat, choices.START_OF_TURN, 0)
    elif _has_choice(table, me, offer):
        _ask(turn, me.seat, offer, 0)
    else:
        _guess_on(table, turn)


@inner
def _draw_gift(turn: np.void, me: np.void) -> None:
    gift, me.is_stale = draw(turn.gifts), 1
    if gift == WILD_GIFT:
        me.wild_cards += 1
    else:
        me.items[gift // TYPES] |= 1 << gift % TYPES
        put_back(turn.gifts, gift)


@inner
def _confiscate(me: np.void, spy: np.void, option: Option) -> None:
    me.money -= price(CONFISCATION, option.number)
    spy.money += price(CONFISCATION, option.number)
    me.is_stale = spy.is_stale = 1
    if option.number == WILD:
        me.wild_cards += 1
        spy.wild_cards -= 1
    else:
        me.items[option.nation] |= 1 << option.number
        spy.items[option.nation] ^= 1 << option.number
        me.bought[option.nation] += 1


@inner
def _guess_on(table: np.ndarray, turn: np.void) -> None:
    """Asks for the eliminator's next guess, or with none left ends the turn."""
    for seat in range(len(table)):
        if turn.targets >> seat & 1:
            turn.targets ^= 1 << seat
            _ask(turn, turn.mover, choices.ELIMINATING, seat)
            return
    _end_turn(table, turn)


@inner
def _accuse(table: np.ndarray, turn: np.void, me: np.void, spy: np.void, nation: int) -> None:
    me.named[nation] = me.is_stale = 1
    if spy.identity == nation:
        for other in table:
            if is_opponent(spy, other):
                _rule_out(other, nation)
        for other in range(NATIONS):
            if other != nation:
                _rule_out(spy, other)
        _take_over(table, turn, me, spy)
        return
    spy.wrongly_called[nation] = 1
    _rule_out(spy, nation)
    if turn.phase == choices.ELIMINATING:
        _guess_on(table, turn)
    else:
        _take_over(table, turn, spy, me)


@inner
def _take_over(table: np.ndarray, turn: np.void, heir: np.void, victim: np.void) -> None:
    heir.money += victim.money
    heir.wild_cards += victim.wild_cards
    heir.card_count += victim.card_count
    for index in range(FACES):
        heir.cards[index] += victim.cards[index]
    was_unmasked = victim.ruled_out.sum() == NATIONS - 1
    for nation in range(NATIONS):
        heir.items[nation] |= victim.items[nation]
        heir.bought_before[nation] += heir.bought[nation]
        heir.passed_up_before[nation] += heir.passed_up[nation]
        heir.bought[nation] = heir.passed_up[nation] = 0
        heir.headed_for[nation] = heir.turned_away[nation] = 0
        heir.ruled_out[nation] &= victim.ruled_out[nation]
        heir.unmasked[nation] |= was_unmasked and not victim.ruled_out[nation]
        heir.victim_could_be[nation] = not victim.ruled_out[nation]
        heir.victim_bought[nation] = victim.bought[nation]
        heir.victim_passed_up[nation] = victim.passed_up[nation]
    heir.takeovers += 1
    heir.out_of_play[victim.identity] = heir.is_stale = victim.is_stale = 1
    victim.active = victim.money = victim.wild_cards = victim.card_count = 0
    victim.items.fill(0)
    victim.cards.fill(0)
    turn.victim = victim.seat
    turn.winner = heir.seat if neighbour(table, heir, 1).seat == heir.seat else NOBODY
    _ask(turn, heir.seat, choices.CHOOSING_IDENTITY, victim.identity)


@inner
def _become(heir: np.void, victim: np.void, nation: int) -> None:
    if nation != heir.identity:
        heir.out_of_play[nation], heir.out_of_play[heir.identity] = 0, 1
        heir.identity, victim.identity = nation, heir.identity


@inner
def _rule_out(spy: np.void, nation: int) -> None:
    spy.ruled_out[nation] = spy.is_stale = 1
    spy.traced[nation] = 1e-30  # a takeover may rule it in again


@inner
def _note_branch(me: np.void, location: int) -> None:
    for nation in range(NATIONS):
        if is_full(me, nation):
            (me.headed_for if location >= ALLEY_START else me.turned_away)[nation] += 1
            me.is_stale = 1


@inner
def _note_refusal(table: np.ndarray, me: np.void, phase: int) -> None:
    refused = 0
    for option in options(table, me, Question(phase, 0)):
        if option.kind != choices.PASS and option.number != WILD:
            refused |= 1 << option.nation
    for nation in range(NATIONS):
        me.passed_up[nation] += refused >> nation & 1 and not is_full(me, nation)
    me.is_stale = 1
