"""`fogtable mcp` with no set-up: a server of its own, and accounts for this computer's user."""

import asyncio
import hmac
import os
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

import uvicorn

from fogtable.core.errors import damaged, misconfigured
from fogtable.server.mcp.stdio import forward_stdio
from fogtable.server.run import listen, url_of, uvicorn_config
from fogtable.server.settings import Settings
from fogtable.service.accounts import Accounts, new_token, read_name
from fogtable.store import default_location, open_store

LOCAL_NAME = "Local agent"


async def serve_locally(database: str, name: str | None, text_mode: bool) -> None:
    name = LOCAL_NAME if name is None else read_name(name)
    token = _local_token(Path(default_location()).with_name("local-token"))
    if name != LOCAL_NAME:
        # Derived, so that processes which start at once agree on it with nothing more to store.
        token = f"fog_{hmac.digest(token.encode(), name.encode(), 'sha256').hex()}"
    store = await open_store(database)
    try:
        await Accounts(store).adopt(token, name)
    finally:
        await store.close()
    listener = listen("127.0.0.1", 0)
    server = uvicorn.Server(uvicorn_config(Settings(database, rate_limits=False)))
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await forward_stdio(url_of(listener), token, text_mode)
    finally:
        while not server.started and not serving.done():
            await asyncio.sleep(0.01)
        if server.started:
            server.lifespan.state["node"].feed.close()  # or open pages would hold up the exit
        server.should_exit = True
        await serving


def _local_token(path: Path) -> str:
    """The token in a file that only this user can read. The first process to ask writes it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            with NamedTemporaryFile("w", dir=path.parent) as draft:
                draft.write(new_token() + "\n")
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    path.hardlink_to(draft.name)  # appears whole, and never replaces another's
        token = path.read_text("ascii").strip()
    except (OSError, UnicodeDecodeError) as error:
        raise misconfigured(f"Cannot use the token file {path} ({type(error).__name__}).") from None
    if not token.isprintable() or not token:
        raise damaged(f"The token file {path} is damaged. Delete it to get a new account.")
    return token
