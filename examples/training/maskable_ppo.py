"""Trains sb3-contrib's MaskablePPO on a small Minesweeper board, in the vector environment.

pip install sb3-contrib
python maskable_ppo.py
"""

import argparse

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import VecEnv

import fogtable.envs  # noqa: F401


class Boards(VecEnv):
    """Stable-Baselines3 has its own kind of vector environment, which resets in the same step."""

    def __init__(self, games, **config):
        self.envs = envs = gymnasium.make_vec(
            "fogtable/MinesweeperVector-v0", games, autoreset_mode="SameStep", **config
        )
        super().__init__(games, envs.single_observation_space, envs.single_action_space)

    def reset(self):
        boards, _ = self.envs.reset(seed=self._seeds[0])
        self._reset_seeds()
        return boards

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        boards, rewards, terminated, truncated, info = self.envs.step(self.actions)
        ended, infos = terminated | truncated, [{} for _ in boards]
        for game in ended.nonzero()[0]:
            infos[game]["terminal_observation"] = info["final_obs"][game]
            infos[game]["TimeLimit.truncated"] = truncated[game]
        return boards, rewards, ended, infos

    def env_method(self, name, *arguments, indices=None):
        return getattr(self.envs, name)(*arguments)  # action_masks has a row for each game

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name)] * self.num_envs

    def set_attr(self, name, value, indices=None):
        setattr(self.envs, name, value)

    def env_is_wrapped(self, wrapper, indices=None):
        return [False] * self.num_envs

    def close(self):
        self.envs.close()


class Cells(BaseFeaturesExtractor):
    """A score for each cell, from the symbols round it. Codes are names, so each gets a plane."""

    def __init__(self, space):
        super().__init__(space, features_dim=int(np.prod(space.shape)))
        self.symbols = int(space.high.max()) + 1
        self.layers = torch.nn.Sequential(
            torch.nn.Conv2d(self.symbols, 32, 3, padding=1),
            torch.nn.ReLU(),
            torch.nn.Conv2d(32, 32, 3, padding=1),
            torch.nn.ReLU(),
            torch.nn.Conv2d(32, 1, 1),
            torch.nn.Flatten(),
        )

    def forward(self, boards):
        planes = torch.nn.functional.one_hot(boards.long(), self.symbols)
        return self.layers(planes.permute(0, 3, 1, 2).float())


def win_rate(model, boards):
    """Of the first game on each board, since counting later ones would favour short games."""
    seen, results = boards.reset(), np.zeros(boards.num_envs)
    while not results.all():
        masks = boards.env_method("action_masks")
        seen, rewards, _, _ = boards.step(
            model.predict(seen, action_masks=masks, deterministic=True)[0]
        )
        results = np.where(results == 0, rewards, results)
    return (results > 0).mean()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=300_000)
steps, board = parser.parse_args().steps, {"width": 5, "height": 5, "mines": 3}

policy = {"features_extractor_class": Cells, "net_arch": {"pi": [], "vf": [64]}}
model = MaskablePPO(
    "MlpPolicy",
    Boards(256, **board),
    policy_kwargs=policy,
    n_steps=16,
    batch_size=512,
    n_epochs=3,
    learning_rate=2e-3,
    seed=0,
)
torch.nn.init.eye_(model.policy.action_net.weight)  # Each action starts as its own cell's score.
while model.num_timesteps < steps:
    model.learn(25_000, reset_num_timesteps=False)
    print(f"{model.num_timesteps:,} steps: wins {win_rate(model, Boards(2000, **board)):.1%}")
