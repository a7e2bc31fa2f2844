"""Who is asking, and the node that serves them."""

from typing import Annotated, NamedTuple

from fastapi import Depends
from starlette.requests import Request

from fogtable.core.errors import Rejected
from fogtable.server.http.limits import Limits, address_of
from fogtable.server.settings import Settings
from fogtable.service.node import Node
from fogtable.service.tables import Retry
from fogtable.store.accounts import User


class Caller(NamedTuple):
    request: Request
    node: Node
    account: User | None

    @property
    def user(self) -> User:
        """The account, for a request that needs one."""
        if self.account is None:
            raise _no_token()
        return self.account

    @property
    def slug(self) -> str | None:
        return self.account.slug if self.account else None

    @property
    def address(self) -> str:
        return address_of(self.request.scope)

    @property
    def name(self) -> str:
        """Whose queue the caller's heavy work waits in."""
        return self.slug or self.address

    @property
    def limits(self) -> Limits:
        limits: Limits = self.request.scope["state"]["limits"]
        return limits

    @property
    def base_url(self) -> str:
        """Where people reach this server, for links."""
        settings: Settings = self.request.scope["state"]["settings"]
        return (settings.public_url or str(self.request.base_url)).rstrip("/")

    def retry(self, route: str, body: object = None) -> Retry | None:
        return Retry.of(header_of(self.request, b"idempotency-key"), self.user.slug, route, body)


async def anonymous(request: Request) -> Caller:
    """The caller of a route that reads no token."""
    return Caller(request, request.scope["state"]["node"], None)


async def identify(request: Request) -> Caller:
    """A wrong token is an error, never a quiet fall back to watching."""
    node: Node = request.scope["state"]["node"]
    header = header_of(request, b"authorization")
    if not header:
        return Caller(request, node, None)
    scheme, _, token = header.partition(" ")
    if scheme.lower() != "bearer":
        raise Rejected("invalid_token", "The Authorization header must read 'Bearer TOKEN'.")
    if not token.strip():
        return Caller(request, node, None)
    return Caller(request, node, await node.accounts.authenticate(token.strip()))


async def identify_user(request: Request) -> Caller:
    caller = await identify(request)
    if caller.account is None:
        raise _no_token()
    return caller


def _no_token() -> Rejected:
    return Rejected(
        "missing_token",
        "Send the header 'Authorization: Bearer TOKEN'. Get a token at /users/new, "
        "or with 'fogtable user add NAME'.",
    )


def header_of(request: Request, name: bytes) -> str | None:
    """As `request.headers.get`, at a tenth of the cost, since every move reads three."""
    for key, value in request.scope["headers"]:
        if key == name:
            return str(value, "latin-1")
    return None


Anyone = Annotated[Caller, Depends(anonymous)]
Viewer = Annotated[Caller, Depends(identify)]
Player = Annotated[Caller, Depends(identify_user)]
