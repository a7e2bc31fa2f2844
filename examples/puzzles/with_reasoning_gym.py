"""Registers the puzzles with reasoning-gym, as the data set `minesweeper`.

pip install reasoning-gym
python with_reasoning_gym.py
"""

from dataclasses import dataclass
from typing import Any

import reasoning_gym
from reasoning_gym.dataset import ProceduralDataset

from fogtable import puzzles


@dataclass
class MinesweeperConfig:
    level: str | None = None
    task: str = "safest"
    seed: int | None = None
    size: int = 500


class MinesweeperDataset(ProceduralDataset):
    def __init__(self, config: MinesweeperConfig) -> None:
        super().__init__(config, config.seed, config.size)
        self._data = puzzles.generate(
            self.size, seed=self.seed, level=config.level, task=config.task
        )

    def __getitem__(self, index: int) -> dict[str, Any]:
        line = self._data[index].to_json()
        about = {"source_dataset": "minesweeper", "source_index": index, "puzzle": line["puzzle"]}
        return {"question": line["prompt"], "answer": line["answer"], "metadata": about}

    def score_answer(self, answer: str | None, entry: dict[str, Any]) -> float:
        # reasoning-gym's trainers pass on what is between <answer> tags, which may be bare JSON.
        return puzzles.reward([f"ANSWER: {answer}"], puzzle=[entry["metadata"]["puzzle"]])[0]


reasoning_gym.register_dataset("minesweeper", MinesweeperDataset, MinesweeperConfig)

if __name__ == "__main__":
    data = reasoning_gym.create_dataset("minesweeper", level="pair", size=3, seed=1)
    for entry in data:
        print(entry["question"], entry["answer"], sep="\n")
        print("It scores", data.score_answer(entry["answer"], entry), end="\n\n")
