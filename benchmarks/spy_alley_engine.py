"""Spy Alley actions for each CPU-second, against PettingZoo's Leduc hold'em in the same run.

Each step lists the legal actions and plays a random one. Dealing new games is timed too.
"""

import argparse
import random
from collections.abc import Callable, Iterator, Sequence
from itertools import count, takewhile

import fogtable
from benchmarks._leduc import PEER, any_legal, leduc, race, turn_steps
from fogtable import Chance
from fogtable.games.spy_alley.game import SpyAlley
from fogtable.games.spy_alley.rules.actions import Accuse, Action, RollDie

Policy = Callable[[Sequence[Action]], Action]


def no_rash_accusation(legal: Sequence[Action]) -> Action:
    """Plays games of hundreds of actions. With any action at all, most end within ten."""
    if isinstance(legal[0], RollDie):
        legal = list(takewhile(lambda action: not isinstance(action, Accuse), legal))
    return random.choice(legal)


def engine_steps(players: int, policy: Policy) -> Iterator[None]:
    """The rules, with their events, dossiers and seeded die."""
    game = SpyAlley()
    config = game.read_config({"players": players})
    for seed in map(str, count()):
        state, step = game.setup(config, Chance(seed)), 0
        while not game.outcome(state):
            step += 1
            state, _ = game.apply(state, policy(game.legal_actions(state)), Chance(seed, step))
            yield


def match_steps(players: int, policy: Policy) -> Iterator[None]:
    """A `Match` also keeps the record, and hands back the events as the mover sees them."""
    for seed in count():
        match = fogtable.new_match("spy_alley", {"players": players}, seed)
        while not match.outcome:
            match.act(policy(match.game.legal_actions(match.position.state)))
            yield


def json_steps(players: int) -> Iterator[None]:
    for seed in count():
        match = fogtable.new_match("spy_alley", {"players": players}, seed)
        while not match.outcome:
            legal = match.legal_actions()
            if legal[0]["player_action"] == "roll_die":
                legal = [action for action in legal if "nationality" not in action]
            match.act(random.choice(legal))
            yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=5000, help="in each round")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    random.seed(0)
    runs = {
        PEER: turn_steps(leduc(), any_legal),
        "engine, 2 players": engine_steps(2, no_rash_accusation),
        "engine, 4 players": engine_steps(4, no_rash_accusation),
        "engine, 6 players": engine_steps(6, no_rash_accusation),
        "engine, 4 players, any action": engine_steps(4, random.choice),
        "Match, 4 players": match_steps(4, no_rash_accusation),
        "Match, 4 players, JSON actions": json_steps(4),
    }
    race(runs, arguments.steps, arguments.rounds, "actions")


if __name__ == "__main__":
    main()
