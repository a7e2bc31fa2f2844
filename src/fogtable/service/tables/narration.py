"""Events in plain sentences: the table's own here, and the rest by the game."""

from collections.abc import Mapping, Sequence

from fogtable.core.game import AnyGame, Event
from fogtable.store.table import Seat

_FORFEITS = {"resigned": "resigned", "timed_out": "ran out of time"}
_HALTS = {
    "too_long": "The game reached its length limit, and nobody won.",
    "expired": "The table closed, because it never filled.",
    "abandoned": "The table closed, because everyone left.",
}


def tell(game: AnyGame, events: Sequence[Event], seats: Sequence[Seat]) -> list[str]:
    taken = [seat["name"] for seat in seats]
    names = {
        # Three bluffers at one table must be told apart.
        seat["seat"]: seat["name"] + (f" {seat['seat']}" if taken.count(seat["name"]) > 1 else "")
        for seat in seats
    }
    return [sentence for event in events if (sentence := _sentence(game, event, names))]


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
        case "game_halted":
            return _HALTS[event["cause"]]
    return game.narrate(event, names)
