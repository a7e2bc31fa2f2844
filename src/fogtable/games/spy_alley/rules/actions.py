"""The eight actions, their JSON form, and which of them the player to move may take.

That follows from what the player can see, so views use it too.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Annotated, Any, ClassVar, Literal, NotRequired, get_args

from pydantic import BeforeValidator, Field, TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.errors import malformed
from fogtable.core.game import Event, Json
from fogtable.core.validation import AS_NAME, Integer, fold, quote, read
from fogtable.games.spy_alley.rules.board import ITEMS, NATIONALITIES, WILD_CARD, Item, Nationality
from fogtable.games.spy_alley.rules.game_board import (
    AtFork,
    Buying,
    ChoosingIdentity,
    Confiscating,
    Eliminating,
    GameOver,
    Phase,
    StartOfTurn,
)


@dataclass(frozen=True, slots=True)
class RollDie:
    name: ClassVar[str] = "roll_die"


@dataclass(frozen=True, slots=True)
class UseMoveCard:
    name: ClassVar[str] = "use_move_card"
    card_to_use: int


@dataclass(frozen=True, slots=True)
class Move:
    name: ClassVar[str] = "move"
    space_id: int


@dataclass(frozen=True, slots=True)
class Buy:
    name: ClassVar[str] = "buy_equipment"
    equipment_to_buy: tuple[Item, ...]
    """Sorted."""


@dataclass(frozen=True, slots=True)
class Confiscate:
    name: ClassVar[str] = "confiscate_materials"
    target_player_id: int
    equipment_to_confiscate: Item


@dataclass(frozen=True, slots=True)
class Accuse:
    name: ClassVar[str] = "make_accusation"
    target_player_id: int
    nationality: Nationality


@dataclass(frozen=True, slots=True)
class ChooseIdentity:
    name: ClassVar[str] = "choose_new_spy_identity"
    nationality: Nationality


@dataclass(frozen=True, slots=True)
class Pass:
    name: ClassVar[str] = "pass"


Action = RollDie | UseMoveCard | Move | Buy | Confiscate | Accuse | ChooseIdentity | Pass
KINDS: dict[str, type[Action]] = {kind.name: kind for kind in get_args(Action)}


def _one_of(names: tuple[str, ...], example: str) -> BeforeValidator:
    def known(value: object) -> object:
        if (name := fold(value)) not in names:
            raise ValueError(f"must be an item such as {example}, not {quote(value)}")
        return name

    return BeforeValidator(known)


ItemName = Annotated[
    str, Field(json_schema_extra={"enum": list(ITEMS)}), _one_of(ITEMS, '"german key"')
]
CardName = Annotated[
    str,
    Field(json_schema_extra={"enum": [*ITEMS, WILD_CARD]}),
    _one_of((*ITEMS, WILD_CARD), '"german key", or "wild card"'),
]
NationalityName = Annotated[Nationality, AS_NAME]


class SpyAlleyAction(TypedDict):
    """Each `player_action` needs its own parameters, and ignores the rest."""

    player_action: Literal[
        "roll_die",
        "use_move_card",
        "move",
        "buy_equipment",
        "confiscate_materials",
        "make_accusation",
        "choose_new_spy_identity",
        "pass",
    ]
    card_to_use: NotRequired[Integer]
    space_id: NotRequired[Integer]
    equipment_to_buy: NotRequired[Annotated[list[ItemName], Field(max_length=len(ITEMS))]]
    target_player_id: NotRequired[Integer]
    equipment_to_confiscate: NotRequired[CardName]
    nationality: NotRequired[NationalityName]


_WIRE = TypeAdapter(SpyAlleyAction)
_BARE: dict[type[Action], Action] = {RollDie: RollDie(), Pass: Pass()}


def read_kind(data: Mapping[str, Any]) -> type[Action]:
    sent = data.get("player_action")
    name = sent if type(sent) is str and sent in KINDS else fold(sent)
    if not isinstance(name, str) or name not in KINDS:
        raise malformed(f"player_action must be one of {', '.join(KINDS)}, not {quote(sent)}.")
    return KINDS[name]


def read_parameters(kind: type[Action], data: Mapping[str, Any]) -> Action:
    fields: tuple[str, ...] = kind.__match_args__
    if not fields:
        return _BARE[kind]
    asked: Json = {"player_action": kind.name}
    for field in fields:
        if field not in data:
            raise malformed(f"{field} is missing: {kind.name} needs {' and '.join(fields)}.")
        asked[field] = data[field]
    sent: Any = read(_WIRE, asked)
    if kind is Buy:
        return Buy(tuple(sorted(sent["equipment_to_buy"])))
    return kind(*[sent[field] for field in fields])


def dump_action(action: Action) -> Json:
    # Written out, because a list of legal actions has dozens, most of them accusations.
    if isinstance(action, Accuse):
        return {
            "player_action": Accuse.name,
            "target_player_id": action.target_player_id,
            "nationality": action.nationality,
        }
    if isinstance(action, Buy):
        return {"player_action": Buy.name, "equipment_to_buy": list(action.equipment_to_buy)}
    data: Json = {"player_action": action.name}
    for field in action.__match_args__:
        data[field] = getattr(action, field)
    return data


Ids = Mapping[int, int]
"""The id of each active player, by seat."""

_KINDS: dict[type[Phase], tuple[type[Action], ...]] = {
    StartOfTurn: (RollDie, UseMoveCard, Accuse),
    AtFork: (Move,),
    Buying: (Buy, Pass),
    Confiscating: (Confiscate, Pass),
    Eliminating: (Accuse, Pass),
    ChoosingIdentity: (ChooseIdentity,),
    GameOver: (),
}


def legal_kinds(phase: Phase, hand: Sequence[int]) -> Sequence[type[Action]]:
    if not hand and isinstance(phase, StartOfTurn):
        return RollDie, Accuse
    return _KINDS[type(phase)]


def legal_actions(phase: Phase, hand: Sequence[int], ids: Ids) -> Sequence[Action]:
    # Two steps in three start a turn, and this is quicker than a `case`.
    if isinstance(phase, StartOfTurn):
        opponents = dict(ids)
        del opponents[phase.seat]
        return _turns(frozenset(hand), tuple(opponents.values()))
    match phase:
        case Buying():
            return _purchases(phase.options, phase.limit)
        case ChoosingIdentity():
            return _identities(phase.options)
        case AtFork():
            return [Move(space) for space in phase.options]
        case Confiscating(_, targets):
            takings = [Confiscate(ids[seat], item) for seat, items in targets for item in items]
            return [*takings, Pass()]
        case Eliminating(_, seats):
            return [*_accusations(tuple(ids[seat] for seat in seats)), Pass()]
        case GameOver():
            return []


def option_events(phase: Phase, hand: Sequence[int], ids: Ids) -> list[Event]:
    may_pass = {"type": "pass_option"}
    match phase:
        case StartOfTurn(seat):
            opponents = sorted(ids[other] for other in ids if other != seat)
            events: list[Event] = [
                {"type": "roll_die_option"},
                {"type": "make_accusation_option", "player_id_list": opponents},
            ]
            if hand:
                events.append({"type": "use_move_card_option", "card_list": sorted(set(hand))})
            return events
        case Buying(_, options, limit):
            offer = {"type": "buy_equipment_option", "options": list(options), "limit": limit}
            return [offer, may_pass]
        case AtFork(_, ends):
            return [{"type": "move_option", "options": list(ends)}]
        case Confiscating(_, targets):
            events = [
                {
                    "type": "confiscate_materials_option",
                    "target_player_id": ids[seat],
                    "targetable_equipment": list(items),
                }
                for seat, items in targets
            ]
            return [*events, may_pass]
        case Eliminating(_, seats):
            opponents = sorted(ids[seat] for seat in seats)
            return [{"type": "make_accusation_option", "player_id_list": opponents}, may_pass]
        case ChoosingIdentity(_, identities):
            return [{"type": "choose_new_spy_identity_option", "options": list(identities)}]
        case GameOver():
            return []


@lru_cache(maxsize=4096)
def _turns(cards: frozenset[int], opponents: tuple[int, ...]) -> tuple[Action, ...]:
    return (RollDie(), *map(UseMoveCard, sorted(cards)), *_accusations(opponents))


@lru_cache(maxsize=256)
def _accusations(targets: tuple[int, ...]) -> tuple[Action, ...]:
    return tuple(Accuse(target, nation) for target in targets for nation in NATIONALITIES)


@lru_cache(maxsize=64)
def _identities(options: tuple[Nationality, ...]) -> tuple[Action, ...]:
    return tuple(map(ChooseIdentity, options))


@lru_cache(maxsize=1024)
def _purchases(options: tuple[Item, ...], limit: int) -> tuple[Action, ...]:
    baskets = (basket for size in range(limit) for basket in combinations(options, size + 1))
    return (*map(_buy, baskets), Pass())


_buy = lru_cache(maxsize=256)(Buy)
