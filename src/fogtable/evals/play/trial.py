"""One game of a run, refereed. Whoever drives it asks the agent and hands in each reply."""

import json
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

from fogtable.core.chance import Chance
from fogtable.core.errors import Rejected, illegal, malformed
from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.core.position import MAX_COMMENT
from fogtable.evals.play.luck import Luck
from fogtable.evals.play.suites import Suite
from fogtable.evals.runs.settings import Settings, suite_of

MAX_REPETITIONS = 5
"""How often one Minesweeper board may come up, as when a flag goes on and off."""


class Reply(NamedTuple):
    action: Json | None
    """None if the reply held no move, and then `problem` says so."""
    problem: str = ""
    text: str = ""
    input_tokens: int = 0
    output_tokens: int = 0

    def shown(self) -> str:
        """The move, or failing that the words, in short."""
        return excerpt(self.text if self.action is None else json.dumps(self.action, default=repr))


class Trial:
    """The agent gets `view()` or `text()` and the `refused` replies, never the trial itself."""

    def __init__(self, settings: Settings, index: int, suite: Suite | None = None) -> None:
        self.settings, self.index = settings, index
        self.suite = suite or suite_of(settings)
        self.seat = self.suite.seat(index)
        self.match = self.suite.deal(settings.seed, index)
        self.moves = self.illegal_moves = self.input_tokens = self.output_tokens = 0
        self.luck = Luck(self._chance("luck")) if settings.luck_free else None
        self.refused: list[tuple[Reply, str]] = []
        """This turn's illegal replies, each with its error."""
        self.last_refused: tuple[Reply, str] | None = None
        self.stopped_by: str | None = None
        self._plain: Match | None = None
        self._boards: Counter[str] = Counter()
        seats = (seat for seat in range(1, len(self.suite.opponents) + 2) if seat != self.seat)
        self._opponents = {
            seat: self._bot(name, seat)
            for seat, name in zip(seats, self.suite.opponents, strict=True)
        }
        self._let_opponents_play()

    @property
    def is_over(self) -> bool:
        return self.match.outcome is not None

    @property
    def plain(self) -> Match:
        """The game as it would have gone with no new deals."""
        return self._plain or self.match

    def view(self) -> Any:
        return self.match.view(self.seat)

    def text(self) -> str:
        return self.match.text(self.seat)

    def submit(self, reply: Reply) -> None:
        """Plays the reply's move, or notes why it cannot be played."""
        self.input_tokens += reply.input_tokens
        self.output_tokens += reply.output_tokens
        try:
            self._play(reply)
        except Rejected as error:
            self.illegal_moves += 1
            self.last_refused = reply, error.message
            self.refused.append(self.last_refused)
        else:
            self.moves += 1
            self.refused.clear()
            self._let_opponents_play()
        if not self.is_over and (cause := self._reason_to_stop()):
            self.stop(cause)

    def stop(self, cause: str) -> None:
        """Gives up the game for the agent, unless it is over."""
        if not self.is_over:
            self.stopped_by = cause
            self.match.resign(self.seat, cause)
            self._let_opponents_play()

    def play_bot(self, name: str) -> "Trial":
        """Plays the agent's seat to the end with a built-in bot."""
        bot, game = self._bot(name, self.seat), self.match.game
        while not self.is_over:
            self.submit(Reply(game.dump_action(bot(self.view()))))
        return self

    def _bot(self, name: str, seat: int) -> Callable[[Any], Any]:
        return self.match.game.bots[name](self._chance(f"seat/{seat}"))

    def _chance(self, purpose: str) -> Chance:
        return Chance(self.settings.seed, f"{purpose}/{self.index}")

    def _play(self, reply: Reply) -> None:
        if reply.action is None:
            raise malformed(reply.problem)
        # Nobody races the agent here, so an action id that it makes up is no mistake.
        action = {**reply.action, "last_action_id": None, "action_id": None}
        if reply.text:
            action["comment"] = excerpt(reply.text)
        match = self.match
        position, move = match.position.act(action)
        if move is None:
            raise illegal("no_effect", "That move changes nothing. Choose one that does.")
        if self.luck and (secrets := self.luck.spare(match.position.state, move.action)):
            if self._plain is None:
                self._plain = Match(position)
                self._plain.moves = [*match.moves, move]
            match.redeal(secrets)
            match.act(action)
        else:
            match.position = position
            match.moves.append(move)

    def _reason_to_stop(self) -> str | None:
        if len(self.refused) > self.settings.retries:
            return "illegal_moves"
        if self.moves >= self.settings.max_moves:
            return "move_cap"
        if self.input_tokens + self.output_tokens >= self.settings.max_tokens:
            return "token_cap"
        if self.suite.is_minesweeper and not self.refused:
            board = self.view().cells
            self._boards[board] += 1
            if self._boards[board] >= MAX_REPETITIONS:
                return "repetition"
        return None

    def _let_opponents_play(self) -> None:
        match = self.match
        while (seat := match.to_move) in self._opponents:
            if match.last_action_id >= match.game.max_actions(match.position.config):
                match.halt()
            else:
                match.act(self._opponents[seat](match.view(seat)))


def excerpt(text: str) -> str:
    """The end of a reply, where its conclusion is, fit to store as a comment."""
    text = text.replace("\0", "").encode(errors="replace").decode().strip()
    return text if len(text) <= MAX_COMMENT else "…" + text[1 - MAX_COMMENT :]
