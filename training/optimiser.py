"""SOAP (Vyas and others, 2024): Adam, along the axes in which a layer's slopes are independent."""

import numpy as np

_MOMENTUM, _MEMORY, _DECAY = 0.9, 0.995, 0.02
_STEPS_PER_TURN = 25


class Optimiser:
    def __init__(self, layer: np.ndarray) -> None:
        self._layer, self._steps = layer, 0
        self._mean, self._square = np.zeros_like(layer), np.zeros_like(layer)
        self._spreads = [np.zeros((size, size), np.float32) for size in layer.shape]

    def climb(self, slope: np.ndarray, rate: float) -> None:
        if not slope.any():
            return
        for spread, side in zip(self._spreads, (slope, slope.T), strict=True):
            spread += (1 - _MEMORY) * (side @ side.T - spread)
        if self._steps % _STEPS_PER_TURN == 0 or self._steps < _STEPS_PER_TURN:
            self._axes = [np.linalg.eigh(spread).eigenvectors for spread in self._spreads]
        self._steps += 1
        left, right = self._axes
        self._mean += (1 - _MOMENTUM) * (slope - self._mean)
        self._square += (1 - _MEMORY) * ((left.T @ slope @ right) ** 2 - self._square)
        size = np.sqrt(self._square / (1 - _MEMORY**self._steps))
        step = left.T @ self._mean @ right / (size + 1e-3 * size.mean() + 1e-12)
        self._layer += rate * (left @ np.clip(step, -1, 1) @ right.T - _DECAY * self._layer)
