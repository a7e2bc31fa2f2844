"""The shape of a view's JSON, for the OpenAPI file."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from fogtable.games.spy_alley.rules.board import Nationality
from fogtable.games.spy_alley.rules.game_board import Victory

StateName = Literal[
    "start_of_turn",
    "move_option",
    "buy_equipment",
    "confiscate_materials",
    "spy_eliminator",
    "choose_new_spy_identity",
    "game_over",
]


class SpyAlleyLocation(TypedDict):
    id: int


class SpyAlleyTarget(TypedDict):
    seat: int
    equipment: list[str]


class SpyAlleyVictory(TypedDict):
    name: Victory


class SpyAlleyState(TypedDict):
    """Whose decision it is, and what it is about. After the end, `seat` is the winner."""

    name: StateName
    seat: int
    options: NotRequired[list[int | str]]
    limit: NotRequired[int]
    targets: NotRequired[list[SpyAlleyTarget]]
    targetable_seats: NotRequired[list[int]]
    parent: NotRequired["SpyAlleyState"]
    reason: NotRequired[SpyAlleyVictory]


SpyAlleyPlayer = TypedDict(
    "SpyAlleyPlayer",
    {
        "id": int,
        "seat": int,
        "location": SpyAlleyLocation,
        "money": int,
        "move_card_count": int,
        "equipment": list[str],
        "wild_cards": int,
        "active?": bool,
        "spy_identity": NotRequired[Nationality],
        "move_cards": NotRequired[list[int]],
    },
)


class SpyAlleyBoard(TypedDict):
    """The board with what is hidden from the viewer left out."""

    players: list[SpyAlleyPlayer]
    move_card_pile_size: int
    free_gift_pile_size: int
    game_state: SpyAlleyState


class SpyAlleyOption(TypedDict):
    """Something that the viewer may do now."""

    type: Literal[
        "roll_die_option",
        "make_accusation_option",
        "use_move_card_option",
        "move_option",
        "buy_equipment_option",
        "confiscate_materials_option",
        "choose_new_spy_identity_option",
        "pass_option",
    ]
    player_id_list: NotRequired[list[int]]
    card_list: NotRequired[list[int]]
    options: NotRequired[list[int | str]]
    limit: NotRequired[int]
    target_player_id: NotRequired[int]
    targetable_equipment: NotRequired[list[str]]


class SpyAlleyHabits(TypedDict):
    """Counts by nationality of a player's telling choices. Zeros are left out."""

    bought: dict[Nationality, int]
    passed_up: dict[Nationality, int]
    headed_for: dict[Nationality, int]
    turned_away: dict[Nationality, int]


class SpyAlleyTakeover(TypedDict):
    """A seat whose identity the player may have taken, and the player's habits until then."""

    seat: int
    habits: SpyAlleyHabits


class SpyAlleyDossier(TypedDict):
    """What anyone who watched the whole game knows of one player."""

    seat: int
    habits: SpyAlleyHabits
    named: list[Nationality]
    wrongly_called: list[Nationality]
    ruled_out: list[Nationality]
    takeovers: list[SpyAlleyTakeover]


class SpyAlleyView(TypedDict):
    """What Spy Alley adds to a game. A player's id is their seat."""

    game_board: SpyAlleyBoard
    options: list[SpyAlleyOption]
    dossiers: list[SpyAlleyDossier]
    identities_out_of_play: Annotated[
        list[Nationality], Field(description="Seen by the viewer after an elimination.")
    ]
    recent_events: Annotated[
        list[dict[str, Any]], Field(description="The viewer's last action, and all since.")
    ]
