"""What the critic is told beyond the player's view. It judges play, and never plays."""

import numpy as np

from fogtable.games.spy_alley.bots.mastermind.choices import winning_card
from fogtable.games.spy_alley.bots.mastermind.facts import NATIONS, nearness, steps_to
from fogtable.games.spy_alley.bots.mastermind.features import Features, rivals
from fogtable.games.spy_alley.bots.mastermind.measures import (
    completion,
    could_be,
    hand,
    holds,
    is_full,
    likeliest,
)
from fogtable.games.spy_alley.rules.board import ELIMINATOR
from training.compiled import inner
from training.table import BLUFFER, DETECTIVE, MASTERMIND, READER

_NO_RIVAL = (0.0,) * 19


@inner
def secrets(table: np.ndarray, me: np.void, is_traced: bool) -> Features:
    after, between, before = rivals(table, me)
    return (
        (is_traced, _traced(me) * is_traced, me.shunned.sum() / NATIONS, me.shunned[me.identity])
        + _rival(me, after)
        + _rival(me, between)
        + _rival(me, before)
    )


@inner
def _traced(spy: np.void) -> float:
    return spy.traced[spy.identity] / spy.traced.sum()


@inner
def _rival(me: np.void, spy: np.void) -> Features:
    if spy.seat == me.seat:
        return _NO_RIVAL
    own, cards = spy.identity, hand(spy, 0)
    near = nearness(own, cards, spy.location)
    total = most = 0.0
    for nation in range(NATIONS):
        weight = (me.traced[nation] if spy.player == READER else me.hunch[nation]) + 1e-6
        weight *= could_be(spy, me, nation)
        total, most = total + weight, max(most, weight)
    mine = (me.traced[me.identity] if spy.player == READER else me.hunch[me.identity]) + 1e-6
    return (
        completion(spy, own),
        is_full(spy, own),
        near,
        near * is_full(spy, own),
        winning_card(spy) > 0,
        holds(cards, steps_to(spy.location, ELIMINATOR)),
        own / 5,
        spy.odds[own],
        likeliest(spy.odds) == own,
        spy.hunch[own],
        completion(me, own),
        mine / total,
        most / total,
        mine == most,
        spy.player == MASTERMIND,
        spy.player == BLUFFER,
        spy.player == DETECTIVE,
        spy.player == READER,
        spy.player > READER,
    )
