"""Spy Alley as a PettingZoo environment, in which agents take turns (AEC)."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.utils.seeding import np_random
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from fogtable.core.errors import Rejected
from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.core.position import Position
from fogtable.core.registry import find_game
from fogtable.envs.arguments import (
    action_number,
    checked_render_mode,
    match_seed,
    positive,
    refuse_options,
    require_reset,
)
from fogtable.envs.spy_alley_actions import action_mask, numbered_actions
from fogtable.envs.spy_alley_observations import Observer, observation_size
from fogtable.games.spy_alley.rules.actions import Action

__all__ = ["env", "raw_env"]

_RENDER_MODES = ["ansi", "human"]
_ILLEGAL = "illegal_move"
_API_TEST_OPTIONS = {"options": 1}
"""PettingZoo's `api_test` demands that every environment take these."""


class SpyAlleyEnv(AECEnv):  # type: ignore[misc]
    """`player_0` has seat 1. The winner earns 1, and the losers share -1, each as they go out."""

    metadata = {  # noqa: RUF012
        "name": "spy_alley_v0",
        "render_modes": _RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(
        self, players: int = 3, *, max_steps: int | None = None, render_mode: str | None = None
    ) -> None:
        super().__init__()
        self.render_mode = checked_render_mode(render_mode, _RENDER_MODES)
        self._game = find_game("spy_alley")
        self._config = self._game.read_config({"players": players})
        self._players = players = self._game.seats(self._config)
        longest = self._game.max_actions(self._config)
        self._max_steps = longest if max_steps is None else positive(max_steps, "max_steps")
        self._generator, _ = np_random()
        self._observer = Observer(players)
        self._seats = {f"player_{seat - 1}": seat for seat in range(1, players + 1)}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self._was_reset = False
        self._numbered = {
            agent: numbered_actions(players, seat) for agent, seat in self._seats.items()
        }
        actions = len(numbered_actions(players, 1))
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (observation_size(players),), np.float32),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Json | None = None) -> None:
        if options != _API_TEST_OPTIONS:
            refuse_options(options)
        if seed is not None:
            self._generator, _ = np_random(seed)
        dealt = Position.first(self._game, self._config, match_seed(seed, self._generator))
        self._first = self._position = dealt
        self._played: list[Action | None] = []  # None for a forfeit
        self.agents = list(self._seats)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, Json] = {agent: {} for agent in self.agents}
        self._skip_agent_selection, self._was_reset = None, True
        self._pass_turn()

    def agent_iter(self, max_iter: int = 2**63) -> Any:
        require_reset(self.agents)
        return super().agent_iter(max_iter)

    def last(self, observe: bool = True) -> Any:
        require_reset(self._was_reset)
        return super().last(observe)

    def observe(self, agent: str) -> Json:
        require_reset(self._was_reset)
        state, seat = self._position.state, self._seats[agent]
        numbers = self._observer.observe(state, seat)
        return {"observation": numbers, "action_mask": action_mask(state, seat)}

    def step(self, action: Any) -> None:
        """An agent that takes a masked action forfeits, and the others play on."""
        require_reset(self.agents)
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        chosen = self._action(agent, action)
        try:
            self._position, _ = self._position.act(chosen)
            self._played.append(chosen)
        except Rejected as error:
            self._position, _ = self._position.forfeit(self._seats[agent], _ILLEGAL)
            self._played.append(None)
            self.infos[agent] = {_ILLEGAL: error.message}
        self._pass_turn()
        self._retire()

    @property
    def match(self) -> Match:
        """The episode so far, for its record. It holds every secret, so keep it from the agents."""
        require_reset(self._was_reset)
        # Played again on demand, since keeping every event would slow each step.
        match = Match(self._first)
        for action in self._played:
            if action is None:
                match.resign(cause=_ILLEGAL)
            else:
                match.act(action)
        return match

    def action_json(self, agent: str, action: int) -> Json:
        """What a number means for this agent, as the library and the HTTP API would take it."""
        return self._game.dump_action(self._action(agent, action))

    def render(self) -> str | None:
        """The table as a spectator sees it."""
        require_reset(self._was_reset)
        if self.render_mode is None:
            return None
        text = self._game.text(self._game.view(self._position.state, None))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo asks for this wherever there is `render`."""

    def _action(self, agent: str, number: Any) -> Action:
        table = self._numbered[agent]
        return table[action_number(number, len(table))]

    def _retire(self) -> None:
        """Pays and stops the agents whose game has ended. No agent earns anything before that."""
        outcome, eliminated = self._position.outcome, self._position.state.memory.eliminated
        too_long = len(self._played) >= self._max_steps
        if not (outcome or too_long or len(self.agents) + len(eliminated) > self._players):
            return
        for agent in self.agents:
            seat = self._seats[agent]
            if outcome or seat in eliminated:
                won = outcome and outcome.winner == seat
                reward = 1.0 if won else -1 / (self._players - 1)
                self.rewards[agent] = self._cumulative_rewards[agent] = reward
                self.terminations[agent] = True
            elif too_long:
                self.truncations[agent] = True
        self._deads_step_first()

    def _pass_turn(self) -> None:
        if not self._position.outcome:
            self.agent_selection = self.possible_agents[self._position.state.board.phase.seat - 1]
        if self.render_mode == "human":
            self.render()


# PettingZoo's two usual names. `step` checks order, bounds and legality, so no wrapper is needed.
env = raw_env = SpyAlleyEnv
