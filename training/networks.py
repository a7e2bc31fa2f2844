"""Networks as arrays. A row of signals holds a network's input, and then each layer's output."""

import json
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

import fogtable
from fogtable.games.spy_alley.bots.mastermind.choices import PASS, ROLL, Question, option_of
from fogtable.games.spy_alley.bots.mastermind.facts import NATIONS
from fogtable.games.spy_alley.bots.mastermind.features import dealing, evidence, situation, travel
from fogtable.games.spy_alley.bots.mastermind.judgement import ONE
from fogtable.games.spy_alley.bots.mastermind.measures import set_odds
from fogtable.games.spy_alley.bots.mastermind.scorecards import STYLES, scorecards
from training.compiled import inner

Layers = tuple[np.ndarray, ...]
"""Each has a row of weights for each input, and then the biases."""
TRAITS = 64
SECRETS = 61
"""How many numbers `critic.secrets` gives."""


class Weights(NamedTuple):
    hunch: Layers
    wants: Layers
    travel: Layers
    dealing: Layers
    critic: Layers


def _sizes() -> dict[str, Sequence[int]]:
    table = scorecards(fogtable.new_match("spy_alley", {}, "any").view())
    me = table[0]
    set_odds(table, me)
    seen = len(situation(table, me, Question(0, 0)))
    return {
        "hunch": (len(evidence(me)), 96, 48, 2 * NATIONS + len(STYLES)),
        "wants": (seen, 128, 96, TRAITS),
        "travel": (len(travel(table, me, option_of(ROLL))), TRAITS),
        "dealing": (len(dealing(table, me, option_of(PASS))), TRAITS),
        "critic": (seen + SECRETS, 128, 64, 1),
    }


SIZES = _sizes()


def untrained(random: np.random.Generator) -> Weights:
    def layers(sizes: Sequence[int]) -> Layers:
        made = [random.normal(0, (2 / m) ** 0.5, (m + 1, n)) for m, n in pairwise(sizes)]
        if len(made) > 1:
            made[-1] /= 20  # so that it starts with no opinion
        return tuple(layer.astype(np.float32) for layer in made)

    return Weights(**{name: layers(sizes) for name, sizes in SIZES.items()})


def save(weights: Weights, path: Path, names: Sequence[str]) -> None:
    def rows(layer: np.ndarray) -> str:
        whole = np.rint(layer * ONE).astype(int).tolist()
        return json.dumps(whole, separators=(",", ":")).replace("],", "],\n")

    parts = [
        f'"{name}":[\n' + ",\n".join(map(rows, getattr(weights, name))) + "]" for name in names
    ]
    path.write_text("{" + ",\n".join(parts) + "}\n")


def load(path: Path, others: Weights) -> Weights:
    """The networks that are not in the file come from `others`."""
    stored = dict(json.loads(path.read_text()))
    weights = others._replace(
        **{
            name: tuple(np.array(layer, np.float32) / ONE for layer in stored[name])
            for name in stored
        }
    )
    # Compiled code checks no bounds.
    for name, layers in weights._asdict().items():
        if [layer.shape for layer in layers] != [(m + 1, n) for m, n in pairwise(SIZES[name])]:
            raise ValueError(f"its {name} network does not fit the features")
    return weights


@inner
def think(layers: Layers, row: np.ndarray) -> np.ndarray:
    """Fills in one row, and gives its output. A network of one layer gives no negative output."""
    start = 0
    for depth in range(len(layers)):
        is_hidden = depth < max(len(layers) - 1, 1)
        _pass_on(layers[depth], row[start:], np.float32(0 if is_hidden else -np.inf))
        start += len(layers[depth]) - 1
    return row[start:]


@inner
def _pass_on(layer: np.ndarray, row: np.ndarray, floor: float) -> None:
    inputs, outputs = layer.shape[0] - 1, layer.shape[1]
    sums = row[inputs:]
    for unit in range(outputs):
        sums[unit] = layer[inputs, unit]
    # Most signals are zero. The rest go four at a time, to spare loads and stores of the sums.
    live, count = np.empty(inputs, np.uint64), 0
    for index in range(inputs):
        live[count] = index
        count += row[index] != 0
    for at in range(0, count - 3, 4):
        a, b, c, d = live[at], live[at + 1], live[at + 2], live[at + 3]
        w, x, y, z = row[a], row[b], row[c], row[d]
        for unit in range(outputs):
            sums[unit] += (
                w * layer[a, unit] + x * layer[b, unit] + y * layer[c, unit] + z * layer[d, unit]
            )
    for index in live[count - count % 4 : count]:
        signal = row[index]
        for unit in range(outputs):
            sums[unit] += signal * layer[index, unit]
    for unit in range(outputs):
        sums[unit] = max(sums[unit], floor)


@inner
def softmax(scores: np.ndarray, out: np.ndarray) -> None:
    top, total = scores.max(), 0.0
    for index in range(len(scores)):
        out[index] = np.exp(scores[index] - top)
        total += out[index]
    for index in range(len(scores)):
        out[index] /= total


def signals(layers: Layers, rows: np.ndarray) -> list[np.ndarray]:
    """The columns of the input, and of each layer's output."""
    return np.split(rows, np.cumsum([len(layer) - 1 for layer in layers]), axis=1)


def forward(layers: Layers, inputs: np.ndarray) -> list[np.ndarray]:
    found = [inputs]
    for layer in layers:
        out = found[-1] @ layer[:-1]
        out += layer[-1]
        found.append(out if layer is layers[-1] else np.maximum(out, 0, out=out))
    return found


def backward(layers: Layers, found: Sequence[np.ndarray], slope: np.ndarray) -> Layers:
    """The slope of each weight, from that of the last layer's sums."""
    slopes = []
    for depth in reversed(range(len(layers))):
        slopes.append(np.vstack([found[depth].T @ slope, slope.sum(axis=0)]))
        if depth:
            slope = slope @ layers[depth][:-1].T
            slope *= found[depth] > 0
    return tuple(reversed(slopes))
