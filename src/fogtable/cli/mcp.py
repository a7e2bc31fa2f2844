"""`fogtable mcp`."""

import asyncio
import os
from contextlib import suppress

from fogtable.cli.database import location
from fogtable.cli.serve import checked_url
from fogtable.core.errors import malformed

_DEFAULT_URL = "http://127.0.0.1:8000"


def mcp() -> None:
    """Serve MCP on stdio, for a coding agent.

    It forwards to FOGTABLE_URL with FOGTABLE_TOKEN. With neither set, it runs its own server.
    """
    import logging.config

    from fogtable.server.http.logs import LOG_CONFIG
    from fogtable.server.mcp.local import serve_locally
    from fogtable.server.mcp.stdio import forward_stdio

    logging.config.dictConfig(LOG_CONFIG)
    url = _setting("FOGTABLE_URL", "MINESWEEPER_BASE_URL")
    token = _setting("FOGTABLE_TOKEN", "MINESWEEPER_BEARER_TOKEN")
    if token and not (token.isascii() and token.isprintable()):
        raise malformed("FOGTABLE_TOKEN has characters that no token has.")
    with suppress(KeyboardInterrupt):
        if url or token:
            url = checked_url(url or _DEFAULT_URL, "FOGTABLE_URL").removesuffix("/mcp")
            asyncio.run(forward_stdio(url, token, _setting("MINESWEEPER_USER_SLUG")))
        else:
            asyncio.run(serve_locally(location(_setting("FOGTABLE_DB"))))


def _setting(*names: str) -> str | None:
    return next(filter(None, (os.environ.get(name, "").strip() for name in names)), None)
