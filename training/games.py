"""Plays whole games, and writes the diaries."""

from typing import NamedTuple

import numpy as np

from fogtable.games.spy_alley.bots.mastermind import choices
from fogtable.games.spy_alley.bots.mastermind.choices import Option, Question, options
from fogtable.games.spy_alley.bots.mastermind.facts import FACES, NATIONS
from fogtable.games.spy_alley.bots.mastermind.measures import set_odds
from training import critic, reader, suspicion
from training.compiled import inner, jit, write
from training.diary import Diary
from training.judgement import chances, form_hunch, keep
from training.networks import Weights
from training.rules import apply
from training.sparring import spar
from training.table import MASTERMIND, NOBODY, READER, TURN, begin, deal

MOST_STEPS = 700
"""A longer game is lost by all."""


class Side(NamedTuple):
    """The masterminds, or the readers."""

    weights: Weights
    diary: Diary
    is_learning: bool


class Terms(NamedTuple):
    peeks: bool
    """Whether a reader is told the masterminds' move cards."""
    whims: float
    """How often a reader may buy only a few sets, drawn by lot. So it tries both truth and lies."""
    fickle: bool = False
    """Whether a detective rewrites its list after each item of a basket. The real one does not."""


@jit
def play(seatings: np.ndarray, bot: Side, rival: Side, terms: Terms, seed: int) -> np.ndarray:
    """Each game's winning seat. A game stops once everyone who is being watched is out."""
    np.random.seed(seed)
    for side in (bot, rival):
        counts = side.diary.counts[0]
        counts.hunches = counts.decisions = counts.travel = counts.dealing = 0
    winners = np.empty(len(seatings), np.int64)
    for game, players in enumerate(seatings):
        table = deal(players[players != NOBODY])
        for spy in table:
            if spy.player == READER and np.random.random() < terms.whims:
                _limit_shopping(spy)
        winners[game] = _game(table, bot, rival, terms)
    return winners


@inner
def _limit_shopping(spy: np.void) -> None:
    """To one, two or three sets, of which its own is one half the time."""
    others = [nation for nation in np.random.permutation(NATIONS) if nation != spy.identity]
    allowed = ([spy.identity] * np.random.randint(2) + others)[: np.random.randint(1, 4)]
    for nation in range(NATIONS):
        spy.shunned[nation] = nation not in allowed


@inner
def _game(table: np.ndarray, bot: Side, rival: Side, terms: Terms) -> int:
    turns = np.zeros(1, TURN)
    turn, latest = turns[0], np.full(len(table), NOBODY)
    begin(turn)
    masterminds, readers = _count(table, MASTERMIND), _count(table, READER)
    has_scripts = masterminds + readers < len(table)
    is_open = has_scripts and masterminds == 1
    for _ in range(MOST_STEPS):
        is_traced = _count(table, READER) > 0
        is_watched = is_traced or (
            _count(table, MASTERMIND) > 0 and (bot.is_learning or not readers)
        )
        if turn.winner != NOBODY or not is_watched:
            break
        for spy in table:
            if spy.is_stale:
                spy.is_stale = 0
                form_hunch(bot.weights, spy, is_open, bot.diary)
                if has_scripts:
                    suspicion.read(spy)
        me = table[turn.seat]
        if me.player == READER:
            option = _choose(rival, reader.as_read(table, me), turn, is_traced, latest)
        elif me.player == MASTERMIND:
            decision = bot.diary.decisions[bot.diary.counts[0].decisions]
            option = _choose(bot, table, turn, is_traced, latest)
            decision.is_open = is_open
            if is_traced:
                decision.leak = reader.trace(
                    bot.weights, table, turn, option, terms.peeks, bot.diary
                )
        else:
            set_odds(table, me)
            option = spar(table, me, Question(turn.phase, turn.about), terms.fickle)
        before = table.copy() if option.kind == choices.ACCUSE else table
        apply(table, turn, option, np.random.randint(1, FACES + 1))
        if has_scripts and turn.phase == choices.CHOOSING_IDENTITY:
            suspicion.start_chapter(table[turn.seat], before[turn.seat], table[turn.victim])
    for spy in table:
        if turn.winner != NOBODY and latest[spy.seat] != NOBODY:
            last = (rival if spy.player == READER else bot).diary.decisions[latest[spy.seat]]
            last.won = spy.seat == turn.winner
            last.exploited = spy.seat != turn.winner and table[turn.winner].player == READER
    return turns[0].winner


@inner
def _count(table: np.ndarray, player: int) -> int:
    count = 0
    for spy in table:
        count += spy.active and spy.player == player
    return count


@inner
def _choose(
    side: Side, table: np.ndarray, turn: np.void, is_traced: bool, latest: np.ndarray
) -> Option:
    """`latest` holds each seat's last row in its diary."""
    me, question, diary = table[turn.seat], Question(turn.phase, turn.about), side.diary
    set_odds(table, me)
    found = options(table, me, question)
    if me.player == READER and question.phase == choices.BUYING and not me.takeovers:
        found = [each for each in found if each.kind == choices.PASS or not me.shunned[each.nation]]
    odds = chances(side.weights, table, me, question, found, diary)
    chosen = np.searchsorted(np.cumsum(odds[:-1]), np.random.random())
    if side.is_learning and len(found) > 1:
        row = diary.counts[0].decisions
        write(diary.secrets[row], critic.secrets(table, me, is_traced))
        keep(found, odds, chosen, diary)
        if latest[me.seat] != NOBODY:
            diary.decisions[latest[me.seat]].next = row
        latest[me.seat] = row
    return found[chosen]
