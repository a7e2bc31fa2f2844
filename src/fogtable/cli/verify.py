"""`fogtable verify`."""

from pathlib import Path
from typing import Annotated

import typer

import fogtable
from fogtable.cli.files import AsJson, print_json, read_json


def verify(
    record: Annotated[Path, typer.Argument(help="A game record, or - for standard input.")],
    as_json: AsJson = False,
) -> None:
    """Check a finished game's seed against its commitment, and replay it."""
    data = read_json(record)
    match = fogtable.verify(data)
    redeals = sum(move.type == "redeal" for move in match.moves)
    assert match.outcome  # or it would not have verified
    commitment, outcome = data["seed_commitment"], match.outcome.to_json()
    if as_json:
        counts = {"actions": match.last_action_id, "redeals": redeals}
        print_json({"verified": True, "seed_commitment": commitment, "outcome": outcome, **counts})
        return
    result = f"seat {outcome['winner']} won" if outcome["winner"] else "nobody won"
    print(f"Verified: {match.game.title}, {result}. Actions replayed: {match.last_action_id}.")
    print(f"The seed matches the commitment {commitment}.")
    if redeals:
        print(f"A luck-free game: the hidden facts were dealt again {redeals} time(s).")
