"""Spy Alley on the spectator site."""

from pathlib import Path

from fogtable.core.game import Json
from fogtable.core.picture import Picture
from fogtable.games.spy_alley.rules.board import BORDER, ENTRANCE, SETS, SPACES, TOLL, route
from fogtable.games.spy_alley.views.text import space_name
from fogtable.games.spy_alley.views.view import View


def _space(number: int) -> Json:
    space = SPACES[number]
    # A pawn that stops on the entrance must take the alley, but one that passes may keep on.
    onward = (BORDER,) if number == ENTRANCE else ()
    return {
        "kind": space.kind,
        "name": space_name(number),
        "nationality": space.nationality,
        "ware": space.sells[0].split()[1] if space.kind == "buy_equipment" else None,
        "money": -TOLL if number == BORDER else space.pays,
        "next": [*route(number, 1, TOLL).ends, *onward],
    }


def _sketch(view: View) -> Json:
    return {
        "pawns": [{"seat": spy.seat, "space": spy.location} for spy in view.players if spy.active],
        "turn": view.phase.seat,
    }


PICTURE = Picture(
    Path(__file__).parent,
    "{players} players".format_map,
    _sketch,
    endings={"by_embassy": "at their embassy", "by_elimination": "as the last spy left"},
    data={"spaces": [_space(number) for number in range(len(SPACES))], "sets": SETS},
)
