"""Serves a suite as an OpenEnv environment, with a game for each WebSocket session.

pip install openenv
python openenv_server.py --suite beginner --reward dense
"""

import argparse
import json

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_app
from pydantic import model_validator

import fogtable

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--suite", default="beginner")
parser.add_argument("--reward", default="outcome")
parser.add_argument("--port", type=int, default=8001)
chosen = parser.parse_args()
# A bad option fails now, and not in a session.
fogtable.TextEnv(chosen.suite, reward=chosen.reward)


class Reply(Action):
    reply: str

    @model_validator(mode="before")
    @classmethod
    def from_any_object(cls, sent):
        """verifiers sends a reply that is all JSON as it is. The referee must judge that too."""
        return sent if isinstance(sent.get("reply"), str) else {"reply": json.dumps(sent)}


class Prompt(Observation):
    prompt: str
    system: str = ""


class Games(Environment[Reply, Prompt, State]):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self):
        super().__init__()
        self.env, self._state = fogtable.TextEnv(chosen.suite, reward=chosen.reward), State()

    def reset(self, seed=None, episode_id=None, index=None):
        prompt, _ = self.env.reset(seed=seed, index=index)
        self._state = State(episode_id=episode_id)
        return Prompt(prompt=prompt, system=self.env.system)

    def step(self, action):
        prompt, reward, terminated, truncated, _ = self.env.step(action.reply)
        self._state.step_count += 1
        return Prompt(prompt=prompt, reward=reward, done=terminated or truncated)

    @property
    def state(self):
        return self._state


uvicorn.run(create_app(Games, Reply, Prompt, max_concurrent_envs=128), port=chosen.port)
