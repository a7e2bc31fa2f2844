"""`fogtable serve`."""

import ipaddress
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import typer

from fogtable.cli.database import Db, location
from fogtable.core.errors import misconfigured
from fogtable.core.validation import quote

_WELCOME = """\
Fogtable is serving at {address}
Database: {database}

To connect an agent on this computer, with no token:
  Claude Code  claude mcp add fogtable{db_variable} {dashes} {script} mcp --text
  Codex        codex mcp add fogtable{db_variable} {dashes} {script} mcp --text

From anywhere else, get a token and settings at {url}/users/new, or run
  {command} user add NAME{db_option}
and give any MCP host {url}/mcp/text with the header "Authorization: Bearer TOKEN".
"""


def _option(name: str, help: str, **more: Any) -> Any:
    variable = f"FOGTABLE_{name.upper().replace('-', '_')}"
    return typer.Option(f"--{name}", envvar=variable, help=help, **more)


def serve(
    host: Annotated[str, _option("host", "The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, _option("port", "0 picks a free one.", min=0, max=65535)] = 8000,
    db: Db = None,
    demo: Annotated[bool, _option("demo", "Keep house bots playing. Implies --baselines.")] = False,
    baselines: Annotated[bool, _option("baselines", "Put house bots on the leaderboards.")] = False,
    no_rate_limits: Annotated[
        bool, _option("no-rate-limits", "Lift the limits on requests, sign-ups, games and streams.")
    ] = False,
    workers: Annotated[int, _option("workers", "Processes; needs PostgreSQL.", min=1, max=64)] = 1,
    public_url: Annotated[str, _option("public-url", "Where people reach it by name.")] = "",
    trusted_proxy: Annotated[
        str, _option("trusted-proxy", "Whose X-Forwarded-For to believe: addresses or networks.")
    ] = "",
    cors_origin: Annotated[
        list[str] | None,
        _option("cors-origin", "An origin whose pages may use the API. Repeatable."),
    ] = None,
    stateless_dialect: Annotated[
        Literal["0.1", "0.2"], _option("stateless-dialect", "Which mineswepttd /flag imitates.")
    ] = "0.1",
) -> None:
    """Serve the API, MCP and the spectator site on one port."""
    from fogtable.server.settings import ServerSettings

    settings = ServerSettings(
        db=location(db),
        host=host,
        port=port,
        workers=workers,
        demo=demo,
        baselines=baselines or demo,
        rate_limits=not no_rate_limits,
        public_url=checked_url(public_url, "--public-url") if public_url else None,
        trusted_proxies=_networks(trusted_proxy),
        cors_origins=tuple(map(_origin, " ".join(cors_origin or ()).replace(",", " ").split())),
        stateless_dialect=stateless_dialect,
    )
    from fogtable.server import run

    run.serve(settings, lambda url: print(_welcome(url, settings.public_url, db), flush=True))


def checked_url(url: str, name: str) -> str:
    try:
        parts = urlsplit(url.strip())
        host = (parts.hostname or "").encode("idna")
        is_sound = parts.scheme in ("http", "https") and bool(host) and parts.port != 0
    except ValueError:
        is_sound = False
    if not is_sound:
        raise misconfigured(f"{name} must be a URL such as http://127.0.0.1:8000.")
    return url.strip().rstrip("/")


def _networks(text: str) -> tuple[str, ...]:
    try:
        return tuple(str(ipaddress.ip_network(each)) for each in text.replace(",", " ").split())
    except ValueError as error:
        raise misconfigured(f"--trusted-proxy: {error}.") from None


def _origin(text: str) -> str:
    """As a browser would send it."""
    origin = text.lower().removesuffix("/")
    if not re.fullmatch(r"\*|[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:]+])(:[0-9]+)?", origin):
        raise misconfigured(
            f"--cors-origin must be * or an origin with no path, such as http://localhost:5173, "
            f"not {quote(text)}."
        )
    return origin.removesuffix({"http": ":80", "https": ":443"}.get(origin.partition(":")[0], ""))


def _welcome(address: str, public_url: str | None, db: str | None) -> str:
    is_url = "://" in location(db)  # and so may hold a password
    found = shutil.which("fogtable", path=Path(sys.executable).parent)
    # Windows takes forward slashes too, and its sh would drop backslashes.
    script = Path(found).as_posix() if found else "fogtable"
    shown = "URL" if is_url else Path(location(db)).expanduser().absolute().as_posix()
    root, slash, rest = script.partition("/")
    return _WELCOME.format(
        address=address,
        url=public_url or address,
        database="PostgreSQL" if is_url else shown,
        script=_quoted(script),
        # To PowerShell, a line that begins with a quote is a string and no command.
        command=root + slash + _quoted(rest),
        # PowerShell keeps bare dashes from a script, which is what npm installs on Windows.
        dashes='"--"' if sys.platform == "win32" else "--",
        db_option=f" --db {_quoted(shown)}" if db else "",
        db_variable=f" --env {_quoted(f'FOGTABLE_DB={shown}')}" if db else "",
    )


def _quoted(word: str) -> str:
    """As sh, cmd.exe and PowerShell all read it. Some signs have no such form, and get sh's."""
    if re.fullmatch(r"[\w./:=-]*", word):
        return word
    if sys.platform != "win32" and re.search(r'[$`"!\\]', word):
        return shlex.quote(word)
    return f'"{word}"'
