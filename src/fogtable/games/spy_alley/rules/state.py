"""The state of a match, and the form in which databases hold it."""

from typing import Any, NamedTuple

from fogtable.core.game import Json
from fogtable.games.spy_alley.formats.wire import dump_phase, load_phase
from fogtable.games.spy_alley.rules.game_board import GameBoard, Operative
from fogtable.games.spy_alley.rules.memory import Dossier, Habits, Memory, Takeover

STATE_VERSION = 1


class State(NamedTuple):
    board: GameBoard
    memory: Memory
    lots: tuple[int, ...]
    """A secret random number for each seat, with which a bot can keep to one plan all game."""


def dump_state(state: State) -> Json:
    board, memory, lots = state
    return {
        "version": STATE_VERSION,
        "players": [_dump_player(player) for player in board.players],
        "move_pile": list(board.move_pile),
        "gift_pile": list(board.gift_pile),
        "phase": dump_phase(board.phase),
        "dossiers": [_dump_dossier(dossier) for dossier in memory.dossiers],
        "eliminated": list(memory.eliminated),
        "recent": list(memory.recent),
        "news": list(memory.news),
        "lots": list(lots),
    }


def load_state(data: Json) -> State:
    if data["version"] != STATE_VERSION:
        raise ValueError(f"a newer Fogtable stored this game, in version {data['version']}")
    board = GameBoard(
        tuple([_load_player(seat, *row) for seat, row in enumerate(data["players"], 1)]),
        tuple(data["move_pile"]),
        tuple(data["gift_pile"]),
        load_phase(data["phase"]),
    )
    memory = Memory(
        tuple([_load_dossier(*row) for row in data["dossiers"]]),
        tuple(data["eliminated"]),
        tuple(data["recent"]),
        tuple(data["news"]),
    )
    return State(board, memory, tuple(data["lots"]))


def _dump_player(player: Operative) -> list[Any]:
    _, _, identity, money, location, cards, equipment, wild_cards, active = player
    return [identity, money, location, list(cards), sorted(equipment), wild_cards, active]


def _load_player(seat: int, *row: Any) -> Operative:
    identity, money, location, cards, items, wild_cards, active = row
    hand, equipment = tuple(cards), frozenset(items)
    return Operative(seat, seat, identity, money, location, hand, equipment, wild_cards, active)


def _dump_dossier(dossier: Dossier) -> list[Any]:
    return [
        list(map(list, dossier.habits)),
        sorted(dossier.named),
        sorted(dossier.wrongly_called),
        sorted(dossier.ruled_out),
        [[seat, list(map(list, habits))] for seat, habits in dossier.takeovers],
    ]


def _load_dossier(*row: Any) -> Dossier:
    habits, named, wrongly_called, ruled_out, takeovers = row
    return Dossier(
        Habits(*map(tuple, habits)),
        frozenset(named),
        frozenset(wrongly_called),
        frozenset(ruled_out),
        tuple([Takeover(seat, Habits(*map(tuple, then))) for seat, then in takeovers]),
    )
