"""`fogtable mcp`."""

import asyncio
import os
from contextlib import suppress
from typing import Annotated

import typer

from fogtable.core.errors import misconfigured
from fogtable.server.mcp.wire import Wire

_DEFAULT_URL = "http://127.0.0.1:8000"


def mcp(
    text: Annotated[
        bool, typer.Option("--text", help="Answer in text alone, for a host with a model.")
    ] = False,
    name: Annotated[
        str | None,
        typer.Option(help="Play as the local account of this name, so that agents can meet."),
    ] = None,
) -> None:
    """Serve MCP on stdio, for a coding agent.

    It forwards to FOGTABLE_URL with FOGTABLE_TOKEN. With neither set, it runs its own server.
    """
    url = _setting("FOGTABLE_URL", "MINESWEEPER_BASE_URL")
    token = _setting("FOGTABLE_TOKEN", "MINESWEEPER_BEARER_TOKEN")
    if token and not (token.isascii() and token.isprintable()):
        raise misconfigured("FOGTABLE_TOKEN has characters that no token has.")
    if name is not None and (url or token):
        raise misconfigured(
            "--name is for a local account. Drop it, or unset FOGTABLE_URL and FOGTABLE_TOKEN."
        )
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(url, token, name, text or (url or "").rstrip("/").endswith("/mcp/text")))


async def _serve(url: str | None, token: str | None, name: str | None, text_mode: bool) -> None:
    wire = Wire(text_mode, has_token=bool(token or not url))  # it answers while the rest loads

    import logging.config

    from fogtable.cli.database import location
    from fogtable.cli.serve import checked_url
    from fogtable.server.mcp.server import PLAIN_PATH, TEXT_PATH
    from fogtable.server.mcp.stdio import forward_stdio, serve_locally
    from fogtable.server.run import LOG_CONFIG

    logging.config.dictConfig(LOG_CONFIG)
    if url or token:
        url = checked_url(url or _DEFAULT_URL, "FOGTABLE_URL")
        url = url.removesuffix(TEXT_PATH).removesuffix(PLAIN_PATH)
        await forward_stdio(wire, url, token, text_mode, _setting("MINESWEEPER_USER_SLUG"))
    else:
        await serve_locally(wire, location(_setting("FOGTABLE_DB")), name, text_mode)


def _setting(*names: str) -> str | None:
    return next(filter(None, (os.environ.get(name, "").strip() for name in names)), None)
