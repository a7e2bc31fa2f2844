from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from fogtable import Chance, Game, Outcome, Rejected


class Config(BaseModel, frozen=True, extra="forbid"):
    """There is nothing to choose: two players, three dice each."""


class Bid(BaseModel, frozen=True):
    type: Literal["bid"] = "bid"
    count: int = Field(ge=1, le=6)
    face: int = Field(ge=1, le=6)


class Challenge(BaseModel, frozen=True):
    type: Literal["challenge"] = "challenge"


@dataclass(frozen=True)
class State:
    cups: tuple[tuple[int, ...], ...]
    turn: int = 1
    bid: Bid | None = None
    outcome: Outcome | None = None


@dataclass(frozen=True)
class View:
    dice: tuple[int, ...]  # the viewer's own, or all six once the game is over
    bid: Bid | None


Action = Annotated[Bid | Challenge, Field(discriminator="type")]
Step = tuple[State, list[dict[str, Any]]]
BIDS = [Bid(count=count, face=face) for count in range(1, 7) for face in range(1, 7)]


def raises(bid: Bid | None) -> list[Bid]:
    return BIDS[BIDS.index(bid) + 1 if bid else 0 :]


def lose(state: State, seat: int, reason: str) -> State:
    return replace(state, outcome=Outcome(3 - seat, reason, (2, 1) if seat == 1 else (1, 2)))


def cautious(view: View, chance: Chance) -> Action:
    likely = [bid for bid in raises(view.bid) if bid.count <= view.dice.count(bid.face) + 1]
    return chance.choice(likely) if likely else Challenge()


class LiarsDice(Game[Config, State, Action, View]):
    kind, title = "liars_dice", "Liar's Dice"
    rules = """Each player rolls three dice in secret. A bid claims that at least `count` of the
    six show `face`. Raise the count, raise the face at the same count, or challenge the last
    bid: the bidder wins if it is true, and the challenger if not."""
    config_type, state_type, action_type, view_type = Config, State, Action, View

    @property
    def bots(self) -> dict[str, Callable[[Chance], Callable[[View], Action]]]:
        return {"cautious": lambda chance: lambda view: cautious(view, chance)}

    def seats(self, config: Config) -> int:
        return 2

    def setup(self, config: Config, chance: Chance) -> State:
        return State(tuple(tuple(1 + chance.below(6) for _ in range(3)) for _ in range(2)))

    def to_move(self, state: State) -> int | None:
        return None if state.outcome else state.turn

    def legal_actions(self, state: State) -> list[Action]:
        return [*raises(state.bid), *([Challenge()] if state.bid else [])]

    def apply(self, state: State, action: Action, chance: Chance) -> Step:
        if isinstance(action, Challenge) and state.bid:
            found = sum(cup.count(state.bid.face) for cup in state.cups)
            loser = state.turn if found >= state.bid.count else 3 - state.turn
            return lose(state, loser, "challenge"), [{"type": "challenge", "found": found}]
        if isinstance(action, Bid) and action in raises(state.bid):
            return replace(state, turn=3 - state.turn, bid=action), [action.model_dump()]
        raise Rejected("invalid_move", "Raise the bid, or challenge one.", reason="not_a_raise")

    def forfeit(self, state: State, seat: int, chance: Chance) -> Step:
        return lose(state, seat, "forfeit"), []

    def outcome(self, state: State) -> Outcome | None:
        return state.outcome

    def view(self, state: State, viewer: int | None) -> View:
        cups = [cup for seat, cup in enumerate(state.cups, 1) if state.outcome or seat == viewer]
        return View(sum(cups, ()), state.bid)

    def text(self, view: View) -> str:
        bid = f"count {view.bid.count}, face {view.bid.face}" if view.bid else "none"
        moves = '{"type": "bid", "count": C, "face": F} or {"type": "challenge"}'
        return f"Dice you can see: {list(view.dice)}. Last bid: {bid}. Moves: {moves}."

    def shuffle_secrets(self, state: State, viewer: int | None, chance: Chance) -> State:
        rolled = self.setup(Config(), chance).cups
        cups = (state.cups[i] if state.outcome or i + 1 == viewer else rolled[i] for i in (0, 1))
        return replace(state, cups=tuple(cups))
