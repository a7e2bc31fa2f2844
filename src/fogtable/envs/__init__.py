"""The games as reinforcement-learning environments. Importing this registers Gymnasium's."""

try:
    import gymnasium
    import pettingzoo  # type: ignore[import-untyped]  # noqa: F401
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"fogtable.envs needs {error.name}. Install the rl extra: pip install 'fogtable[rl]'",
        name=error.name,
    ) from None

gymnasium.register("fogtable/Minesweeper-v0", "fogtable.envs.minesweeper:MinesweeperEnv")
