"""Events in plain sentences: the table's own here, and the rest by the game."""

import unicodedata
from collections.abc import Mapping, Sequence

from typing_extensions import TypedDict

from fogtable.core.game import MOVER, AnyGame, Event

_FORFEITS = {"resigned": "resigned", "timed_out": "ran out of time"}
_HALTS = {
    "too_long": "The game reached its length limit, and nobody won.",
    "expired": "The table closed, because it never filled.",
    "abandoned": "The table closed, because everyone left.",
}
_RIGHT_TO_LEFT = frozenset({"R", "AL", "AN", "RLE", "RLO", "RLI"})


class Named(TypedDict):
    seat: int
    name: str


def tell(
    game: AnyGame, events: Sequence[Event], seats: Sequence[Named], mover: int | None
) -> list[str]:
    names = seat_names(seats)
    if mover in names:
        names[MOVER] = names[mover]
    return [sentence for event in events if (sentence := _sentence(game, event, names))]


def seat_names(seats: Sequence[Named]) -> dict[int, str]:
    """What a sentence calls each seat. Three bluffers at one table must be told apart."""
    taken = [seat["name"] for seat in seats]
    return {
        seat["seat"]: isolate(name) + (f" {seat['seat']}" if taken.count(name) > 1 else "")
        for seat, name in zip(seats, taken, strict=True)
    }


def isolate(name: str) -> str:
    """A right-to-left name would otherwise reorder the words and numbers next to it."""
    if name.isascii() or _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, name)):
        return name
    return f"\N{FIRST STRONG ISOLATE}{name}\N{POP DIRECTIONAL ISOLATE}"


def _sentence(game: AnyGame, event: Event, names: Mapping[int, str]) -> str | None:
    match event["type"]:
        case "table_created" | "game_ended":
            return None
        case "game_started":
            return "The game began."
        case "seat_taken":
            return f"{names[event['seat']]} took seat {event['seat']}."
        case "seat_left":
            return f"Seat {event['seat']} is free again."
        case "seat_forfeited":
            return f"{names[event['seat']]} {_FORFEITS.get(event['cause'], 'forfeited')}."
        case "clock_extended":
            return "The server was away, so the deadline was put off."
        case "game_halted":
            return _HALTS.get(event["cause"], "The game was stopped, and nobody won.")
    return game.narrate(event, names)
