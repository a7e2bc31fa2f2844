"""What the MCP App asks for: the parts of a game's page, all as a spectator gets them."""

from contextlib import aclosing

import orjson

from fogtable.core.game import Json
from fogtable.core.hosting import ships_with_fogtable
from fogtable.server import calls
from fogtable.server.http import Caller
from fogtable.server.mcp.arguments import Watch
from fogtable.server.pages import watch
from fogtable.server.pages.render import fill
from fogtable.service.snapshot import Snapshot
from fogtable.site.parts import secrets_of

_WAIT = 20
_FRAMES_BYTES = 64 * 1024
"""An answer ends with the frame that passes this."""


async def part_of_page(caller: Caller, latest: Snapshot, given: Watch) -> Json:
    public_id, analyses = given.public_id, caller.node.analyses
    match given.part:
        case "page":
            values = await watch.page_values(caller, latest)
            # The App holds only our own pictures, since it cannot load a script.
            as_text = not ships_with_fogtable(latest.position.game)
            layout = {"layout": "fragment.html", "asset": str, "as_text": as_text}
            html = fill("watch.html", base_url=caller.base_url, **layout, **values)
            return {"html": html, "base_url": caller.base_url}
        case "heading":
            values = await watch.heading_values(caller, latest)
            return {"html": fill("heading.html", base_url=caller.base_url, **values)}
        case "frames":
            return {"frames": await _frames_after(caller, latest, given.version)}
        case "frame":
            return await watch.frame_in_words(caller, latest, str(given.version))
        case "odds":
            document = await analyses.odds(public_id, given.version, caller.name)
        case "review":
            document = await analyses.review(public_id, caller.name)
        case "secrets":
            document = await analyses.record(public_id, caller.name, secrets_of)
    return dict(document.json())


async def _frames_after(caller: Caller, latest: Snapshot, after: int) -> list[Json]:
    """Waits a while for one, if there is none yet."""
    if latest.table.version <= after and not latest.table.outcome:
        latest = await calls.wait_for(caller, latest, lambda later: True, _WAIT)
    if latest.table.version <= after:
        return []
    history = caller.node.history
    first = await history.at(latest, after + 1, caller.name)
    frames = [first.frame(None)]
    size = len(orjson.dumps(frames[0]))
    async with aclosing(history.following(first, latest.table.version, caller.name)) as rest:
        while size < _FRAMES_BYTES and (snapshot := await anext(rest, None)):
            frames.append(snapshot.frame(None))
            size += len(orjson.dumps(frames[-1]))
    return frames
