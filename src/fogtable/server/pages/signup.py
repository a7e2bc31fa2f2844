"""Signing up in a browser, with or without script."""

from urllib.parse import parse_qsl

from starlette.responses import Response

from fogtable.core.errors import Rejected, malformed
from fogtable.server.http import Caller, read_bytes, with_retry_after
from fogtable.server.pages.render import page
from fogtable.service.accounts import MAX_NAME, MIN_AGE, AccountExists
from fogtable.store.database import SECOND


async def form(caller: Caller) -> Response:
    return form_page(caller, "signup.html")


async def submit(caller: Caller) -> Response:
    fields: dict[str, str] = {}
    try:
        fields = read_fields(await read_bytes(caller.request))
        with caller.limits.sign_up(caller.address):
            user = await caller.node.signup.submit(
                fields.get("name", ""), fields.get("form_token"), fields.get("website")
            )
    except AccountExists as error:
        return _unstored(page(caller, "returning.html", error.status, user=error.user))
    except Rejected as error:
        return form_page(caller, "signup.html", fields.get("name", ""), error)
    return _unstored(page(caller, "welcome.html", 201, user=user))


def form_page(
    caller: Caller, template: str, name: str = "", error: Rejected | None = None, **values: object
) -> Response:
    response = page(
        caller,
        template,
        error.status if error else 200,
        form_token=caller.node.signup.form_token(),
        min_seconds=MIN_AGE / SECOND,
        name=name[:MAX_NAME],
        notice=error and _notice(error),
        **values,
    )
    return _unstored(with_retry_after(response, error) if error else response)


def _notice(error: Rejected) -> str:
    if error.code in ("unavailable", "outdated"):  # their own words are for programs and admins
        return "The server cannot reach its accounts just now. Send the form again in a moment."
    return error.message[0].upper() + error.message[1:]


def read_fields(body: bytes) -> dict[str, str]:
    try:
        return dict(parse_qsl(body.decode(), errors="strict"))
    except ValueError:
        raise malformed("The form must be sent as UTF-8.") from None


def _unstored(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response
