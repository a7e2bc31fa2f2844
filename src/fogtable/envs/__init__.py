"""The games as reinforcement-learning environments. Importing this registers them."""

try:
    import gymnasium
    import pettingzoo  # type: ignore[import-untyped]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"fogtable.envs needs {error.name}. Install the rl extra: in a checkout, run "
        'make install EXTRAS=rl or pip install ".[rl]"',
        name=error.name,
    ) from None

from fogtable.envs import spy_alley_v0

__all__ = ["spy_alley_v0"]

gymnasium.register("fogtable/Minesweeper-v0", "fogtable.envs.minesweeper:MinesweeperEnv")
gymnasium.register(
    "fogtable/MinesweeperVector-v0",
    vector_entry_point="fogtable.envs.minesweeper_vector:MinesweeperVectorEnv",
)
pettingzoo.register("aec", "fogtable/spy_alley-v0", spy_alley_v0.env)
