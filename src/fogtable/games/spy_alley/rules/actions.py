"""The eight actions, and their JSON form."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, NotRequired, get_args

from pydantic import BeforeValidator, Field, TypeAdapter
from typing_extensions import TypedDict

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.validation import AS_NAME, Integer, fold, quote, read
from fogtable.games.spy_alley.rules.board import ITEMS, WILD_CARD, Item, Nationality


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
