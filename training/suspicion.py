"""`detective`'s suspicions on arrays. It is a sparring partner, so they need only be close."""

import numpy as np

from fogtable.games.spy_alley.bots import detective as real
from fogtable.games.spy_alley.bots.mastermind.facts import NATIONS
from fogtable.games.spy_alley.bots.mastermind.measures import set_odds
from training.compiled import inner
from training.table import SHOPPING_STYLES

_LOG_RATES = np.log([real._OWN, real._DECOY, real._IGNORED, real._OWN_ON_A_WHIM, real._WHIM])
_TABLE_ODDS = np.array([odds for odds, _ in real._TABLES])
_TABLE_STYLES = np.array([styles for _, styles in real._TABLES])
_DOUBT = real._DOUBT


@inner
def read(spy: np.void) -> None:
    """Sets the weight of each style and identity, by this player's scorecard alone."""
    _update(spy)
    for nation in range(NATIONS):
        is_doubted = spy.wrongly_called[nation] or (spy.named[nation] and not spy.takeovers)
        for style in range(SHOPPING_STYLES):
            spy.reading[style, nation] *= 0 if spy.ruled_out[nation] else _DOUBT**is_doubted
    total = spy.reading.sum()
    for style, nation in np.ndindex(spy.reading.shape):
        spy.reading[style, nation] /= total


@inner
def _update(spy: np.void) -> None:
    fits = np.empty((len(_LOG_RATES), NATIONS))
    for role, nation in np.ndindex(fits.shape):
        fits[role, nation] = (
            _LOG_RATES[role, 0] * spy.bought[nation]
            + _LOG_RATES[role, 1] * spy.passed_up[nation]
            + _LOG_RATES[role, 2] * spy.headed_for[nation]
            + _LOG_RATES[role, 3] * spy.turned_away[nation]
        )
    own, decoy, ignored, own_whim, whim = fits[0], fits[1], fits[2], fits[3], fits[4]
    for nation in range(NATIONS):
        plain, covered = ignored.sum() - ignored[nation] + own[nation], 0.0
        for other in range(NATIONS):
            if other != nation:
                covered += np.exp(plain - ignored[other] + decoy[other]) / (NATIONS - 1)
        erratic = np.exp(whim.sum() - whim[nation] + own_whim[nation])
        for style, likelihood in enumerate((np.exp(plain), covered, erratic)):
            spy.reading[style, nation] = spy.prior[style, nation] * likelihood + 1e-250


@inner
def start_chapter(heir: np.void, before: np.void, victim: np.void) -> None:
    """After a takeover, the heir is who they were `before`, or who the victim was."""
    _update(before)
    read(victim)
    total = before.reading.sum()
    for style, nation in np.ndindex(heir.prior.shape):
        taken = before.reading[style].sum() * victim.reading[:, nation].sum()
        heir.prior[style, nation] = (before.reading[style, nation] + taken) / total


@inner
def suspecting(table: np.ndarray, me: np.void) -> np.ndarray:
    """The table with `detective`'s odds."""
    seen = table.copy()
    for spy in seen:
        spy.hunch.fill(0)
        for kind in range(len(_TABLE_ODDS)):
            weight = _TABLE_ODDS[kind]
            for other in table:
                if other.seat != me.seat and other.seat != spy.seat:
                    weight *= _fit(other, kind)
            for style, nation in np.ndindex(spy.reading.shape):
                spy.hunch[nation] += (
                    weight * _TABLE_STYLES[kind, style] * spy.reading[style, nation]
                )
        total = spy.hunch.sum()
        for nation in range(NATIONS):
            spy.face_value[nation] = spy.hunch[nation] = spy.hunch[nation] / total
    set_odds(seen, me)
    return seen


@inner
def _fit(spy: np.void, kind: int) -> float:
    fit = 0.0
    for style, nation in np.ndindex(spy.reading.shape):
        fit += _TABLE_STYLES[kind, style] * spy.reading[style, nation]
    return fit
