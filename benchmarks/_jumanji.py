"""Jumanji's Minesweeper, for `vector_env.py`. It needs only Jumanji, so another Python may run it.

Prints the steps for each CPU-second, on all of JAX's threads and without the time to compile.
"""

import sys
import time

import jax
from jumanji.environments.logic.minesweeper import Minesweeper
from jumanji.environments.logic.minesweeper.generator import UniformSamplingGenerator
from jumanji.wrappers import VmapAutoResetWrapper


def main(width: int, height: int, mines: int, games: int, steps: int) -> None:
    env = VmapAutoResetWrapper(Minesweeper(UniformSamplingGenerator(height, width, mines)))

    @jax.jit
    def choose(key: jax.Array, masks: jax.Array) -> jax.Array:
        lots = jax.random.uniform(key, (games, width * height)) * masks.reshape(games, -1)
        return jax.numpy.stack(jax.numpy.divmod(lots.argmax(axis=1), width), axis=1)

    step, spent = jax.jit(env.step), []
    state, seen = jax.jit(env.reset)(jax.random.split(jax.random.PRNGKey(0), games))
    for key in jax.random.split(jax.random.PRNGKey(1), 2 + steps):
        actions = jax.block_until_ready(choose(key, seen.observation.action_mask))
        start = time.process_time()
        state, seen = jax.block_until_ready(step(state, actions))
        spent.append(time.process_time() - start)
    print(games * steps / sum(spent[2:]))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
