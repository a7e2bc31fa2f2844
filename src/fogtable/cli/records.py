"""The commands that read a finished game: `fogtable verify`, `review` and `view`."""

import asyncio
import re
from pathlib import Path
from typing import Annotated

import typer

import fogtable
from fogtable.cli.database import Db, location
from fogtable.cli.files import AsJson, for_terminal, print_json, read_json
from fogtable.core.errors import Rejected, malformed
from fogtable.core.game import Json
from fogtable.core.match import Match
from fogtable.core.record import is_record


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
        print(_counted_loss(match), end="")


def _counted_loss(match: Match) -> str:
    """A line for a luck-free game that was played on after a move that would have lost it."""
    from fogtable.site.luck_free import Spared

    lost = Spared(match).lost
    if not lost:
        return ""
    return f"The game counts as lost at move {lost.last_action_id}, but was played on.\n"


def review(
    file: Annotated[
        Path,
        typer.Argument(
            help="A record or a Minesweeper game from elsewhere, or - for standard input."
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """Grade every move of a game against the exact odds."""
    from fogtable.games.minesweeper.review import review_foreign, review_text

    data = read_json(file)
    if is_record(data):
        match = fogtable.verify(data)
        graded = match.review()
        text = _counted_loss(match) + match.game.review_text(graded)
    elif isinstance(data, dict) and "moves" in data:
        foreign = review_foreign(data)
        graded, text = dict(foreign), review_text(foreign)
    else:
        raise malformed(
            f"{file} is neither a Fogtable record nor a game with width, height, mines and moves. "
            "For one position, use `fogtable analyze`."
        )
    if as_json:
        print_json(graded)
    else:
        print(for_terminal(text))


def view(
    record: Annotated[
        Path, typer.Argument(help="A game record, - for standard input, or a finished game's id.")
    ],
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", help="Where to write the page.", show_default="GAME_ID.html"
        ),
    ] = None,
    db: Db = None,
) -> None:
    """Write a game's replay, with its review and odds, as one HTML file that needs no server."""
    from fogtable.site.replay import replay_html

    is_id = bool(re.fullmatch(r"g_\w{1,64}", str(record), re.ASCII)) and not record.is_file()
    if not (out or is_id):
        raise malformed("Say where to write the page, with --out FILE.html.")
    out = out or record.with_suffix(".html")
    if out.resolve() == record.resolve():
        raise malformed(f"{out} is the record itself. Give --out another name.")
    data = asyncio.run(_stored(str(record), location(db))) if is_id else read_json(record)
    page = replay_html(data)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(page, "utf-8")
    except OSError as error:
        raise malformed(f"Cannot write {out}: {error.strerror}.") from None
    print(f"Open {out.resolve().as_uri()}")


async def _stored(public_id: str, database: str) -> Json:
    from fogtable.runtime.workers import Workers
    from fogtable.service.analyses import Analyses
    from fogtable.service.history import History
    from fogtable.store import is_postgres, open_store

    missing = Rejected(
        "not_found", f"The database has no game {public_id}. Name its own with --db."
    )
    if not (is_postgres(database) or Path(database).expanduser().exists()):
        raise missing  # to open it would make an empty one
    store, workers = await open_store(database), Workers()
    try:
        history = History(store, workers)
        if not (await history.latest(public_id)).table.outcome:
            raise Rejected("not_finished", f"{public_id} is not over, so its secrets are kept.")
        return dict((await Analyses(history, workers).record(public_id, "view")).json())
    except Rejected as error:
        raise (missing if error.code == "not_found" else error) from None
    finally:
        workers.close()
        await store.close()
