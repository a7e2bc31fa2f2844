"""A game's page, live or as a replay, and what its script asks for beside the API."""

import orjson
from starlette.responses import Response

from fogtable.core.errors import malformed
from fogtable.core.game import Json
from fogtable.core.validation import quote
from fogtable.server.http import Caller, JsonResponse, document
from fogtable.server.pages.lists import seated
from fogtable.server.pages.render import page
from fogtable.service.feed import QUIET_SECONDS
from fogtable.service.snapshot import Snapshot, summary, timestamp
from fogtable.site.parts import in_words, secrets_of
from fogtable.store.database import now

STREAM_BYTES = 24 * 2**20
"""A page streams at most this much of a game's past. Older frames it asks for one by one."""


async def watch(caller: Caller, public_id: str) -> Response:
    latest = await caller.node.history.latest(public_id)
    return page(caller, "watch.html", **await page_values(caller, latest))


async def page_values(caller: Caller, latest: Snapshot) -> Json:
    snapshot = await caller.node.history.at(latest, latest.table.version, caller.name)
    rules, frame = snapshot.position.game, snapshot.frame(None)
    setup = {
        "frame": frame,
        "after": max(frame["version"] - STREAM_BYTES // len(orjson.dumps(frame)), 0),
        "now": timestamp(now()),
        "heartbeat": QUIET_SECONDS,
    }
    return await heading_values(caller, latest) | {
        "game": frame["game"],
        "rules": rules,
        "setup": setup,
        "text": rules.text(snapshot.view(None)),
    }


async def heading(caller: Caller, public_id: str) -> Response:
    """The top of the page, again, for when a seat or the result changes."""
    latest = await caller.node.history.latest(public_id)
    return page(caller, "heading.html", **await heading_values(caller, latest))


async def heading_values(caller: Caller, latest: Snapshot) -> Json:
    namesakes = await caller.node.directory.namesakes(seated([latest.table]))
    return {"game": summary(latest.table), "namesakes": namesakes}


async def frame(caller: Caller, public_id: str, version: str) -> Response:
    latest = await caller.node.history.latest(public_id)
    return JsonResponse(await frame_in_words(caller, latest, version))


async def frame_in_words(caller: Caller, latest: Snapshot, version: str) -> Json:
    """One frame of the stream, with the position in words."""
    last = latest.table.version
    if not (version.isdecimal() and len(version) < 10 and 1 <= int(version) <= last):
        raise malformed(f"The version must be from 1 to {last}, not {quote(version)}.")
    snapshot = await caller.node.history.at(latest, int(version), caller.name)
    return {**snapshot.frame(None), **in_words(snapshot.position.game, snapshot.view(None))}


async def secrets(caller: Caller, public_id: str) -> Response:
    """Refused, as the record is, until the game is over."""
    return document(await caller.node.analyses.record(public_id, caller.name, secrets_of))
