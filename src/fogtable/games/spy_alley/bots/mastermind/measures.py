"""What can be worked out from scorecards. Numba compiles this file for training."""

from collections.abc import Sequence

from fogtable.games.spy_alley.bots.mastermind.facts import (
    ALLEY_START,
    FACES,
    NATIONS,
    TYPES,
    best_gain,
    embassy,
    lacking,
    nearness,
    price,
    progress,
    steps_to,
    stock,
)
from fogtable.games.spy_alley.bots.mastermind.scorecards import Scorecard
from fogtable.games.spy_alley.rules.board import ELIMINATOR

Scorecards = Sequence[Scorecard]
_TRACE = 1e-6
"""No hunch rules out what is possible."""


def is_opponent(me: Scorecard, spy: Scorecard) -> bool:
    return spy.active != 0 and spy.seat != me.seat


def neighbour(table: Scorecards, me: Scorecard, direction: int) -> Scorecard:
    """The active player after this one, or with -1 the one before."""
    seat = (me.seat + direction) % len(table)
    while not table[seat].active:
        seat = (seat + direction) % len(table)
    return table[seat]


def could_be(me: Scorecard, spy: Scorecard, nation: int) -> bool:
    return not (spy.ruled_out[nation] or me.out_of_play[nation] or nation == me.identity)


def identities_left(me: Scorecard, spy: Scorecard) -> int:
    left = 0
    for nation in range(NATIONS):
        left += could_be(me, spy, nation)
    return left


def openness(table: Scorecards, me: Scorecard, suspect: Scorecard) -> float:
    """How far the others seem to shop by their identities. A suspect cannot fake that."""
    chance = 1.0 if len(table) > 2 else 0.0
    for spy in table:
        if spy.seat != me.seat and spy.seat != suspect.seat:
            chance *= 1 - spy.style[0]
    return chance


def set_odds(table: Scorecards, me: Scorecard) -> None:
    """Turns each opponent's hunch into odds as this player sees them."""
    for spy in table:
        if is_opponent(me, spy):
            trust = openness(table, me, spy)
            for nation in range(NATIONS):
                blend = trust * spy.face_value[nation] + (1 - trust) * spy.hunch[nation]
                spy.alone[nation] = (blend + _TRACE) * could_be(me, spy, nation)
            normalise(spy.alone)
    for spy in table:
        if is_opponent(me, spy):
            for nation in range(NATIONS):
                odds = spy.alone[nation]
                for other in table:
                    if is_opponent(me, other) and other.seat != spy.seat:
                        odds *= 1 + _TRACE - other.alone[nation]
                spy.odds[nation] = odds
            normalise(spy.odds)


def normalise(weights: list[float]) -> None:
    total = 0.0
    for weight in weights:
        total += weight
    for index in range(len(weights)):
        weights[index] /= total


def likeliest(weights: Sequence[float]) -> int:
    best = 0
    for index in range(1, len(weights)):
        if weights[index] > weights[best]:
            best = index
    return best


def lead(tally: Sequence[int], nation: int) -> int:
    """How far one nationality's count is ahead of every other's."""
    most = 0
    for other in range(NATIONS):
        if other != nation and tally[other] > most:
            most = tally[other]
    return tally[nation] - most


def hand(me: Scorecard, played: int) -> int:
    """The different move cards that are left after playing one, or with 0 none."""
    left = 0
    for index in range(FACES):
        if me.cards[index] > (index + 1 == played):
            left |= 1 << index
    return left


def holds(cards: int, card: int) -> bool:
    return card > 0 and cards >> card - 1 & 1 == 1


def completion(spy: Scorecard, nation: int) -> float:
    return progress(spy.items[nation], spy.wild_cards)


def is_full(spy: Scorecard, nation: int) -> bool:
    return lacking(spy.items[nation], spy.wild_cards) == 0


def fullest_decoy(me: Scorecard, but: int) -> int:
    """The false set, other than this one, that is nearest to full and could still deceive."""
    best, most = 0, -1.0
    for nation in range(NATIONS):
        worth = completion(me, nation) / (1 + me.ruled_out[nation])
        if nation != me.identity and nation != but and worth > most:
            best, most = nation, worth
    return best


def affordable(me: Scorecard, location: int) -> int:
    types = 0
    for type_ in range(TYPES):
        if price(location, type_) <= me.money:
            types |= 1 << type_
    return types


def bargain(me: Scorecard, nation: int, location: int) -> float:
    """The progress that a set could make at a shop."""
    offered = stock(location, nation)
    if not offered:
        return 0.0
    return best_gain(me.items[nation], me.wild_cards, offered & affordable(me, location))


def false_nearness(me: Scorecard, cards: int, location: int) -> float:
    """How near a space is to the embassy of a full set that others might believe in."""
    best = 0.0
    for nation in range(NATIONS):
        if is_full(me, nation) and nation != me.identity and not me.ruled_out[nation]:
            best = max(best, nearness(nation, cards, location))
    return best


def chance_to_reach(spy: Scorecard, location: int) -> float:
    """With the next move, if each unseen card is as good as a roll."""
    return 1 - (5 / 6) ** (spy.card_count + 1.0) if steps_to(spy.location, location) else 0.0


def threat(spy: Scorecard, nation: int) -> float:
    """The chance that the next move wins, under this identity."""
    return chance_to_reach(spy, embassy(nation)) if is_full(spy, nation) else 0.0


def danger(spy: Scorecard) -> tuple[float, float, float, float]:
    """Over the odds: progress, having the set, being near home with it, and winning at once."""
    expected = full = near = now = 0.0
    for nation in range(NATIONS):
        odds = spy.odds[nation]
        expected += odds * completion(spy, nation)
        if is_full(spy, nation):
            full += odds
            near += odds * nearness(nation, 0, spy.location)
            now += odds * threat(spy, nation)
    return expected, full, near, now


def hunt(table: Scorecards, me: Scorecard) -> tuple[float, float]:
    """The right guesses that the eliminator would give this player, and others' chances at it."""
    prey = hunters = 0.0
    for spy in table:
        if is_opponent(me, spy):
            hunters += chance_to_reach(spy, ELIMINATOR)
            if spy.location >= ALLEY_START:
                prey += spy.odds[likeliest(spy.odds)]
    return prey, hunters
