"""Looks one move ahead with a fitted value, and accuses when `detective` would."""

from collections.abc import Iterable
from functools import cache
from math import log1p
from statistics import fmean

import numpy as np

from benchmarks._spies.games import steps
from fogtable import Chance
from fogtable.games.spy_alley.bots import BOTS, detective
from fogtable.games.spy_alley.bots.shopper import CERTAIN, prospects
from fogtable.games.spy_alley.rules import board
from fogtable.games.spy_alley.rules.actions import (
    Accuse,
    Action,
    Buy,
    ChooseIdentity,
    Confiscate,
    Move,
    RollDie,
    UseMoveCard,
)
from fogtable.games.spy_alley.rules.play import on_sale
from fogtable.games.spy_alley.views.view import Spy, View

_GAMES = 4000
_TABLE = ("detective", "bluffer", "detective", "bluffer")
_WON = 100.0


def valuer(chance: Chance, view: View) -> Action:
    if isinstance(advice := detective.play(chance, view), Accuse | ChooseIdentity):
        return advice
    actions = [each for each in view.legal_actions() if not isinstance(each, Accuse)]
    return max(chance.shuffled(actions), key=lambda action: _after(view.me, action))


def _after(me: Spy, action: Action) -> float:
    match action:
        case RollDie():
            return fmean(_moved(me, steps) for steps in board.STEPS)
        case UseMoveCard(card):
            hand = board.without(me.move_cards, card)
            return _moved(me._replace(move_cards=hand, move_card_count=len(hand)), card)
        case Move(location):
            return _landed(me, location)
        case Buy(items):
            return _value(_paid(me, items, board.BANK_PRICE))
        case Confiscate(_, item):
            return _value(_paid(me, [item], board.CONFISCATION_PRICE))
    return _value(me)


def _moved(me: Spy, steps: int) -> float:
    return max(_landed(me, end) for end in board.route(me.location, steps, me.money).ends)


def _landed(me: Spy, location: int) -> float:
    if location == me.winning_space:
        return _WON
    space = board.SPACES[location]
    cards = me.move_card_count + (space.kind == "draw_move_card")
    me = me._replace(location=location, money=me.money + space.pays, move_card_count=cards)
    offered, _ = on_sale(space, me.equipment, me.money)
    return max(map(_value, [me, *[_paid(me, [item], board.BANK_PRICE) for item in offered]]))


def _paid(me: Spy, items: Iterable[board.Item], prices: dict[board.Item, int]) -> Spy:
    for item in items:
        me = me._replace(money=me.money - prices[item])
        if item == board.WILD_CARD:
            return me._replace(wild_cards=me.wild_cards + 1)
        habits, nation = me.dossier.habits, board.NATIONALITY_OF[item]
        paired = zip(board.NATIONALITIES, habits.bought, strict=True)
        habits = habits._replace(bought=tuple(count + (each == nation) for each, count in paired))
        me = me._replace(
            equipment=me.equipment | {item}, dossier=me.dossier._replace(habits=habits)
        )
    return me


def _features(me: Spy) -> list[float]:
    """Items missing, purchases made, how exposed its identity is, money, cards and position."""
    bought = dict(zip(board.NATIONALITIES, me.dossier.habits.bought, strict=True))
    own, home = bought.pop(me.identity), me.winning_space
    lead = own - max(bought.values())
    return [
        1,
        board.missing(me.identity, me.equipment, me.wild_cards),
        own + sum(bought.values()),
        max(lead, -2),
        lead > 0,
        log1p(me.money),
        log1p(me.move_card_count),
        me.location in board.ALLEY,
        prospects(home, me.move_cards)[me.location] / CERTAIN if home else 0,
        len(me.dossier.takeovers),
    ]


def _value(me: Spy) -> float:
    return float(_weights() @ _features(me))


@cache
def _weights() -> np.ndarray:
    """Logistic regression of winning on every tenth position of some house bots' games."""
    rows, won = [], []
    for number in range(_GAMES):
        seats = []
        for match in steps([BOTS[name] for name in _TABLE], f"valuer/{number}"):
            if match.to_move and match.last_action_id % 10 == number % 10:
                rows.append(_features(match.view().me))
                seats.append(match.to_move)
        won += [seat == match.outcome.winner for seat in seats]
    inputs, weights = np.array(rows, float), np.zeros(len(rows[0]))
    for _ in range(8):  # Newton's method
        odds = 1 / (1 + np.exp(-inputs @ weights))
        weights += np.linalg.solve(inputs.T * odds * (1 - odds) @ inputs, inputs.T @ (won - odds))
    return weights
