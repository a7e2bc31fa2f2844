"""Bayes' rule over a mastermind's every move, by running its networks under each identity.

A reader that peeks is told the bot's move cards, which makes its odds exact. Any reader is told the
order in which a basket was filled, and the identities that the bot has seen leave the game.
"""

import numpy as np

from fogtable.games.spy_alley.bots.mastermind import choices
from fogtable.games.spy_alley.bots.mastermind.choices import Option, Question, option_of, options
from fogtable.games.spy_alley.bots.mastermind.facts import FACES, NATIONS, WILD, embassy, steps_to
from fogtable.games.spy_alley.bots.mastermind.measures import (
    identities_left,
    is_full,
    is_opponent,
    normalise,
    set_odds,
)
from training.compiled import inner, write
from training.diary import Diary
from training.judgement import chances
from training.networks import Weights

_NEGLIGIBLE = 1e-4


@inner
def as_read(table: np.ndarray, me: np.void) -> np.ndarray:
    """The table with traced odds in place of hunches."""
    seen = table.copy()
    for spy in seen:
        if spy.seat != me.seat:
            normalise(spy.traced)
            for nation in range(NATIONS):
                spy.hunch[nation] = spy.face_value[nation] = spy.traced[nation]
            write(spy.style, (1, 0, 0, 0))
    return seen


@inner
def trace(
    weights: Weights, table: np.ndarray, turn: np.void, seen: Option, peeks: bool, diary: Diary
) -> float:
    """Updates the mover's traced odds, and gives how much that told, in nats."""
    me, question = table[turn.seat], Question(turn.phase, turn.about)
    normalise(me.traced)
    if seen.kind == choices.BECOME:
        _trace_choice(weights, table, turn, peeks, diary)
        other = turn.about if seen.nation == me.identity else me.identity
        return np.log((me.traced[seen.nation] + _NEGLIGIBLE) / (me.traced[other] + _NEGLIGIBLE)) / 2
    before, imagined = me.traced.copy(), table if peeks else _with_other_cards(table, me, seen)
    considered = expected = 0.0
    for nation in range(NATIONS):
        if before[nation] > _NEGLIGIBLE:
            posing = _posing(imagined, me, nation)
            if not peeks and question.phase == choices.START_OF_TURN:
                me.traced[nation] *= _take_away_win(posing[me.seat], seen)
            me.traced[nation] *= _chance_of(weights, posing, me.seat, question, seen, diary)
            considered, expected = considered + before[nation], expected + me.traced[nation]
    for nation in range(NATIONS):
        if before[nation] <= _NEGLIGIBLE:
            me.traced[nation] *= expected / considered
    normalise(me.traced)
    return np.log((me.traced[me.identity] + 1e-9) / (before[me.identity] + 1e-9))


@inner
def _with_other_cards(table: np.ndarray, me: np.void, seen: Option) -> np.ndarray:
    """The card that was played, and the rest by lot."""
    imagined = table.copy()
    cards = imagined[me.seat].cards
    cards.fill(0)
    for place in range(me.card_count):
        is_seen = place == 0 and seen.kind == choices.CARD
        cards[seen.number - 1 if is_seen else np.random.randint(FACES)] += 1
    return imagined


@inner
def _take_away_win(me: np.void, seen: Option) -> float:
    """Swaps any unplayed card that would have won. Gives the chance that none was held."""
    card = steps_to(me.location, embassy(me.identity))
    is_played = seen.kind == choices.CARD
    if not card or not is_full(me, me.identity) or (is_played and seen.number == card):
        return 1.0
    me.cards[card % FACES] += me.cards[card - 1]
    me.cards[card - 1] = 0
    return (1 - 1 / FACES) ** (me.card_count - is_played)


@inner
def _trace_choice(
    weights: Weights, table: np.ndarray, turn: np.void, peeks: bool, diary: Diary
) -> None:
    """Nobody sees which identity an heir takes, but a reader knows how it chooses."""
    heir, victim = table[turn.seat], table[turn.victim]
    normalise(victim.traced)
    imagined = table if peeks else _with_other_cards(table, heir, option_of(choices.BECOME))
    after = np.zeros(NATIONS)
    for kept, offered in np.ndindex((NATIONS, NATIONS)):
        weight = heir.traced[kept] * victim.traced[offered] * (kept != offered)
        keeps = 0.5
        if weight > _NEGLIGIBLE:
            posing = _posing(imagined, heir, kept)
            posing[heir.seat].out_of_play[turn.about] = 0
            posing[heir.seat].out_of_play[offered] = 1
            question = Question(choices.CHOOSING_IDENTITY, offered)
            keeping = option_of(choices.BECOME, nation=kept)
            keeps = _chance_of(weights, posing, heir.seat, question, keeping, diary)
        after[kept] += weight * keeps
        after[offered] += weight * (1 - keeps)
    for nation in range(NATIONS):
        heir.traced[nation] = after[nation] + 1e-12 * (not heir.ruled_out[nation])
    normalise(heir.traced)


@inner
def _posing(table: np.ndarray, me: np.void, nation: int) -> np.ndarray:
    posing = table.copy()
    double = posing[me.seat]
    double.identity = nation
    double.out_of_play[me.identity], double.out_of_play[nation] = me.out_of_play[nation], 0
    return posing


@inner
def _chance_of(
    weights: Weights, table: np.ndarray, seat: int, question: Question, seen: Option, diary: Diary
) -> float:
    me, total = table[seat], 1e-9
    if not _leaves_room(table, me):
        return total
    set_odds(table, me)
    found = options(table, me, question)
    odds = chances(weights, table, me, question, found, diary)
    # Several options may look alike.
    for index, option in enumerate(found):
        if option.kind == seen.kind and option.number == seen.number and option.seat == seen.seat:
            is_plain = option.kind == choices.CARD or option.number == WILD
            if is_plain or (option.nation == seen.nation and option.location == seen.location):
                total += odds[index]
    return total


@inner
def _leaves_room(table: np.ndarray, me: np.void) -> bool:
    for spy in table:  # noqa: SIM110, since Numba compiles no generator
        if is_opponent(me, spy) and not identities_left(me, spy):
            return False
    return True
