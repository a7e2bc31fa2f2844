"""The page on which a user lets a host play as a new account, or as one that they have."""

from mcp.server.auth.provider import construct_redirect_uri
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from fogtable.core.errors import Rejected
from fogtable.server.http import Caller, anonymous, read_bytes
from fogtable.server.oauth.provider import Asked, Client, is_local
from fogtable.server.pages.render import Apology, page
from fogtable.server.pages.signup import form_page, read_fields
from fogtable.store.accounts import User

_STALE = Apology(
    "This link does not work",
    "It was cut short, or it has expired. Go back to your chat, and connect again.",
)


async def consent(issuer: str, request: Request) -> Response:
    caller = await anonymous(request)
    grants = caller.node.grants
    asked = Asked.read(request.query_params.get("request", ""), grants)
    if not asked or not (metadata := await grants.client(asked.client_id)):
        return page(caller, "error.html", 400, code=400, apology=_STALE)
    client = Client.model_validate_json(metadata)
    if request.method != "POST":
        return _form(caller, client, asked)
    fields: dict[str, str] = {}
    try:
        # A browser says whose page sent a form, and no page can make it lie.
        if request.headers.get("origin", issuer) != issuer:
            raise Rejected("forbidden", "Another site sent this form, so it was not accepted.")
        fields = read_fields(await read_bytes(request))
        with caller.limits.sign_up(caller.address):
            user = await _user(caller, fields)
        stored = asked.model_copy(update={"state": None}).model_dump_json()
        code = await grants.new_code(asked.client_id, user, stored)
    except Rejected as error:
        return _form(caller, client, asked, fields.get("name", ""), error)
    return RedirectResponse(_way_back(asked, code=code), 303, {"Cache-Control": "no-store"})


async def _user(caller: Caller, fields: dict[str, str]) -> User:
    signup, traps = caller.node.signup, (fields.get("form_token"), fields.get("website"))
    if token := fields.get("token", "").strip():
        return await signup.sign_in(token, *traps)
    new = await signup.submit(fields.get("name", ""), *traps)
    return User(new["slug"], new["name"])


def _way_back(asked: Asked, **answer: str) -> str:
    return construct_redirect_uri(str(asked.redirect_uri), state=asked.state, **answer)


def _form(
    caller: Caller, client: Client, asked: Asked, name: str = "", error: Rejected | None = None
) -> Response:
    response = form_page(
        caller,
        "consent.html",
        name,
        error,
        client_name=client.client_name,
        destination=asked.redirect_uri,
        is_local=is_local(asked.redirect_uri),
        refusal=_way_back(asked, error="access_denied"),
    )
    # A browser holds every redirect after a form to this, the host's own later ones included.
    policy = response.headers["Content-Security-Policy"]
    response.headers["Content-Security-Policy"] = policy.replace(
        "form-action 'self'", "form-action http: https:"
    )
    return response
