"""Trains a model on whole games with TRL. Any field of `GRPOConfig` is an option.

pip install trl jmespath
python grpo_games.py --max_completion_length 8192 --output_dir trained

The model must be able to call tools, and that length has to hold a whole game.
"""

import json

from datasets import Dataset
from transformers import HfArgumentParser
from trl import GRPOConfig, GRPOTrainer

import fogtable

parser = HfArgumentParser(GRPOConfig)
parser.add_argument("--model", default="Qwen/Qwen3-0.6B")
parser.add_argument("--board", type=json.loads, default={"width": 6, "height": 6, "mines": 5})
config, chosen = parser.parse_args_into_dataclasses()


class Minesweeper:
    """TRL offers the model each method but `reset` and `get_reward` as a tool."""

    def __init__(self):
        self.env = fogtable.TextEnv("beginner", config=chosen.board, reward="dense")

    def reset(self, seed, **row):
        self.total = 0.0
        return self.env.reset(seed=seed)[0]

    def play(self, move: dict) -> str:
        """Plays one move, and gives the next position.

        Args:
            move: The JSON object that is your ANSWER.
        """
        prompt, reward, *_ = self.env.step(move)
        self.total += reward
        return prompt

    def get_reward(self):
        return self.total


system = f"{Minesweeper().env.system} Send each ANSWER through the tool, until the game is over."
prompt = [{"role": "system", "content": system}, {"role": "user", "content": ""}]
# The rollouts of one group share a row, and so a deal.
data = Dataset.from_list([{"prompt": prompt, "seed": seed} for seed in range(10_000)])
GRPOTrainer(chosen.model, args=config, train_dataset=data, environment_factory=Minesweeper).train()
