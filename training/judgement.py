"""The bot's hunches and chances on arrays, with every signal written to the diary."""

import numpy as np

from fogtable.games.spy_alley.bots.mastermind.choices import Option, Question
from fogtable.games.spy_alley.bots.mastermind.facts import NATIONS
from fogtable.games.spy_alley.bots.mastermind.features import (
    dealing,
    evidence,
    is_travel,
    situation,
    travel,
)
from fogtable.games.spy_alley.bots.mastermind.scorecards import UNKNOWN
from training.compiled import inner, write
from training.diary import Diary
from training.networks import Weights, softmax, think
from training.table import READER

_HUNCHES_KEPT = 0.3


@inner
def form_hunch(weights: Weights, spy: np.void, is_open: bool, diary: Diary) -> None:
    counts = diary.counts[0]
    row = diary.hunches[counts.hunches]
    write(row, evidence(spy))
    scores = think(weights.hunch, row)
    softmax(scores[:NATIONS], spy.hunch)
    softmax(scores[NATIONS : 2 * NATIONS], spy.face_value)
    softmax(scores[2 * NATIONS :], spy.style)
    identities = (UNKNOWN, spy.identity) if is_open else (spy.identity, UNKNOWN)
    write(diary.truths[counts.hunches], identities + (min(spy.player, READER),))
    counts.hunches += np.random.random() < _HUNCHES_KEPT


@inner
def chances(
    weights: Weights,
    table: np.ndarray,
    me: np.void,
    question: Question,
    options: list[Option],
    diary: Diary,
) -> np.ndarray:
    scores = np.ones(len(options))
    if len(options) == 1:
        return scores
    counts = diary.counts[0]
    travels, deals, row = counts.travel, counts.dealing, diary.wants[counts.decisions]
    write(row, situation(table, me, question))
    wants = think(weights.wants, row)
    for index, option in enumerate(options):
        if is_travel(option):
            row, layers, travels = diary.travel[travels], weights.travel, travels + 1
            write(row, travel(table, me, option))
        else:
            row, layers, deals = diary.dealing[deals], weights.dealing, deals + 1
            write(row, dealing(table, me, option))
        traits, score = think(layers, row), 0.0
        for trait in range(len(traits)):
            score += wants[trait] * traits[trait]
        scores[index] = score
    softmax(scores, scores)
    return scores


@inner
def keep(options: list[Option], odds: np.ndarray, chosen: int, diary: Diary) -> None:
    """Keeps the rows that `chances` has just written."""
    counts, entropy = diary.counts[0], 0.0
    for chance in odds:
        entropy -= chance * np.log(chance + 1e-30)
    for index, option in enumerate(options):
        if is_travel(option):
            choice = diary.travel_choices[counts.travel]
            counts.travel += 1
        else:
            choice = diary.dealing_choices[counts.dealing]
            counts.dealing += 1
        choice.decision = counts.decisions
        choice.surprise = (index == chosen) - odds[index]
        choice.variety = -odds[index] * (np.log(odds[index] + 1e-30) + entropy)
    decision = diary.decisions[counts.decisions]
    decision.next, decision.won, decision.exploited, decision.leak = 0, 0.0, 0.0, 0.0
    counts.decisions += 1
