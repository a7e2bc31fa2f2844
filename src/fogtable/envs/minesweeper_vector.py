"""`fogtable/MinesweeperVector-v0`: many games of Minesweeper, stepped together in NumPy."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from fogtable.core.errors import malformed
from fogtable.envs.arguments import (
    action_numbers,
    checked_render_mode,
    checked_switch,
    positive,
    refuse_options,
    require_reset,
)
from fogtable.envs.minefields import COVERED, Codes, Minefields
from fogtable.envs.tiles import SYMBOLS, Pixels, picture
from fogtable.games.minesweeper.rules.config import read_config

Info = dict[str, Any]
Flags = NDArray[np.bool_]

MAX_CELLS = 2**26
"""On all the boards together."""


class MinesweeperVectorEnv(VectorEnv[Codes, NDArray[np.int64], Any]):
    """What `make_vec` makes of `fogtable/Minesweeper-v0`, but for how a seed deals the mines."""

    metadata = {  # noqa: RUF012
        "render_modes": ["rgb_array"],
        "render_fps": 4,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int = 1,
        *,
        flags: bool = False,
        max_steps: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **config: Any,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode, self.metadata["render_modes"])
        self._config = chosen = read_config(config)
        if checked_switch(flags, "flags") or chosen.no_guess:
            raise malformed("flags and no_guess need make_vec of fogtable/Minesweeper-v0.")
        if autoreset_mode not in (AutoresetMode.NEXT_STEP, AutoresetMode.NEXT_STEP.value):
            raise malformed(
                "autoreset_mode must be NextStep: a game restarts a step after its end."
            )
        self.num_envs = count = positive(num_envs, "num_envs")
        self._cells = cells = chosen.width * chosen.height
        if count * cells > MAX_CELLS:
            raise malformed(f"num_envs must be at most {MAX_CELLS // cells:,} for this board.")
        self._max_steps = 2 * cells if max_steps is None else positive(max_steps, "max_steps")
        shape = chosen.height, chosen.width
        self.single_observation_space = spaces.Box(0, len(SYMBOLS) - 1, shape, np.int8)
        self.single_action_space = spaces.Discrete(cells)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self._fields = Minefields(chosen, count)
        self._first_spots = np.arange(count) * cells
        self._steps = np.zeros(count, np.int64)
        self._terminated: Flags = np.zeros(count, bool)
        self._ended: Flags = np.zeros(count, bool)
        self._was_reset = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Codes, Info]:
        refuse_options(options)
        if isinstance(seed, list | tuple | np.ndarray):
            raise malformed("seed must be one integer, from which every board is dealt.")
        super().reset(seed=seed)
        self._fields.cover(np.arange(self.num_envs))
        self._steps[:] = self._terminated[:] = self._ended[:] = 0
        self._was_reset = True
        return self._boards(), self._info()

    def step(self, actions: Any) -> tuple[Codes, NDArray[np.float64], Flags, Flags, Info]:
        """A game that ended at the last step starts again, and its action is ignored."""
        require_reset(self._was_reset)
        cells = action_numbers(actions, self.num_envs, self._cells)
        fields, playing = self._fields, ~self._ended
        fields.cover(self._ended.nonzero()[0])
        legal = playing & (fields.shown.take(self._first_spots + cells) == COVERED)
        moving = legal.nonzero()[0]
        lost = fields.open(moving, cells[moving], self.np_random)
        rewards = (fields.covered == self._config.mines).astype(np.float64)
        rewards[lost] = -1
        self._steps = (self._steps + 1) * playing
        self._terminated = terminated = rewards != 0
        truncated = ~terminated & (self._steps >= self._max_steps)
        self._ended = terminated | truncated
        info = {**self._info(), "legal": legal, "_legal": playing}
        return self._boards(), rewards, terminated.copy(), truncated, info

    def action_masks(self) -> Flags:
        """A row for each game."""
        require_reset(self._was_reset)
        masks: Flags = self._fields.shown == COVERED
        masks[self._terminated] = False
        return masks

    def render(self) -> tuple[Pixels, ...] | None:
        require_reset(self._was_reset)
        return tuple(map(picture, self._boards())) if self.render_mode else None

    def _boards(self) -> Codes:
        return self._fields.shown.reshape(-1, self._config.height, self._config.width).copy()

    def _info(self) -> Info:
        """Gymnasium pairs each key with one that says which games have it."""
        cleared = (self._cells - self._fields.covered) / (self._cells - self._config.mines)
        return {
            "action_mask": self.action_masks().view(np.int8),
            "_action_mask": np.ones(self.num_envs, bool),
            "cleared": cleared,
            "_cleared": np.ones(self.num_envs, bool),
        }
