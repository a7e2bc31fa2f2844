"""Connecting to PostgreSQL, and saying in one line why not."""

import ssl

import asyncpg

from fogtable.core.errors import Rejected, misconfigured, unreachable
from fogtable.store.postgres_url import Address, no_roots, not_well_formed, read_url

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
