"""`fogtable/Minesweeper-v0`: hosted Minesweeper as a Gymnasium environment."""

from typing import Any, get_args

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from fogtable.core.match import Match
from fogtable.core.position import Position
from fogtable.core.registry import find_game
from fogtable.envs.arguments import (
    action_number,
    checked_render_mode,
    checked_switch,
    match_seed,
    positive,
    refuse_options,
    require_reset,
)
from fogtable.envs.tiles import SYMBOLS, picture
from fogtable.games.minesweeper.rules.board import COVERED
from fogtable.games.minesweeper.rules.play import Action, ActionType
from fogtable.games.minesweeper.view import View

Array = NDArray[np.int8]
Info = dict[str, Any]

_CODES = bytes.maketrans(SYMBOLS.encode(), bytes(range(len(SYMBOLS))))
_ACTION_TYPES: tuple[ActionType, ...] = get_args(ActionType)


class MinesweeperEnv(gymnasium.Env[Array, np.int64]):
    """Action y * width + x opens a cell. With `flags`, two more blocks of actions flag and chord.

    Any other keyword is part of the game's config. `match` is the episode, for its record and
    review; it holds the mines, so keep it from the agent.
    """

    metadata = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 4}  # noqa: RUF012
    match: Match

    def __init__(
        self,
        *,
        flags: bool = False,
        max_steps: int | None = None,
        render_mode: str | None = None,
        **config: Any,
    ) -> None:
        self.render_mode = checked_render_mode(render_mode, self.metadata["render_modes"])
        self._game = find_game("minesweeper")
        # With the flag win, a policy could find every mine by moving flags about, at no risk.
        self._config = self._game.read_config({"flag_win": False, **config})
        self._shape = (self._config.height, self._config.width)
        self._cells = self._config.height * self._config.width
        self._flags = flags = checked_switch(flags, "flags")
        self._actions = self._cells * (len(_ACTION_TYPES) if flags else 1)
        self._max_steps = (
            2 * self._actions if max_steps is None else positive(max_steps, "max_steps")
        )
        self.observation_space = spaces.Box(0, len(SYMBOLS) - 1, self._shape, np.int8)
        self.action_space = spaces.Discrete(self._actions)
        self._was_reset = False

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        refuse_options(options)
        super().reset(seed=seed)
        dealt = Position.first(self._game, self._config, match_seed(seed, self.np_random))
        self.match, self._was_reset = Match(dealt), True
        self._steps = 0
        return self._observe()

    def step(self, action: np.int64 | int) -> tuple[Array, float, bool, bool, Info]:
        """A masked action changes nothing and earns nothing, but counts towards `max_steps`."""
        require_reset(self._was_reset)
        number = action_number(action, self._actions)
        match, reward = self.match, 0.0
        legal = bool(self._mask[number])
        if legal:
            block, cell = divmod(number, self._cells)
            y, x = divmod(cell, self._config.width)
            match.act(Action(_ACTION_TYPES[block], x, y))
            if match.outcome:
                reward = 1.0 if match.outcome.winner else -1.0
        self._steps += 1
        terminated = match.outcome is not None
        truncated = not terminated and self._steps >= self._max_steps
        board, info = self._observe()
        return board, reward, terminated, truncated, {**info, "legal": legal}

    def action_masks(self) -> NDArray[np.bool_]:
        """The current mask, under the name that sb3-contrib's MaskablePPO asks for."""
        require_reset(self._was_reset)
        return self._mask.astype(bool)

    def render(self) -> Any:
        require_reset(self._was_reset)
        if self.render_mode == "ansi":
            return self.match.text()
        if self.render_mode == "rgb_array":
            return picture(self._board(self.match.view()))
        if self.render_mode == "human":
            print(self.match.text())
        return None

    def _observe(self) -> tuple[Array, Info]:
        view = self.match.view()
        board = self._board(view)
        self._mask = self._legal(board)
        if self.render_mode == "human":
            self.render()
        cleared = int(np.count_nonzero(board <= 8)) / (self._cells - view.mines)
        return board, {"action_mask": self._mask.copy(), "cleared": cleared}

    def _board(self, view: View) -> Array:
        codes = bytearray(view.cells, "ascii").translate(_CODES)
        return np.frombuffer(codes, np.int8).reshape(self._shape)

    def _legal(self, board: Array) -> Array:
        mask = np.zeros(self._actions, np.int8)
        if self._flags:
            for kind, x, y, _ in self._game.legal_actions(self.match.position.state):
                mask[_ACTION_TYPES.index(kind) * self._cells + y * self._config.width + x] = 1
        elif not self.match.outcome:
            mask[:] = board.ravel() == SYMBOLS.index(COVERED)
        return mask
