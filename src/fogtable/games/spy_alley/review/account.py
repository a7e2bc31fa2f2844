"""How one seat's game went, from facts alone."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from fogtable.core.english import count, listed
from fogtable.core.game import Outcome
from fogtable.games.spy_alley.review.steps import Step
from fogtable.games.spy_alley.rules.actions import Accuse
from fogtable.games.spy_alley.rules.board import NATIONALITIES, Nationality, full_sets, missing
from fogtable.games.spy_alley.rules.game_board import Eliminating, Player, StartOfTurn
from fogtable.games.spy_alley.views.view import view_of

_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
_FORFEITS = {"resigned": "resigned", "timed_out": "ran out of time"}


class Account:
    def __init__(self, seat: int, steps: Sequence[Step], outcome: Outcome) -> None:
        self._seat, self._outcome = seat, outcome
        self._steps = list(takewhile(lambda step: step.before.board.at(seat).active, steps))
        self._last = self._steps[-1]
        self._player = self._last.before.board.at(seat)
        self._went_out = not self._last.after.board.at(seat).active

    @property
    def place(self) -> int:
        return self._outcome.ranks[self._seat - 1]

    @property
    def last_move(self) -> int | None:
        return self._last.number if self._went_out or self._outcome.winner == self._seat else None

    def sentences(self) -> list[str]:
        """The first says how the seat's game ended."""
        return [*self._ending(), *self._swap(), self._standing(), *self._warning()]

    def _ending(self) -> Iterator[str]:
        move, winner = self._last.move, self._outcome.winner
        when = f"{'at' if move.type == 'action' else 'after'} move {self._last.number}"
        if not self._last.number:
            when = "before the first move"
        who = f"Seat {self._seat}, the {self._player.identity} spy,"
        if winner == self._seat:
            at_embassy = self._outcome.reason == "by_embassy"
            yield f"{who} won {when}, {'at the embassy' if at_embassy else 'as the last spy left'}."
        elif not self._went_out:
            end = f"seat {winner} won" if winner else "the game was stopped"
            yield f"{who} stayed in until {end} {when}."
        elif move.type == "forfeit":
            yield f"{who} {_FORFEITS.get(str(move.cause), 'forfeited')} {when}."
        elif move.seat == self._seat:
            yield f"{who} went out {when}, by a wrong accusation."
            yield from self._wrong_accusation(move.action)
        else:
            is_free = isinstance(self._last.before.board.phase, Eliminating)
            deed = "guessed right, for free, in the alley" if is_free else "made a right accusation"
            yield f"{who} went out {when}, when seat {move.seat} {deed}."
            yield self._purchases()

    def _wrong_accusation(self, accusation: Accuse) -> Iterator[str]:
        target, guess = accusation.target_player_id, accusation.nationality
        state = self._last.before
        possible = view_of(state, self._seat).possible(target)
        truth = state.board.at(target).identity
        yield f"Seat {self._seat} called seat {target} {guess}, and the truth was {truth}."
        were = "1 identity was" if len(possible) == 1 else f"{len(possible)} identities were"
        yield f"For all that seat {self._seat} knew, {were} still possible: {listed(possible)}."

    def _purchases(self) -> str:
        identity, dossier = self._player.identity, self._last.before.memory.dossiers[self._seat - 1]
        bought = dict(zip(NATIONALITIES, dossier.habits.bought, strict=True))
        whose = f"Seat {self._seat}'s purchases"
        own, most = bought.pop(identity), max(bought.values())
        if not own and not most:
            return f"Seat {self._seat} had bought nothing, so no purchase gave that away."
        mine = count(own, f"{identity} item")
        if own > most:
            others = f"at most {most} of any other nationality" if most else "nothing else"
            return f"{whose} pointed at {identity}: {mine}, and {others}."
        rivals = listed(f"{most} {nation}" for nation in bought if bought[nation] == most)
        return f"{whose} did not single out {identity}: {mine}, against {rivals}."

    def _swap(self) -> Iterator[str]:
        for step in reversed(self._steps):
            was = step.before.board.at(self._seat).identity
            if was != self._player.identity:
                yield f"Seat {self._seat} had been the {was} spy until move {step.number}."
                return

    def _standing(self) -> str:
        ranks = self._outcome.ranks
        verb = "shared" if ranks.count(self.place) > 1 else "took"
        player = self._player if self._went_out else self._last.after.board.at(self._seat)
        short = missing(player.identity, player.equipment, player.wild_cards)
        items = f"still lacked {count(short, 'item')}" if short else "held a full set"
        place = f"{_PLACES[self.place - 1]} place of {len(ranks)}"
        return f"Seat {self._seat} {verb} {place}, and {items}."

    def _warning(self) -> Iterator[str]:
        """What the table could see of the winner's set while this seat was still in."""
        if (winner := self._outcome.winner) is None:
            return
        spy = self._last.before.board.at(winner)
        who = f"Seat {winner}" if winner == self._seat else f"The winner, seat {winner},"
        full = _full_sets(spy)
        if spy.identity in full:
            since, turns = self._on_show(winner, spy.identity)
            span = f"{turns} of seat {self._seat}'s turns"
            if winner == self._seat:
                span = count(turns, "turn")
            yield f"{who} had shown a full {spy.identity} set since move {since}, for {span}."
        else:
            yield f"{who} had shown no full {spy.identity} set{' by then' * self._went_out}."
        if others := sorted(full - {spy.identity}):
            sets = f"{listed(others)} {'set' if len(others) == 1 else 'sets'}"
            yield f"Seat {winner} held the full {sets}{' too' * (spy.identity in full)}."

    def _on_show(self, holder: int, nationality: Nationality) -> tuple[int, int]:
        """The move since which a set had been full, and how many turns this seat had begun."""
        turns = 0
        for step in reversed(self._steps):
            if nationality not in _full_sets(step.before.board.at(holder)):
                return step.number, turns
            if step.move.type == "action" and step.before.board.phase == StartOfTurn(self._seat):
                turns += 1
        return 0, turns


def _full_sets(player: Player) -> frozenset[Nationality]:
    return full_sets(player.equipment, player.wild_cards)
