"""`fogtable/MinesweeperVector-v0`: many games of Minesweeper, stepped together in NumPy."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from fogtable.core.errors import malformed
from fogtable.core.validation import quote
from fogtable.envs.arguments import (
    action_numbers,
    checked_render_mode,
    checked_switch,
    positive,
    require_reset,
)
from fogtable.envs.minefields import COVERED, Codes, Indexes, Minefields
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
        max_episode_steps: int | None = None,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **config: Any,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode, self.metadata["render_modes"])
        self._config = chosen = read_config(config)
        if checked_switch(flags, "flags") or chosen.no_guess:
            raise malformed("flags and no_guess need make_vec of fogtable/Minesweeper-v0.")
        self.autoreset_mode = _read_mode(autoreset_mode)
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.num_envs = count = positive(num_envs, "num_envs")
        self._cells = cells = chosen.width * chosen.height
        if count * cells > MAX_CELLS:
            raise malformed(f"num_envs must be at most {MAX_CELLS // cells:,} for this board.")
        self._max_steps = 2 * cells if max_steps is None else positive(max_steps, "max_steps")
        if max_episode_steps is not None:
            self._max_steps = min(self._max_steps, positive(max_episode_steps, "max_episode_steps"))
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
        """`options={"reset_mask": flags}` starts only those games again."""
        chosen = self._read_reset_mask(options)
        if isinstance(seed, list | tuple | np.ndarray):
            raise malformed("seed must be one integer, from which every board is dealt.")
        super().reset(seed=seed)
        self._restart(chosen)
        self._was_reset = True
        return self._boards(), self._info()

    def step(self, actions: Any) -> tuple[Codes, NDArray[np.float64], Flags, Flags, Info]:
        """Under next-step autoreset, the action for a game that has just ended is ignored."""
        require_reset(self._was_reset)
        if self.autoreset_mode is AutoresetMode.DISABLED and self._ended.any():
            raise ResetNeeded('A game has ended. Call reset(options={"reset_mask": ended}) first.')
        cells = action_numbers(actions, self.num_envs, self._cells)
        fields, playing = self._fields, ~self._ended
        fields.cover(self._ended.nonzero()[0])
        legal = playing & (fields.shown.take(self._first_spots + cells) == COVERED)
        moving = legal.nonzero()[0]
        lost = fields.open(moving, cells[moving], self.np_random)
        rewards = (fields.covered == self._config.mines).astype(np.float64)
        rewards[lost] = -1
        self._steps = (self._steps + 1) * playing
        terminated = rewards != 0
        truncated = ~terminated & (self._steps >= self._max_steps)
        self._terminated, self._ended = terminated.copy(), terminated | truncated
        info = {**self._info(), "legal": legal, "_legal": playing}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and self._ended.any():
            self._restart_at_once(info)
        return self._boards(), rewards, terminated, truncated, info

    def action_masks(self) -> Flags:
        """A row for each game."""
        require_reset(self._was_reset)
        masks: Flags = self._fields.shown == COVERED
        masks[self._terminated] = False
        return masks

    def render(self) -> tuple[Pixels, ...] | None:
        require_reset(self._was_reset)
        return tuple(map(picture, self._boards())) if self.render_mode else None

    def _read_reset_mask(self, options: Info | None) -> Indexes:
        if not options:
            return np.arange(self.num_envs)
        if not isinstance(options, dict) or options.keys() != {"reset_mask"}:
            raise malformed("The only option of reset is reset_mask.")
        mask = options["reset_mask"]
        if not isinstance(mask, np.ndarray) or (mask.dtype, mask.shape) != (bool, (self.num_envs,)):
            raise malformed(f"reset_mask must be an array of {self.num_envs} booleans.")
        return mask.nonzero()[0]

    def _restart(self, games: Indexes) -> None:
        self._fields.cover(games)
        self._steps[games] = self._terminated[games] = self._ended[games] = 0

    def _restart_at_once(self, info: Info) -> None:
        """Moves what the ended games last showed to `final_obs` and `final_info`."""
        ended = self._ended.copy()
        games = ended.nonzero()[0]
        boards = self._fields.shown[games].reshape(-1, self._config.height, self._config.width)
        final_obs, final_info = np.full(self.num_envs, None), {}
        final_obs[games] = np.fromiter(boards, object, len(games))
        for key, at_the_start in (("action_mask", 1), ("cleared", 0), ("legal", False)):
            now, final = info[key], np.zeros(info[key].shape, info[key].dtype)
            final[games], now[games] = now[games], at_the_start
            final_info[key], final_info[f"_{key}"] = final, ended
        info.update(final_obs=final_obs, final_info=final_info, _legal=~ended)
        info.update(_final_obs=ended, _final_info=ended)
        self._restart(games)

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


def _read_mode(asked: AutoresetMode | str) -> AutoresetMode:
    try:
        return AutoresetMode(asked)
    except ValueError:
        modes = ", ".join(mode.value for mode in AutoresetMode)
        raise malformed(f"autoreset_mode must be one of {modes}, not {quote(asked)}.") from None
