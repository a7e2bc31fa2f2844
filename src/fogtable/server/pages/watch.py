"""A game's page, live or as a replay, and what its script asks for beside the API."""

import orjson
from starlette.responses import Response

from fogtable.core.errors import malformed
from fogtable.core.validation import quote
from fogtable.server.http import Caller, JsonResponse, document
from fogtable.server.pages.lists import seated
from fogtable.server.pages.render import page
from fogtable.service.feed import QUIET_SECONDS
from fogtable.service.snapshot import summary, timestamp
from fogtable.site.parts import in_words, secrets_of
from fogtable.store.database import now

STREAM_BYTES = 24 * 2**20
"""A page streams at most this much of a game's past. Older frames it asks for one by one."""


async def watch(caller: Caller, public_id: str) -> Response:
    history = caller.node.history
    latest = await history.latest(public_id)
    snapshot = await history.at(latest, latest.table.version, caller.name)
    rules, frame = snapshot.position.game, snapshot.frame(None)
    setup = {
        "frame": frame,
        "after": max(frame["version"] - STREAM_BYTES // len(orjson.dumps(frame)), 0),
        "now": timestamp(now()),
        "heartbeat": QUIET_SECONDS,
    }
    return page(
        caller,
        "watch.html",
        game=frame["game"],
        rules=rules,
        setup=setup,
        text=rules.text(snapshot.view(None)),
        namesakes=await caller.node.directory.namesakes(seated([snapshot.table])),
    )


async def heading(caller: Caller, public_id: str) -> Response:
    """The top of the page, again, for when a seat or the result changes."""
    table = (await caller.node.history.latest(public_id)).table
    namesakes = await caller.node.directory.namesakes(seated([table]))
    return page(caller, "heading.html", game=summary(table), namesakes=namesakes)


async def frame(caller: Caller, public_id: str, version: str) -> Response:
    """One frame of the stream, with the position in words."""
    latest = await caller.node.history.latest(public_id)
    last = latest.table.version
    if not (version.isdecimal() and len(version) < 10 and 1 <= int(version) <= last):
        raise malformed(f"The version must be from 1 to {last}, not {quote(version)}.")
    snapshot = await caller.node.history.at(latest, int(version), caller.name)
    words = in_words(snapshot.position.game, snapshot.view(None))
    return JsonResponse({**snapshot.frame(None), **words})


async def secrets(caller: Caller, public_id: str) -> Response:
    """Refused, as the record is, until the game is over."""
    return document(await caller.node.analyses.record(public_id, caller.name, secrets_of))
