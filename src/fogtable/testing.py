"""One conformance check for every game, ours and plug-ins alike."""

import json
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from math import isfinite
from typing import Any

from fogtable.core import registry
from fogtable.core.chance import Chance
from fogtable.core.errors import Rejected
from fogtable.core.game import AnyGame, Json, Outcome, Viewer
from fogtable.core.hosting import hosting_faults, view_fault
from fogtable.core.match import Match, new_match
from fogtable.core.position import ENVELOPE, Position, visible_events
from fogtable.core.record import replay

__all__ = ["check_game"]

Policy = Callable[[Sequence[Any], Chance], Any]
_PROBES = 6


@dataclass
class _Met:
    """What the games so far have shown."""

    other_secrets: bool = False
    payoffs: bool | None = None


def check_game(
    game: str | AnyGame,
    config: Mapping[str, Any] | None = None,
    *,
    games: int = 10,
    seed: str = "check",
    max_actions: int = 300,
    policy: Policy | None = None,
    secrets: bool = True,
) -> None:
    """Plays random games, and raises `AssertionError` at the first broken contract.

    It checks that legal actions agree with `apply`, inputs stay unchanged, states and actions
    survive JSON, replay is exact, and dealing the secrets again changes nothing that a viewer
    sees. It also checks that the game can share a server with those that are installed.
    `policy` picks from the legal actions, for games that random play ends too soon.
    `secrets=False` is for a game that hides nothing.
    """
    rules = registry.find_game(game) if isinstance(game, str) else game
    met = _Met()
    for number in range(games):
        match = new_match(rules, config, f"{seed}/{number}")
        try:
            _play(match, Chance(seed, number), max_actions, policy, met)
        except AssertionError as error:
            error.add_note(f"With seed '{seed}/{number}', after {match.last_action_id} actions.")
            raise
    _require(
        met.other_secrets or not secrets,
        "shuffle_secrets never changed a state, so no leak could have been found. If the game "
        "hides nothing, pass secrets=False",
    )
    faults = list(hosting_faults(rules, registry.games()))
    _require(not faults, "; ".join(faults))


def _play(match: Match, chance: Chance, max_actions: int, policy: Policy | None, met: _Met) -> None:
    game = match.game
    seats = range(1, game.seats(match.position.config) + 1)
    seen: list[Any] = []
    while not match.outcome and match.last_action_id < max_actions:
        position = match.position
        legal = game.legal_actions(position.state)
        _require(position.to_move in seats and legal, "a running game has no legal move")
        action = policy(legal, chance) if policy else chance.choice(legal)
        seen += [action, chance.choice(legal)]
        probes = [action, *(chance.choice(seen) for _ in range(_PROBES))]
        before = deepcopy(position.state)
        _check_storage(position)
        _check_actions(position, legal, probes)
        _check_forfeit(position, chance.choice(seats), met)
        for viewer in (None, *seats):
            twin = position._replace(state=game.shuffle_secrets(position.state, viewer, chance))
            met.other_secrets |= twin.state != position.state
            _check_secrecy(position, twin, viewer, probes)
        match.act(action)
        _require(position.state == before, "a method changed the state that it was given")
    _check_storage(match.position)
    if match.outcome:
        _require(game.to_move(match.position.state) is None, "a seat is to move after the end")
        _check_outcome(match.outcome, len(seats), met)
    try:
        again = replay(_through_json(match.record()), game)
    except Rejected as error:
        raise AssertionError(f"the record does not replay: {error}") from None
    _require(again.position.state == match.position.state, "the replay ends in another state")


def _check_storage(position: Position) -> None:
    game, state = position.game, position.state
    stored = _through_json(game.dump_state(state))
    _require(game.load_state(stored) == state, "the state does not survive JSON")
    config = game.read_config(_through_json(game.dump_config(position.config)))
    _require(config == position.config, "the config does not survive JSON")


def _check_actions(position: Position, legal: Sequence[Any], probes: Sequence[Any]) -> None:
    for action in probes:
        taken = sorted(ENVELOPE.intersection(position.game.dump_action(action)))
        _require(not taken, f"an action cannot have the fields {taken}, which the table reads")
        result = _attempt(position, action, position.to_move)
        moved = isinstance(result, Position) and result is not position
        _require(moved == (action in legal), f"legal_actions and apply disagree on {action}")
        if moved:
            typed, _ = position.act(action)
            _require(result == typed, f"{action} gives another state when sent again as JSON")


def _check_forfeit(position: Position, seat: int, met: _Met) -> None:
    after, _ = position.forfeit(seat, "resigned")
    _require(after.to_move != seat, f"seat {seat} is to move after it forfeits")
    if after.outcome:
        _check_outcome(after.outcome, after.game.seats(after.config), met)
    else:
        _require(after.game.legal_actions(after.state), "a forfeit leaves no legal move")
    _check_storage(after)


def _check_outcome(outcome: Outcome, seats: int, met: _Met) -> None:
    _require(len(outcome.ranks) == seats, "the outcome must rank every seat")
    payoffs = outcome.payoffs
    # A forfeit without them would be a way out of a losing hand.
    _require(
        met.payoffs in (None, payoffs is not None),
        "some outcomes have payoffs and some do not; a forfeit's needs them too",
    )
    met.payoffs = payoffs is not None
    if payoffs is not None:
        is_whole = len(payoffs) == seats and all(map(isfinite, payoffs))
        _require(is_whole, "payoffs must hold a finite number for every seat")


def _check_secrecy(position: Position, twin: Position, viewer: Viewer, probes: list[Any]) -> None:
    game = position.game
    who = f"seat {viewer}" if viewer else "a spectator"
    _require(_sight(position, viewer) == _sight(twin, viewer), f"the view of {who} leaks a secret")
    if viewer == position.to_move:
        same = game.legal_actions(position.state) == game.legal_actions(twin.state)
        _require(same, f"the legal actions of {who} leak a secret")
    for action in probes if viewer else ():
        ours, theirs = _attempt(position, action, viewer), _attempt(twin, action, viewer)
        if isinstance(ours, dict) or isinstance(theirs, dict):
            _require(ours == theirs, f"the error that {who} gets for {action} leaks a secret")
    if probes[0] in game.legal_actions(twin.state):
        (one, move), (other, twin_move) = position.act(probes[0]), twin.act(probes[0])
        if move and twin_move:
            seen = [visible_events(game, each.events, viewer) for each in (move, twin_move)]
            # The events may differ only if the next views do too.
            is_safe = seen[0] == seen[1] or _sight(one, viewer) != _sight(other, viewer)
            _require(is_safe, f"the events that {who} sees leak a secret")


def _sight(position: Position, viewer: Viewer) -> tuple[Any, Json, str]:
    view = position.game.view(position.state, viewer)
    fields = _through_json(position.game.dump_view(view))
    if fault := view_fault(fields):
        raise AssertionError(fault)
    return view, fields, position.game.text(view)


def _attempt(position: Position, action: Any, seat: int | None) -> Position | Json:
    """The position after the action is sent as JSON, or the error."""
    try:
        return position.act(_through_json(position.game.dump_action(action)), seat)[0]
    except Rejected as error:
        return error.to_json()


def _through_json(data: Json) -> Json:
    copy: Json = json.loads(json.dumps(data))
    return copy


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise AssertionError(problem)
