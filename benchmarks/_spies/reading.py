"""Each `mastermind`'s identity, by the likelihood of its actions under its own code."""

from collections import defaultdict
from itertools import permutations
from math import prod

from fogtable.games.spy_alley.bots.mastermind import identity_odds
from fogtable.games.spy_alley.bots.mastermind.guard import next_player, readiness, threats
from fogtable.games.spy_alley.bots.mastermind.hunches import Weights, hunches, normalised
from fogtable.games.spy_alley.rules.actions import Accuse, Action, RollDie
from fogtable.games.spy_alley.rules.board import NATIONALITIES, Nationality
from fogtable.games.spy_alley.rules.game_board import ChoosingIdentity, Eliminating, StartOfTurn
from fogtable.games.spy_alley.views.view import View

_SLACK = 1e-3
"""For what the model leaves out: the identities that a bot has seen, and its open-table play."""


class Reading:
    """Purchases are the same under every identity, and routes nearly so: neither counts."""

    def __init__(self) -> None:
        self._weights: dict[int, Weights] = defaultdict(lambda: dict.fromkeys(NATIONALITIES, 1.0))

    def watch(self, public: View, action: Action | None) -> None:
        seat = public.phase.seat
        if isinstance(public.phase, ChoosingIdentity):
            self._weights[seat] = self._after_choice(public)
        elif isinstance(action, Accuse) or (
            isinstance(public.phase, StartOfTurn)
            and any(threats(public, spy) for spy in public.opponents)
        ):
            self._weights[seat] = normalised(
                {
                    identity: weight * (_likelihood(_posing(public, identity), action) + _SLACK)
                    if identity in public.could_be(public.players[seat - 1])
                    else 0
                    for identity, weight in self._weights[seat].items()
                }
            )

    def odds(self, view: View) -> dict[int, Weights]:
        """For each opponent, given that no two players have one identity."""
        own = {
            spy.seat: {each: self._weights[spy.seat][each] + 1e-9 for each in view.could_be(spy)}
            for spy in view.opponents
        }

        def room(seat: int, identity: Nationality) -> float:
            others = (weights for other, weights in own.items() if other != seat)
            return prod(
                sum(weights.values()) - weights.get(identity, 0) + 1e-12 for weights in others
            )

        return {
            seat: normalised({each: weight * room(seat, each) for each, weight in weights.items()})
            for seat, weights in own.items()
        }

    def _after_choice(self, public: View) -> Weights:
        heir = public.players[public.phase.seat - 1]
        loser = public.players[heir.dossier.takeovers[-1].seat - 1]
        after = dict.fromkeys(NATIONALITIES, 1e-12)
        for kept, offered in permutations(NATIONALITIES, 2):
            if offered not in loser.dossier.ruled_out and kept not in heir.dossier.ruled_out:
                pair = self._weights[heir.seat][kept] * self._weights[loser.seat][offered]
                for chosen, odds in identity_odds(_posing(public, kept), kept, offered).items():
                    after[chosen] += pair * odds
        return normalised(after)


def _posing(public: View, identity: Nationality) -> View:
    """What the player to move would see, if they had this identity."""
    seat = public.phase.seat
    players = [
        spy._replace(identity=identity) if spy.seat == seat else spy for spy in public.players
    ]
    return public._replace(seat=seat, players=tuple(players))


def _likelihood(view: View, action: Action | None) -> float:
    me = view.me
    if isinstance(view.phase, Eliminating) and isinstance(action, Accuse):
        target = view.players[action.target_player_id - 1]
        return hunches(view, target).get(action.nationality, 0) if view.could_be(target) else 0
    spy = next_player(view)
    challenge = max(readiness(me, me.identity, spy, len(view.opponents)), 0) / 100
    if isinstance(action, Accuse):
        return challenge if action.nationality in view.could_be(spy) else 0
    # A player in reach of a win who rolls the die has no card for it.
    could_win = isinstance(action, RollDie) and me.identity in threats(view, me)
    return (1 - challenge) ** len(threats(view, spy)) * (5 / 6) ** (me.move_card_count * could_win)
