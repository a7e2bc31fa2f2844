"""What the SDK's OAuth routes ask of us. All that a client says about itself is untrusted."""

import hmac
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode

from mcp.server.auth.provider import (
    AuthorizationCode,
    AuthorizationParams,
    AuthorizeError,
    RefreshToken,
    RegistrationError,
    TokenError,
)
from mcp.shared.auth import OAuthClientInformationFull, OAuthToken
from pydantic import AnyUrl

from fogtable.core.errors import Rejected
from fogtable.service.accounts import read_name
from fogtable.service.grants import ACCESS_LIFE, Grants
from fogtable.store.database import SECOND
from fogtable.store.oauth import Grant

CONSENT_PATH = "/consent"
MAX_ADDRESSES, MAX_ADDRESS, MAX_SCOPE, MAX_STATE = 10, 500, 200, 2000

_LOOPBACK = ("127.0.0.1", "localhost", "[::1]")
_KEPT = {
    "client_id",
    "client_name",
    "grant_types",
    "redirect_uris",
    "scope",
    "token_endpoint_auth_method",
}


def is_local(address: AnyUrl) -> bool:
    return address.host in _LOOPBACK


class Client(OAuthClientInformationFull):
    def validate_redirect_uri(self, redirect_uri: AnyUrl | None) -> AnyUrl:
        """A program on the user's computer listens on any port that is free (RFC 8252)."""
        if redirect_uri and _portless(redirect_uri) in map(_portless, self.redirect_uris or ()):
            return redirect_uri
        return super().validate_redirect_uri(redirect_uri)


def _portless(address: AnyUrl) -> str:
    return re.sub(r"^(http://[^/]+):\d+/", r"\1/", str(address))


class Asked(AuthorizationParams):
    """A request that awaits consent. It travels in the page's address, so it costs no write."""

    client_id: str

    def signed(self, grants: Grants) -> str:
        claim = urlsafe_b64encode(self.model_dump_json().encode()).decode().rstrip("=")
        return f"{claim}.{grants.signature(f'request {claim}')}"

    @classmethod
    def read(cls, signed: str, grants: Grants) -> "Asked | None":
        claim, _, signature = signed.partition(".")
        if not hmac.compare_digest(
            signature.encode(), grants.signature(f"request {claim}").encode()
        ):
            return None
        return cls.model_validate_json(urlsafe_b64decode(claim + "=="))


class Code(AuthorizationCode):
    grant: Grant


class Refresh(RefreshToken):
    grant: Grant


class Provider:
    """As much of the SDK's `OAuthAuthorizationServerProvider` as its routes call."""

    def __init__(self, grants: Grants, issuer: str, resource: str) -> None:
        self._grants, self._issuer, self._resource = grants, issuer, resource

    def serves(self, resource: str | None) -> bool:
        """There is one resource, so a client need not name it."""
        return not resource or resource.lower().removesuffix("/") == self._resource

    async def register_client(self, client_info: OAuthClientInformationFull) -> None:
        _check(client_info)
        client_info.grant_types = ["authorization_code", "refresh_token"]
        self._derive_secret(client_info)
        await self._grants.register(
            client_info.client_id, client_info.model_dump_json(include=_KEPT)
        )

    async def get_client(self, client_id: str) -> Client | None:
        if not (metadata := await self._grants.client(client_id)):
            return None
        client = Client.model_validate_json(metadata)
        self._derive_secret(client)
        return client

    def _derive_secret(self, client: OAuthClientInformationFull) -> None:
        """The SDK compares the secret itself, and not a digest. This way none is stored."""
        if client.token_endpoint_auth_method != "none":
            client.client_secret = self._grants.signature(f"client {client.client_id}")

    async def authorize(
        self, client: OAuthClientInformationFull, params: AuthorizationParams
    ) -> str:
        if not self.serves(params.resource):
            raise AuthorizeError("invalid_target", f"The resource must be {self._resource}.")
        if not re.fullmatch(r"[\w-]{43}", params.code_challenge, re.ASCII):
            raise AuthorizeError("invalid_request", "code_challenge must be an S256 digest.")
        if len(params.state or "") > MAX_STATE:
            raise AuthorizeError("invalid_request", f"state has up to {MAX_STATE} characters.")
        asked = Asked.model_validate(dict(params) | {"client_id": client.client_id, "scopes": []})
        return f"{self._issuer}{CONSENT_PATH}?request={asked.signed(self._grants)}"

    async def load_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: str
    ) -> Code | None:
        grant = await self._grants.find(client.client_id, authorization_code)
        if grant is None or grant.request is None:
            return None
        asked = dict(Asked.model_validate_json(grant.request))
        until = grant.expires_at / SECOND
        return Code(code=authorization_code, expires_at=until, grant=grant, **asked)

    async def load_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: str
    ) -> Refresh | None:
        grant = await self._grants.find(client.client_id, refresh_token)
        if grant is None or grant.request is not None:  # a code must come with its verifier
            return None
        scopes = (client.scope or "").split()  # none of which means anything here
        return Refresh(token=refresh_token, client_id=grant.client_id, scopes=scopes, grant=grant)

    async def exchange_authorization_code(
        self, client: OAuthClientInformationFull, authorization_code: Code
    ) -> OAuthToken:
        return await self._exchange(authorization_code.grant, authorization_code.code)

    async def exchange_refresh_token(
        self, client: OAuthClientInformationFull, refresh_token: Refresh, scopes: list[str]
    ) -> OAuthToken:
        return await self._exchange(refresh_token.grant, refresh_token.token)

    async def _exchange(self, grant: Grant, secret: str) -> OAuthToken:
        if not (tokens := await self._grants.exchange(grant, secret)):
            raise TokenError("invalid_grant", "It was used already, or the account is disabled.")
        life = ACCESS_LIFE // SECOND
        return OAuthToken(access_token=tokens.access, refresh_token=tokens.refresh, expires_in=life)


def _check(client: OAuthClientInformationFull) -> None:
    addresses = client.redirect_uris or []
    if not 1 <= len(addresses) <= MAX_ADDRESSES or not all(map(_is_sound, addresses)):
        raise RegistrationError(
            "invalid_redirect_uri",
            f"Give from 1 to {MAX_ADDRESSES} addresses of up to {MAX_ADDRESS} characters, each "
            "https or on loopback, with no user and no fragment.",
        )
    if len(client.scope or "") > MAX_SCOPE:
        raise RegistrationError(
            "invalid_client_metadata", f"scope has up to {MAX_SCOPE} characters."
        )
    try:
        client.client_name = client.client_name and read_name(client.client_name)
    except Rejected as error:
        raise RegistrationError("invalid_client_metadata", f"The client's {error}") from None


def _is_sound(address: AnyUrl) -> bool:
    is_safe = address.scheme == "https" or (address.scheme == "http" and is_local(address))
    is_plain = not (address.username or address.password or "#" in str(address))
    return is_safe and is_plain and len(str(address)) <= MAX_ADDRESS
