"""One game of a run, refereed. Whoever drives it takes each turn to a player, and hands back the
reply. Players never see the trial itself.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from fogtable.core.bots import new_bot
from fogtable.core.chance import Chance
from fogtable.core.errors import Rejected, illegal
from fogtable.core.evaluation import Refused, Suite
from fogtable.core.game import AnyGame, Json
from fogtable.core.match import Match
from fogtable.core.position import ENVELOPE, Move, Position
from fogtable.evals.referee.dialogue import (
    MAX_BATCH,
    Dialogue,
    Player,
    Refusal,
    Reply,
    Turn,
    excerpt,
    owes_form,
)
from fogtable.evals.referee.seating import seating
from fogtable.evals.results import Spent
from fogtable.evals.settings import Settings, suite_of

MAX_REPETITIONS = 5
"""How often one position may come up, as when a flag goes on and off."""


@dataclass
class Conduct:
    """What an agent has done in its seat."""

    replies: int = 0
    moves: int = 0
    illegal_moves: int = 0
    spent: Spent = field(default_factory=Spent)
    stopped_by: str | None = None
    played_by: str | None = None
    refused: list[Refusal] = field(default_factory=list)
    """Since its last legal move."""
    last_refused: Refusal | None = None
    refused_actions: list[Refused] = field(default_factory=list)
    """In the plain game."""
    chosen_after: dict[int, int] = field(default_factory=dict)
    """For each action of a batch but the first, how many actions the agent had seen."""
    positions: dict[Hashable, int] = field(default_factory=dict)


class Trial:
    def __init__(
        self, settings: Settings, index: int, suite: Suite | None = None, entrants: int = 1
    ) -> None:
        """A lone entrant meets the suite's opponents. Several have the table to themselves."""
        self.settings, self.index = settings, index
        self.suite = suite = suite or suite_of(settings)
        self.evaluation = suite.evaluation
        self.dialogue = Dialogue(self.evaluation, settings)
        self.match = suite.deal(settings.seed, index)
        self.seats = seating(suite, settings.seed, index, entrants)
        """By entrant."""
        self.agents = {seat: Conduct() for seat in self.seats if seat}
        config, chance = self.match.position.config, self._chance("luck")
        self.luck = self.evaluation.luck(config, chance) if settings.luck_free else None
        self.plain: Match = self.match
        """The game as it would have gone with no new deals."""
        others = (seat for seat in range(1, suite.seats + 1) if seat not in self.agents)
        self._house = {
            seat: self._bot(name, seat) for seat, name in zip(others, suite.opponents, strict=False)
        }
        self._seen: tuple[Any, int, Any] = None, 0, None
        self._let_house_play()

    @property
    def is_over(self) -> bool:
        return self.match.position.outcome is not None

    @property
    def to_move(self) -> int:
        """The seat of the agent whose turn it is."""
        seat = self.match.position.to_move
        assert seat, "the game is over"
        return seat

    def turn(self) -> Turn:
        seat = self.to_move
        agent, after = self.agents[seat], self.match.position.last_action_id
        left = self.settings.max_tokens - agent.spent.tokens
        return Turn(agent.replies, after, self._view(seat), tuple(agent.refused), left)

    def submit(self, reply: Reply) -> None:
        """Plays the reply to `turn()`, or notes why it cannot be played."""
        seat = self.to_move
        if reply.quits:
            self.stop(seat, "quit")
            return
        agent = self.agents[seat]
        agent.replies += 1
        agent.spent = agent.spent.plus(reply.spent)
        if refusal := self._play(seat, reply):
            agent.illegal_moves += 1
            agent.last_refused = refusal
            agent.refused.append(refusal)
            if refusal.action and self.plain is self.match:
                agent.refused_actions.append(Refused(self.match.last_action_id, refusal.action))
        if self._house:
            self._let_house_play()
        if not self.is_over and (cause := self._reason_to_stop(seat)):
            self.stop(seat, cause)

    def stop(self, seat: int, cause: str) -> None:
        """Gives up the game for an agent, unless it is out already."""
        before = self.match.position
        self.match.resign(seat, cause)
        if self.match.position is not before:
            self.agents[seat].stopped_by = cause
            self._let_house_play()

    def play(self, player: Player) -> "Trial":
        """Plays to the end, with one player in the agents' seats."""
        while not self.is_over:
            self.submit(player(self.turn()))
        return self

    def bot(self, name: str, seat: int | None = None) -> Player:
        """A built-in bot for an agent's seat, by default the first."""
        bot, game = self._bot(name, seat or min(self.agents)), self.match.game
        return lambda turn: Reply([game.dump_action(bot(self.match.position.state))])

    def function_seed(self, seat: int) -> str:
        """For a function's own chance. The run's seed cannot be worked out from it."""
        sitting = f"/{seat}" if len(self.seats) > 1 else ""
        return Chance(self.settings.seed, f"function/{self.index}{sitting}").seed()

    def _view(self, seat: int) -> Any:
        """The last one is kept, since the check for repetition and the next turn both need it."""
        state, (seen, viewer, view) = self.match.position.state, self._seen
        if seen is not state or viewer != seat:
            self._seen = state, seat, (view := self.match.game.view(state, seat))
        return view

    def _bot(self, name: str, seat: int) -> Callable[[Any], Any]:
        return new_bot(self.match.game, name, self._chance(f"seat/{seat}"))

    def _chance(self, purpose: str) -> Chance:
        return Chance(self.settings.seed, f"{purpose}/{self.index}")

    def _play(self, seat: int, reply: Reply) -> Refusal | None:
        """Plays the moves in order, up to the first that is refused. What was played stays."""
        most = MAX_BATCH if self.settings.batch or reply.is_batch else 1
        if not 0 < len(reply.actions) <= most:
            wanted = f"from 1 to {most} moves" if most > 1 else "one move"
            problem = reply.problem or f"It holds {len(reply.actions)} moves. Send {wanted}."
            return Refusal(None, reply.text, problem, is_of_form=not reply.is_cut_off)
        agent, faced, text = self.agents[seat], self.match.position, reply.text
        for action in map(self._named, reply.actions):
            is_first = self.match.position is faced
            try:
                self._act(_without_envelope(faced.game, action), _comment(action, text))
            except Rejected as error:
                if is_first or not _was_overtaken(faced, action, error):
                    return Refusal(
                        action, reply.text, error.message, error.code == "invalid_request"
                    )
                continue
            agent.moves, text = agent.moves + 1, ""
            agent.refused.clear()
            if not is_first:
                agent.chosen_after[self.match.last_action_id] = faced.last_action_id
            if self.match.position.to_move != seat or agent.moves >= self.settings.max_moves:
                break
        return None

    def _named(self, action: Json) -> Json:
        """A game's only kind of move need not be named."""
        key = self.match.game.action_key
        if key not in action and len(kinds := self.dialogue.schemas) == 1:
            return {key: next(iter(kinds)), **action}
        return action

    def _act(self, action: Json, comment: str | None) -> None:
        match, before = self.match, self.match.position
        # Luck is asked only about a legal move, and before it is played.
        move = before.act(action)[1] if self.luck else None
        if self.luck and move and (secrets := self.luck.spare(before.state, move.action)):
            if self.plain is match:
                self.plain = self._played_again([*match.moves, move])
            match.redeal(secrets)
        if not match.play(action, comment):
            typed = match.game.read_action(before.state, action)
            raise illegal("no_effect", self.evaluation.explain_no_effect(match.view(), typed))

    def _played_again(self, moves: list[Move]) -> Match:
        match = self.suite.deal(self.settings.seed, self.index)
        for move in moves[len(match.moves) :]:
            match.act(move.action)
        return match

    def _reason_to_stop(self, seat: int) -> str | None:
        agent, settings = self.agents[seat], self.settings
        if len(agent.refused) > settings.retries:
            return None if owes_form(self.evaluation, settings, agent.refused) else "illegal_moves"
        if agent.moves >= settings.max_moves:
            return "move_cap"
        if not agent.refused and (position := self.evaluation.repeatable(self._view(seat))):
            times = agent.positions[position] = agent.positions.get(position, 0) + 1
            if times >= MAX_REPETITIONS:
                return "repetition"
        return None

    def _let_house_play(self) -> None:
        match = self.match
        while (seat := match.to_move) in self._house:
            if match.last_action_id >= match.game.max_actions(match.position.config):
                match.halt()
            else:
                match.act(self._house[seat](match.position.state))


def _without_envelope(game: AnyGame, action: Json) -> Json:
    # Nobody races an agent here, so an action id that it makes up is no mistake.
    dropped = ENVELOPE
    if game.requires_last_action_id:  # Such a game may know the id by other names too.
        dropped |= {name for name in action if name.endswith("action_id")}
    if dropped.isdisjoint(action):
        return action
    return {name: value for name, value in action.items() if name not in dropped}


def _comment(action: Json, text: str) -> str | None:
    """A comment never makes a move illegal, however long or odd it is."""
    return excerpt(text or str(action.get("comment") or "")) or None


def _was_overtaken(faced: Position, action: Json, error: Rejected) -> bool:
    """Whether a move failed because of the batch's earlier ones, which its player had not seen."""
    try:
        return faced.act(_without_envelope(faced.game, action))[1] is not None
    except Rejected:
        return error.reason == "no_effect"
