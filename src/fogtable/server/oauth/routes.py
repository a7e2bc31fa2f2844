"""The SDK's OAuth routes with our limits round them, and the check of an access token."""

from functools import lru_cache, partial
from typing import Any, cast
from urllib.parse import parse_qsl

from mcp.server.auth.routes import (
    REGISTRATION_PATH,
    TOKEN_PATH,
    create_auth_routes,
    create_protected_resource_routes,
    validate_issuer_url,
)
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions
from pydantic import AnyHttpUrl
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from fogtable.core.errors import Rejected
from fogtable.server.http import Caller, JsonResponse, anonymous, read_bytes, refusal, replaying
from fogtable.server.oauth.consent import consent
from fogtable.server.oauth.provider import CONSENT_PATH, Provider
from fogtable.service.grants import Grants

CHAT_PATH = "/mcp/chat"
MAX_BODY = 8 * 1024

_METADATA_PATH = "/.well-known/oauth-protected-resource"
_FORM = "application/x-www-form-urlencoded"


async def authorization_server(scope: Scope, receive: Receive, send: Send) -> None:
    request = Request(scope, receive)
    caller = await anonymous(request)
    provider, router = _routes(caller.node.grants, _issuer(caller))
    body = await read_bytes(request, MAX_BODY)
    if request.method == "POST" and scope["path"] == REGISTRATION_PATH:
        caller.limits.count_registration(caller.address)
    elif request.method == "POST" and (refused := _check_form(request, body, provider)):
        await refused(scope, receive, send)
        return
    await router(scope, replaying(body, receive), send)


def _check_form(request: Request, body: bytes, provider: Provider) -> Response | None:
    """The SDK would take an upload too, and lets a token request name any resource."""
    if request.headers.get("content-type", "").partition(";")[0].strip().lower() != _FORM:
        return _error("invalid_request", f"The body must be {_FORM}.")
    fields = parse_qsl(body.decode(errors="replace")) if request.url.path == TOKEN_PATH else ()
    if not all(provider.serves(value) for name, value in fields if name == "resource"):
        return _error("invalid_target", f"The only resource is this server's {CHAT_PATH}.")
    return None


def _error(code: str, description: str) -> Response:
    body = {"error": code, "error_description": description}
    return JsonResponse(body, 400, {"Cache-Control": "no-store"})


async def signed_in(request: Request) -> Caller | Rejected | Response:
    """The caller, or what to fail each of their calls with, or the cue to sign in."""
    caller = await anonymous(request)
    issuer = _issuer(caller)
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    token = token.strip() if scheme.lower() == "bearer" else ""
    try:
        user = await caller.node.grants.authenticate(token) if token else None
    except Rejected as error:
        if error.code == "forbidden":
            return error
        raise
    if user:
        caller.limits.count_by_account(request.scope, user.slug)
        return caller._replace(account=user)
    message = "Sign in by OAuth. With an account's own token, use /mcp/text."
    response = refusal(Rejected("invalid_token" if token else "missing_token", message))
    challenge = f'Bearer resource_metadata="{issuer}{_METADATA_PATH}{CHAT_PATH}"'
    response.headers["WWW-Authenticate"] = challenge + ', error="invalid_token"' * bool(token)
    return response


def _issuer(caller: Caller) -> str:
    if caller.settings.is_private:
        raise Rejected("not_found", "This server is one agent's own, and has no OAuth.")
    try:
        url = AnyHttpUrl(caller.base_url)
        validate_issuer_url(url)
    except ValueError:
        message = "OAuth needs HTTPS. The server's owner can set --public-url https://…"
        raise Rejected("not_found", message) from None
    return str(url).rstrip("/")


@lru_cache(maxsize=8)
def _routes(grants: Grants, issuer: str) -> tuple[Provider, Router]:
    resource = issuer + CHAT_PATH
    provider = Provider(grants, issuer, resource)
    # Made any other way, the URL would gain a slash, and clients compare it letter by letter.
    url = AuthSettings.model_validate(
        {"issuer_url": issuer, "resource_server_url": None}
    ).issuer_url
    (metadata,) = create_protected_resource_routes(
        AnyHttpUrl(resource), [url], resource_name="Fogtable"
    )
    registration = ClientRegistrationOptions(enabled=True)
    routes = [
        *create_auth_routes(cast(Any, provider), url, client_registration_options=registration),
        metadata,
        Route(_METADATA_PATH, metadata.endpoint, methods=metadata.methods),
        Route(CONSENT_PATH, partial(consent, issuer), methods=["GET", "POST"]),
    ]
    return provider, Router(routes)
