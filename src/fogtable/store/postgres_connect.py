"""Connecting to PostgreSQL, and saying in one line why not.

A `postgresql://` URL is read as psql reads it, where asyncpg would read it otherwise.
The URL may hold a password, so no message repeats a value from it.
"""

import os
import re
import ssl
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlencode

import asyncpg

from fogtable.core.errors import Rejected, misconfigured, unreachable

DEFAULT_CONNECT_SECONDS = 10

_URL = re.compile(
    r"postgres(?:ql)?://(?:(?P<user>[^:@/?]*)(?::(?P<password>[^@/]*))?@)?"
    r"(?P<places>[^/?]*)(?:/(?P<dbname>[^?@]*))?(?:\?(?P<options>.*))?"
)
_PLACE = re.compile(r"(?P<host>\[[^]]+]|[^:@[]*)(?::(?P<port>[0-9]*))?")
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
    given = _keywords(url)
    hosts, ports = (given.pop(name, "").split(",") for name in ("host", "port"))
    if len(ports) == 1:
        ports *= len(hosts)
    if len(ports) != len(hosts):
        raise misconfigured("The PostgreSQL URL must have one port, or one for each host.")
    inherited = {name: os.environ[each] for name, each in _VARIABLES.items() if os.getenv(each)}
    name = given.pop("fallback_application_name", "fogtable")
    options = {"application_name": name, **inherited, **given}
    _refuse_what_cannot_work(options)
    timeout, context = _take_timeout(options), _take_roots(options)
    query = urlencode({name: value for name, value in options.items() if name not in _LACKING})
    places = (
        urlencode({"host": f"[{host}]" if ":" in host else host, "port": port})
        for host, port in zip(hosts, ports, strict=True)
    )
    return Address([f"postgresql://?{place}&{query}" for place in places], timeout, context)


def _keywords(url: str) -> dict[str, str]:
    """As libpq has them: + and # mean themselves, and an option overrides what comes before it."""
    parts = _URL.fullmatch(url)
    places = parts and [_PLACE.fullmatch(each) for each in parts["places"].split(",")]
    if not (parts and places and all(places)):
        raise not_well_formed()
    written = [(name, parts[name] or "") for name in ("user", "password", "dbname")]
    written.append(("host", ",".join(each["host"].strip("[]") for each in places if each)))
    written.append(("port", ",".join(each["port"] or "" for each in places if each)))
    for option in filter(None, (parts["options"] or "").split("&")):
        name, equals, value = option.partition("=")
        if not equals:
            raise not_well_formed()
        written.append(("sslmode", "require") if option == "ssl=true" else (name, value))
    keywords = {unquote(name): unquote(value) for name, value in written}
    return {name: value for name, value in keywords.items() if value}


def not_well_formed() -> Rejected:
    return misconfigured(
        "The PostgreSQL URL is not well formed. Write postgresql://USER:PASSWORD@HOST:PORT/NAME, "
        "and percent-encode any @, / or % in the password."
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


_NOT_THIS_HOST = (OSError, asyncpg.CannotConnectNowError, asyncpg.TargetServerAttributeNotMatched)


async def connect(url: str) -> "asyncpg.Connection[asyncpg.Record]":
    """A command's first connection."""
    try:
        return await reconnect(read_url(url))
    except (OSError, ValueError, asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
        raise _why_not(error) from None
    except asyncpg.PostgresError as error:
        raise _why_refused(error) from None


async def reconnect(address: Address) -> "asyncpg.Connection[asyncpg.Record]":
    """Tries each host. One that fails goes last, so that the next request need not wait for it."""
    for dsn in list(address.dsns):
        try:
            return await asyncpg.connect(dsn, timeout=address.timeout, ssl=address.ssl)  # type: ignore[arg-type]
        except BaseException as error:  # a request's own time may run out first
            address.dsns.remove(dsn)
            address.dsns.append(dsn)
            if not isinstance(error, _NOT_THIS_HOST):
                raise
            failure = error
    raise failure


def _why_not(error: Exception) -> Rejected:
    # Most of these errors quote the URL, so their own words are not repeated.
    match error:
        case ssl.SSLCertVerificationError():
            return misconfigured(
                f"PostgreSQL's certificate is not trusted: {error.verify_message.rstrip('.')}. "
                "Check the URL's host and sslrootcert."
            )
        case ssl.SSLError():
            return misconfigured("Cannot set up TLS. Check sslrootcert, sslcert and sslkey.")
        case ConnectionError() if "rejected SSL" in str(error):
            return misconfigured("PostgreSQL does not offer TLS, which the URL's sslmode requires.")
        case asyncpg.TargetServerAttributeNotMatched():
            return unreachable("No PostgreSQL host takes writes, as target_session_attrs asks.")
        case TimeoutError():
            return unreachable("Cannot reach PostgreSQL: no answer within connect_timeout.")
        case OSError():
            return unreachable(f"Cannot reach PostgreSQL ({type(error).__name__}).")
    return no_roots() if "root certificate" in str(error) else not_well_formed()


def _why_refused(error: asyncpg.PostgresError) -> Rejected:
    message = f"PostgreSQL refused the connection: {error}."
    if "parameter" in str(error):  # PostgreSQL's word, and PgBouncer's, for an unknown option
        return misconfigured(f"{message} Remove it from the URL.")
    if isinstance(
        error, asyncpg.InvalidAuthorizationSpecificationError | asyncpg.InvalidCatalogNameError
    ):
        return misconfigured(message)
    return unreachable(message)
