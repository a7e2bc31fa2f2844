"""From a diary to the slope of every weight: an actor and a critic, and hunches that are marked."""

from typing import NamedTuple

import numpy as np

from fogtable.games.spy_alley.bots.mastermind.facts import NATIONS
from fogtable.games.spy_alley.bots.mastermind.scorecards import UNKNOWN
from training.compiled import jit
from training.diary import Diary
from training.networks import TRAITS, Layers, Weights, backward, forward, signals

_DISCOUNT = 0.998
_FORESIGHT = 0.75
"""The weight of what really followed, against the critic's word for it."""


class Aims(NamedTuple):
    """What counts beside winning, in wins."""

    variety: float
    """The reward for each nat of a choice's entropy."""
    discretion: float
    """The fine for each nat that a choice tells a reader."""
    vigilance: float
    """The fine when a reader wins. Without it, each bot leaves the guarding to the others."""
    open_stake: float
    """The worth of a win against scripts alone, where one mastermind learns and not three."""


def slopes(weights: Weights, diary: Diary, aims: Aims) -> Weights:
    """Uphill is better."""
    hunches, decisions, travel, dealing = diary.counts[0].item()
    wants = signals(weights.wants, diary.wants[:decisions])
    judged = forward(weights.critic, np.hstack([wants[0], diary.secrets[:decisions]]))
    kept = diary.decisions[:decisions]
    advantages = _advantages(kept, judged[-1][:, 0], aims.vigilance)
    stakes = np.where(kept["is_open"], aims.open_stake, 1.0)
    merits = stakes * advantages - aims.discretion * kept["leak"]
    of_wants = np.zeros((decisions, TRAITS), np.float32)

    def of_options(layers: Layers, rows: np.ndarray, choices: np.ndarray) -> Layers:
        found = signals(layers, rows)
        of_traits = _share(choices, merits, aims.variety, wants[-1], found[-1], of_wants)
        return backward(layers, found, of_traits)

    return Weights(
        travel=of_options(weights.travel, diary.travel[:travel], diary.travel_choices[:travel]),
        dealing=of_options(
            weights.dealing, diary.dealing[:dealing], diary.dealing_choices[:dealing]
        ),
        wants=backward(weights.wants, wants, of_wants),
        critic=backward(weights.critic, judged, advantages[:, None]),
        hunch=_of_hunches(weights.hunch, diary.hunches[:hunches], diary.truths[:hunches]),
    )


def _of_hunches(layers: Layers, rows: np.ndarray, truths: np.ndarray) -> Layers:
    found, misses = signals(layers, rows), []
    parts = np.split(found[-1], [NATIONS, 2 * NATIONS], axis=1)
    for scores, truth in zip(parts, truths.T[:, :, None], strict=True):
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        odds /= odds.sum(axis=1, keepdims=True)
        misses.append(((np.arange(odds.shape[1]) == truth) - odds) * (truth != UNKNOWN))
    return backward(layers, found, np.hstack(misses))


@jit
def _advantages(decisions: np.ndarray, values: np.ndarray, vigilance: float) -> np.ndarray:
    """How much better than the critic expected each decision turned out."""
    found = np.empty(len(decisions), np.float32)
    for index in range(len(decisions) - 1, -1, -1):
        outcome = decisions[index].won - vigilance * decisions[index].exploited
        then = decisions[index].next
        if then:
            outcome = _DISCOUNT * (values[then] + _FORESIGHT * found[then])
        found[index] = outcome - values[index]
    return found


@jit
def _share(
    choices: np.ndarray,
    merits: np.ndarray,
    variety: float,
    wants: np.ndarray,
    traits: np.ndarray,
    of_wants: np.ndarray,
) -> np.ndarray:
    """A score is wants times traits. Gives the traits' slopes, and adds to the wants'."""
    of_traits = np.empty(traits.shape, np.float32)
    for index, choice in enumerate(choices):
        at = choice.decision
        slope = np.float32(merits[at] * choice.surprise + variety * choice.variety)
        for trait in range(TRAITS):
            of_wants[at, trait] += slope * traits[index, trait]
            of_traits[index, trait] = slope * wants[at, trait] * (traits[index, trait] > 0)
    return of_traits
