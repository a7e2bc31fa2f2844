"""Reading a `postgresql://` URL as psql does, where asyncpg would read it otherwise.

The URL may hold a password, so no message repeats a value from it.
"""

import os
import ssl
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from fogtable.core.errors import Rejected, misconfigured

DEFAULT_CONNECT_SECONDS = 10

_VARIABLES = {
    "application_name": "PGAPPNAME",
    "channel_binding": "PGCHANNELBINDING",
    "connect_timeout": "PGCONNECT_TIMEOUT",
    "sslmode": "PGSSLMODE",
    "sslrootcert": "PGSSLROOTCERT",
}
_CHOICES = {
    "sslmode": ("disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
    "target_session_attrs": ("any", "primary", "read-write"),  # a standby takes no moves
}
_LACKING = {
    "channel_binding": ("prefer", "disable"),
    "gssdelegation": ("0",),
    "gssencmode": ("prefer", "disable"),
    "hostaddr": (),
    "keepalives": ("0",),
    "keepalives_count": (),
    "keepalives_idle": (),
    "keepalives_interval": (),
    "load_balance_hosts": ("disable",),
    "replication": (),
    "require_auth": (),
    "requirepeer": (),
    "requiressl": ("0",),
    "sslcertmode": ("allow",),
    "sslcompression": ("0",),
    "sslcrldir": (),
    "sslsni": ("1",),
}
"""libpq's options that asyncpg lacks, each with the values that ask nothing of it."""

_INSTEAD = {
    "channel_binding": "To be sure of the server, add sslmode=verify-full&sslrootcert=system.",
    "hostaddr": "Give the address as the host.",
    "requiressl": "Use sslmode=require.",
    "sslcrldir": "Name a file with sslcrl.",
}


class Address(NamedTuple):
    """What `asyncpg.connect` needs."""

    dsns: list[str]
    """One for each host, since each has `timeout` to itself."""
    timeout: int | None
    ssl: ssl.SSLContext | None


def read_url(url: str) -> Address:
    try:
        parts = urlsplit(url)
        given = dict(parse_qsl(parts.query, strict_parsing=True))
    except ValueError:
        raise not_well_formed() from None
    inherited = {name: os.environ[each] for name, each in _VARIABLES.items() if os.getenv(each)}
    name = given.pop("fallback_application_name", "fogtable")
    options = {"application_name": name, **inherited, **given}
    _refuse_what_cannot_work(options)
    timeout, context = _take_timeout(options), _take_roots(options)
    query = urlencode({name: value for name, value in options.items() if name not in _LACKING})
    user, at, hosts = parts.netloc.rpartition("@")
    dsns = [f"postgresql://{user}{at}{host}{parts.path}?{query}" for host in hosts.split(",")]
    return Address(dsns, timeout, context)


def not_well_formed() -> Rejected:
    return misconfigured(
        "The PostgreSQL URL is not well formed. Write postgresql://USER:PASSWORD@HOST:PORT/NAME, "
        "and percent-encode any @, /, ?, # or % in the password."
    )


def _refuse_what_cannot_work(options: dict[str, str]) -> None:
    for name, value in options.items():
        allowed = _CHOICES.get(name, _LACKING.get(name))
        if allowed is None or value in allowed:
            continue
        fix = f"Set it to {' or '.join(allowed)}, or remove it." if allowed else "Remove it."
        problem = f"Fogtable cannot use the PostgreSQL URL's {name}."
        raise misconfigured(f"{problem} {fix} {_INSTEAD.get(name, '')}".strip())


def _take_timeout(options: dict[str, str]) -> int | None:
    try:
        seconds = int(options.pop("connect_timeout", DEFAULT_CONNECT_SECONDS))
    except ValueError:
        raise misconfigured("The PostgreSQL URL's connect_timeout must be whole seconds.") from None
    return seconds if seconds > 0 else None


def _take_roots(options: dict[str, str]) -> ssl.SSLContext | None:
    """Settles `sslrootcert`. It gives a context for `system`, and leaves a file to asyncpg."""
    for name in ("sslcert", "sslkey", "sslcrl"):
        if name in options and not Path(options[name]).is_file():
            raise misconfigured(f"The PostgreSQL URL's {name} names no file. Check its path.")
    roots = options.get("sslrootcert")
    if roots == "system":
        del options["sslrootcert"]
        return _system_context(options)
    if roots and not Path(roots).is_file():
        if options.get("sslmode", "").startswith("verify"):
            raise no_roots()
        del options["sslrootcert"]
    return None


def no_roots() -> Rejected:
    return misconfigured(
        "The PostgreSQL URL's sslmode needs root certificates. Add sslrootcert=FILE with your "
        "provider's, or sslrootcert=system if a public authority signed the server's."
    )


def _system_context(options: dict[str, str]) -> ssl.SSLContext:
    if options.get("sslmode", "verify-full") != "verify-full":
        raise misconfigured(
            "sslrootcert=system needs sslmode=verify-full, as anyone can get a public certificate."
        )
    for name in ("sslcrl", "ssl_min_protocol_version", "ssl_max_protocol_version"):
        if name in options:
            raise misconfigured(f"{name} needs sslrootcert to name a file, not system.")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_default_certs()
    context.set_alpn_protocols(["postgresql"])
    if "sslcert" in options:
        password = options.get("sslpassword", "")
        context.load_cert_chain(options["sslcert"], options.get("sslkey"), password)
    return context
