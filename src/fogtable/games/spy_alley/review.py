"""What can be said for certain about a finished game, as JSON and as text.

Each action gets a verdict from what its player knew, and each seat an account from facts alone.

A review's sentences name a player only as "seat N", with a verb that suits "you" as well, so that
whoever shows them can put in a name.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple, NotRequired, TypedDict

from fogtable.core.english import count, listed
from fogtable.core.game import Outcome
from fogtable.core.position import Move as PlayedMove
from fogtable.core.position import Position
from fogtable.games.spy_alley.rules.actions import Accuse, Action, Move, UseMoveCard
from fogtable.games.spy_alley.rules.board import (
    NATIONALITIES,
    Nationality,
    full_sets,
    missing,
    route,
)
from fogtable.games.spy_alley.rules.game_board import Eliminating, Operative, StartOfTurn
from fogtable.games.spy_alley.rules.state import State
from fogtable.games.spy_alley.views.text import place
from fogtable.games.spy_alley.views.view import Spy, View, view_of

Verdict = Literal[
    "winning_move", "missed_win", "impossible_accusation", "possible_accusation", "ungraded"
]


class Grade(TypedDict):
    verdict: Verdict
    explanation: NotRequired[str]


class GradedMove(Grade):
    seat: int
    lacking: list[int | None]
    """By seat, the items still needed after this move, or None for a player who is out."""


class Totals(TypedDict):
    blunders: int
    graded: int


class SeatSummary(Totals):
    seat: int
    place: int
    last_move: int | None
    """The move at which the seat won or went out. For a forfeit, the last one before it."""
    account: list[str]


class Summary(Totals):
    verdicts: dict[Verdict, int]
    seats: list[SeatSummary]


class Review(TypedDict):
    moves: list[GradedMove]
    summary: Summary


class Step(NamedTuple):
    number: int
    """How many actions have been played once this step is over."""
    before: State
    move: PlayedMove
    after: State


def steps_from(position: Position, moves: Iterable[PlayedMove]) -> Iterator[Step]:
    """A finished match played again, with the whole state on each side of every move."""
    for move in moves:
        before = position.state
        position, _ = position.redo(move.to_json(position.game))
        yield Step(position.last_action_id, before, move, position.state)


def review_of(steps: Sequence[Step], outcome: Outcome) -> Review:
    moves = [_graded(step) for step in steps if step.move.type == "action"]
    seats = [
        _seat_summary(seat, moves, _Account(seat, steps, moves, outcome))
        for seat in range(1, len(outcome.ranks) + 1)
    ]
    verdicts = dict(Counter(move["verdict"] for move in moves))
    return {"moves": moves, "summary": {**_totals(moves), "verdicts": verdicts, "seats": seats}}


def _graded(step: Step) -> GradedMove:
    seat = step.before.board.phase.seat
    return {
        **grade(view_of(step.before, seat), step.move.action),
        "seat": seat,
        "lacking": [
            missing(player.identity, player.equipment, player.wild_cards) if player.active else None
            for player in step.after.board.players
        ],
    }


def _seat_summary(seat: int, moves: Sequence[GradedMove], account: "_Account") -> SeatSummary:
    return {
        "seat": seat,
        **_totals([move for move in moves if move["seat"] == seat]),
        "place": account.place,
        "last_move": account.last_move,
        "account": account.sentences(),
    }


def _totals(moves: Sequence[GradedMove]) -> Totals:
    return {
        "blunders": sum(move["verdict"] in BLUNDERS for move in moves),
        "graded": sum(move["verdict"] != "ungraded" for move in moves),
    }


BLUNDERS = ("impossible_accusation", "missed_win")


def grade(view: View, action: Action) -> Grade:
    wins = dict(_winning_moves(view))
    if action in wins:
        return {"verdict": "winning_move"}
    if wins:
        explanation = f"Seat {view.seat} could have won by {next(iter(wins.values()))}."
        return {"verdict": "missed_win", "explanation": explanation}
    if not isinstance(action, Accuse):
        return {"verdict": "ungraded"}
    target = view.players[action.target_player_id - 1]
    if action.nationality in view.possible(target.seat):
        return {"verdict": "possible_accusation"}
    deed = "wasted a free guess calling" if isinstance(view.phase, Eliminating) else "called"
    explanation = (
        f"Seat {view.seat} {deed} seat {target.seat} {action.nationality}, although "
        f"{_disproof(view, target, action.nationality)}."
    )
    return {"verdict": "impossible_accusation", "explanation": explanation}


def _winning_moves(view: View) -> Iterator[tuple[Action, str]]:
    me, (opponent, *others) = view.me, view.opponents
    embassy, suspects = me.winning_space, view.could_be(opponent)
    for action in view.legal_actions():
        match action:
            case UseMoveCard(card) if embassy in route(me.location, card, me.money).ends:
                yield action, f"playing move card {card} to reach {place(embassy)}"
            case Move(space) if space == embassy:
                yield action, f"taking the alley to {place(space)}"
            case Accuse(seat, guess) if not others and suspects == [guess]:
                yield action, f"accusing seat {seat}, who could only be {guess}"


def _disproof(view: View, target: Spy, guess: Nationality) -> str:
    if guess == view.me.identity:
        return "that was the accuser's own identity"
    if guess in view.out_of_play:
        return "the accuser had seen that identity leave the game"
    if guess not in target.dossier.ruled_out:
        return "the other players' identities left no room for it"
    if guess in target.dossier.wrongly_called:
        return "that guess had already failed"
    return "an earlier accusation or a visit to that embassy had ruled it out for all to see"


_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth")
_FORFEITS = {"resigned": "resigned", "timed_out": "ran out of time"}
_LAPSES = {"missed_win": "missed a win", "impossible_accusation": "made an impossible free guess"}


class _Account:
    def __init__(
        self, seat: int, steps: Sequence[Step], moves: Sequence[GradedMove], outcome: Outcome
    ) -> None:
        self._seat, self._moves, self._outcome = seat, moves, outcome
        self._steps = list(takewhile(lambda step: step.before.board.at(seat).active, steps))
        self._last = self._steps[-1]
        self._player = self._last.before.board.at(seat)
        self._went_out = not self._last.after.board.at(seat).active
        # A seat that goes out loses its items with that step, and the last spy left gains them.
        self._end = (self._last.before if self._went_out else self._last.after).board
        self._final = steps[-1].after.board
        self._swaps = [
            step
            for step in self._steps
            if step.before.board.at(seat).identity != step.after.board.at(seat).identity
        ]

    @property
    def place(self) -> int:
        return self._outcome.ranks[self._seat - 1]

    @property
    def last_move(self) -> int | None:
        return self._last.number if self._went_out or self._outcome.winner == self._seat else None

    def sentences(self) -> list[str]:
        """The first says how the seat's game ended."""
        story = [*self._ending(), *self._former_identities(), self._standing()]
        return [*story, *self._lapses(), *self._warning()]

    def _ending(self) -> Iterator[str]:
        move, winner = self._last.move, self._outcome.winner
        when = f"{'at' if move.type == 'action' else 'after'} move {self._last.number}"
        if not self._last.number:
            when = "before the first move"
        who = f"Seat {self._seat}, the {self._player.identity} spy,"
        if self._swaps:  # or two seats would be one spy, with no word of why
            loser = self._swaps[-1].before.memory.dossiers[self._seat - 1].takeovers[-1].seat
            who += f" having taken that identity from seat {loser},"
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
        view = view_of(state, self._seat)
        possible, truth = view.possible(target), state.board.at(target).identity
        yield f"Seat {self._seat} called seat {target} {guess}, and the truth was {truth}."
        were = "1 identity was" if len(possible) == 1 else f"{len(possible)} identities were"
        yield f"For all that seat {self._seat} knew, {were} still possible: {listed(possible)}."
        if guess not in possible:
            why = _disproof(view, view.players[target - 1], guess)
            yield f"So {guess} was impossible: {why}."

    def _purchases(self) -> str:
        """Those made under the last identity, since no earlier one could point at it."""
        identity, bought, since = self._player.identity, self._bought(self._last), ""
        if self._swaps:
            bought.subtract(self._bought(self._swaps[-1]))
            since = f" since the swap at move {self._swaps[-1].number}"
        whose = f"Seat {self._seat}'s purchases{since}"
        own, most = bought.pop(identity), max(bought.values())
        if not own and not most:
            return f"Seat {self._seat} had bought nothing{since}, so no purchase gave that away."
        mine = count(own, f"{identity} item")
        if own > most:
            others = f"at most {most} of any other nationality" if most else "nothing else"
            return f"{whose} pointed at {identity}: {mine}, and {others}."
        rivals = listed(f"{most} {nation}" for nation in bought if bought[nation] == most)
        return f"{whose} did not single out {identity}: {mine}, against {rivals}."

    def _bought(self, step: Step) -> Counter[Nationality]:
        habits = step.before.memory.dossiers[self._seat - 1].habits
        return Counter(dict(zip(NATIONALITIES, habits.bought, strict=True)))

    def _former_identities(self) -> Iterator[str]:
        if spells := [
            f"the {step.before.board.at(self._seat).identity} spy until move {step.number}"
            for step in self._swaps
        ]:
            yield f"Seat {self._seat} had been {', then '.join(spells)}."

    def _standing(self) -> str:
        ranks = self._outcome.ranks
        verb = "shared" if ranks.count(self.place) > 1 else "took"
        player = self._end.at(self._seat)
        short = missing(player.identity, player.equipment, player.wild_cards)
        items = f"still lacked {count(short, 'item')}" if short else "held a full set"
        place = f"{_PLACES[self.place - 1]} place of {len(ranks)}"
        return f"Seat {self._seat} {verb} {place}, and {items}."

    def _lapses(self) -> Iterator[str]:
        for verdict, deed in _LAPSES.items():
            numbers = [
                number
                for number, move in enumerate(self._moves, 1)
                if (move["seat"], move["verdict"]) == (self._seat, verdict)
            ]
            if verdict == "impossible_accusation" and self._last.move.type == "action":
                numbers = [each for each in numbers if each != self._last.number]  # told already
            if len(numbers) == 1:
                yield f"Seat {self._seat} {deed} at move {numbers[0]}."
            elif numbers:
                span = f"first at move {numbers[0]} and last at move {numbers[-1]}"
                yield f"Seat {self._seat} {deed} {len(numbers)} times, {span}."

    def _warning(self) -> Iterator[str]:
        """What the table could see of the winner's set while this seat was still in."""
        if (winner := self._outcome.winner) is None:
            return
        spy, is_own = self._end.at(winner), winner == self._seat
        who = f"Seat {winner}" if is_own else f"The winner, seat {winner},"
        if spy.identity != self._final.at(winner).identity:
            who += f" then the {spy.identity} spy,"
        full = _full_sets(spy)
        if spy.identity in _full_sets(self._last.before.board.at(winner)):
            since, turns = self._on_show(winner, spy.identity)
            span = count(turns, "turn") if is_own else f"{turns} of seat {self._seat}'s turns"
            yield f"{who} had shown a full {spy.identity} set since move {since}, for {span}."
        elif spy.identity in full:
            yield f"{who} filled the {spy.identity} set only by taking the last loser's items."
        elif not is_own:
            yield f"{who} held no full {spy.identity} set at that point."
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


def _full_sets(player: Operative) -> frozenset[Nationality]:
    return full_sets(player.equipment, player.wild_cards)


_MOST_LISTED = 20


def review_text(review: Review) -> str:
    summary = review["summary"]
    lines = [
        " ".join([*each["account"], f"Graded: {each['graded']}. Blunders: {each['blunders']}."])
        for each in _by_place(summary["seats"])
    ]
    lines.append(f"Actions: {len(review['moves'])}. {_totals_in_words(summary)}")
    return "\n".join(lines + _blunders(review, None))


def debrief(review: Review, seat: int) -> str:
    """The seat's own account and blunders, and in a line each how the others ended."""
    seats = review["summary"]["seats"]
    own = seats[seat - 1]
    actions = sum(move["seat"] == seat for move in review["moves"])
    lines = [
        " ".join(own["account"]),
        f"Your actions: {actions}. {_totals_in_words(own)}",
        *_blunders(review, seat),
        *(each["account"][0] for each in _by_place(seats) if each is not own),
    ]
    return _addressed("\n".join(lines), seat)


def _by_place(seats: Iterable[SeatSummary]) -> list[SeatSummary]:
    return sorted(seats, key=lambda each: each["place"])


def _totals_in_words(totals: Totals) -> str:
    return (
        f"Graded: {totals['graded']} (accusations, and turns with a win in hand). "
        f"Blunders: {totals['blunders']}."
    )


def _blunders(review: Review, seat: int | None) -> list[str]:
    lines = [
        f"Action {number}: {move['explanation']}"
        for number, move in enumerate(review["moves"], 1)
        if move["verdict"] in BLUNDERS and seat in (None, move["seat"])
    ]
    if len(lines) > _MOST_LISTED:
        return [*lines[:_MOST_LISTED], f"And {len(lines) - _MOST_LISTED} more."]
    return lines


def _addressed(text: str, seat: int) -> str:
    def you(found: re.Match[str]) -> str:
        return ("You" if found[1] == "S" else "you") + ("r" if found[2] else "")

    return re.sub(rf"\b([Ss])eat {seat}\b('s)?", you, text)
