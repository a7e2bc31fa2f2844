"""Letting pages on the origins that the operator names use the hosted API."""

from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from fogtable.server import stateless


def allow_origins(app: ASGIApp, origins: tuple[str, ...]) -> ASGIApp:
    """It goes round the gate, so that a page can read every refusal, even of its rate."""
    if not origins:
        return app
    shared = CORSMiddleware(
        app,
        allow_origins=origins,
        allow_methods=["GET", "HEAD", "POST", "DELETE"],
        allow_headers=["*"],  # MCP's headers grow with its versions
        allow_private_network=True,
        expose_headers=["Retry-After", "WWW-Authenticate", "Allow"],
    )

    async def choose(scope: Scope, receive: Receive, send: Send) -> None:
        # The stateless protocol is open to every origin, with headers of its own.
        await (app if stateless.claims(scope.get("path", "")) else shared)(scope, receive, send)

    return choose
