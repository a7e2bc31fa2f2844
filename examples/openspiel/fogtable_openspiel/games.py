"""The listed games: what OpenSpiel's numbers mean, rules for a model, and house bots."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field

from fogtable import Chance
from fogtable_openspiel.adapter import SpielGame, View

Bots = Mapping[str, Callable[[Chance], Callable[[View], Any]]]
RANKS = ("jack", "queen", "king")
_PAYOFF = "You are scored by the chips that you win or lose, and not by how often you win."


def _bots(**strategies: Callable[[Chance, View], BaseModel]) -> Bots:
    return {name: partial(partial, strategy) for name, strategy in strategies.items()}


def _hand(view: View) -> list[str]:
    assert view.seat
    return view.hands[view.seat]


class KuhnMove(BaseModel, frozen=True):
    type: Literal["pass", "bet"]


def _equilibrium(chance: Chance, view: View) -> KuhnMove:
    """Kuhn's solution, in the form in which the first player never opens with a bet."""
    thirds = {
        (): (0, 0, 0),
        ("pass",): (1, 0, 3),
        ("bet",): (0, 1, 3),
        ("pass", "bet"): (0, 1, 3),
    }[tuple(move["type"] for move in view.played)][RANKS.index(*_hand(view))]
    return KuhnMove(type="bet" if chance.below(3) < thirds else "pass")


class KuhnPoker(SpielGame):
    kind, title, spiel = "kuhn_poker", "Kuhn poker", "kuhn_poker"
    rules = f"""The deck is a jack, a queen and a king, from low to high. Each of two players puts
1 chip in the pot and is dealt one card in secret. Seat 1 moves first. A move is
{{"type": "bet"}}, which adds 1 chip, or {{"type": "pass"}}. After a bet, the other player may bet
too, which calls, or pass, which gives up the pot. After two passes or a call, the higher card takes
the pot. {_PAYOFF}"""
    action_type, faces, moves = KuhnMove, RANKS, (KuhnMove(type="pass"), KuhnMove(type="bet"))

    @property
    def bots(self) -> Bots:
        return _bots(
            equilibrium=_equilibrium,
            aggressive=lambda chance, view: KuhnMove(type="bet"),
            cautious=lambda chance, view: self.moves[_hand(view) == ["king"]],
        )

    def is_bluff(self, view: View, move: KuhnMove) -> bool:
        is_call = any(each["type"] == "bet" for each in view.played)
        return move.type == "bet" and not is_call and _hand(view) == ["jack"]


class LeducMove(BaseModel, frozen=True):
    type: Literal["fold", "call", "raise"]


def _strength(view: View) -> int:
    """0 for a jack, up to 3 for a pair."""
    (card,) = _hand(view)
    return 3 if any(each.get("card") == card for each in view.played) else RANKS.index(card)


def _by_strength(chance: Chance, view: View) -> LeducMove:
    wanted = {"type": ("fold", "call", "raise", "raise")[_strength(view)]}
    return LeducMove(**wanted) if wanted in view.legal else LeducMove(type="call")


class LeducPoker(SpielGame):
    kind, title, spiel = "leduc_poker", "Leduc poker", "leduc_poker"
    rules = f"""The deck is two jacks, two queens and two kings, from low to high. Each of two
players puts 1 chip in the pot and is dealt one card in secret. There is a round of betting, then a
shared card is turned up, then there is a second round. Seat 1 begins both. {{"type": "call"}}
matches any bet, or checks. {{"type": "raise"}} matches it and adds 2 chips in the first round and 4
in the second; a round has at most two raises. {{"type": "fold"}} gives up the pot, and is allowed
only against a raise. A round ends when a raise is called or both have checked. At the end, a card
that pairs the shared one takes the pot, or else the higher card does; equal cards split it.
{_PAYOFF}"""
    action_type = LeducMove
    faces = tuple(rank for rank in RANKS for _ in range(2))
    moves = tuple(LeducMove(type=name) for name in ("fold", "call", "raise"))

    @property
    def bots(self) -> Bots:
        return _bots(steady=_by_strength, aggressive=lambda chance, v: LeducMove(**v.legal[-1]))

    def is_bluff(self, view: View, move: LeducMove) -> bool:
        return move.type == "raise" and _strength(view) == 0


class Bid(BaseModel, frozen=True):
    type: Literal["bid"] = "bid"
    count: int = Field(ge=1, le=4)
    face: int = Field(ge=1, le=6)


class Liar(BaseModel, frozen=True):
    type: Literal["liar"] = "liar"


def _held(view: View, face: int) -> int:
    return sum(int(die) in (face, 6) for die in _hand(view))


def _honest(chance: Chance, view: View) -> Bid | Liar:
    """The lowest bid that its own dice make true, or that one more would."""
    bids = [Bid(**move) for move in view.legal if move["type"] == "bid"]
    likely = (bid for more in (0, 1) for bid in bids if bid.count <= _held(view, bid.face) + more)
    return next(likely, Liar())


class LiarsDice(SpielGame):
    kind, title = "openspiel_liars_dice", "Liar's Dice with wild sixes"
    spiel, hand_size = "liars_dice(numdice=2)", 2
    rules = """Each of two players rolls two dice in secret. Sixes are wild, and count as any face.
Seat 1 moves first. {"type": "bid", "count": C, "face": F} claims that at least C of the four dice
show F. Each bid must have a higher count than the last, or the same count and a higher face.
{"type": "liar"} challenges the last bid: the bidder wins 1 point if it is true, and the challenger
if it is not. The other player loses 1."""
    action_type = Annotated[Bid | Liar, Field(discriminator="type")]
    faces = tuple("123456")
    moves = (
        *(Bid(count=count, face=face) for count in range(1, 5) for face in range(1, 7)),
        Liar(),
    )

    @property
    def bots(self) -> Bots:
        return _bots(honest=_honest)

    def is_bluff(self, view: View, move: Bid | Liar) -> bool:
        return isinstance(move, Bid) and not _held(view, move.face)
