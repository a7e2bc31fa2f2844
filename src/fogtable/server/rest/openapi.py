"""The OpenAPI file: what FastAPI derives, plus bodies, tokens and each installed game's types."""

from functools import cache
from typing import Any, Literal

from fastapi import FastAPI
from pydantic import TypeAdapter

from fogtable.core.game import Json
from fogtable.core.registry import games
from fogtable.server.rest import schemas
from fogtable.server.stateless import OPENAPI_PATHS
from fogtable.service.lifecycle import TableRequest
from fogtable.service.tables import MAX_KEY

_REF = "#/components/schemas/{model}"
_REFUSALS = {
    400: "The request is not well formed.",
    401: "The token is missing or unknown.",
    403: "The caller may not do this, or not now.",
    404: "There is no such game, user or leaderboard.",
    409: "The game is not in the state that the request needs.",
    413: "The body is too large.",
    422: "The rules do not allow this.",
    429: "Over a limit. See Retry-After.",
    503: "The database is not available.",
}
_IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "A repeat with the same key is not applied again, and gets the first answer.",
    "schema": {"type": "string", "maxLength": MAX_KEY},
}


def documented(
    answer: Any,
    *refusals: int,
    status: int = 200,
    token: Literal["required", "optional"] | None = None,
    body: str | None = None,
    body_required: bool = True,
    idempotent: bool = False,
    also: str | None = None,
) -> Json:
    """A route decorator's arguments. `body` names a schema, and `also` a second media type.

    Handlers read their own bodies, since FastAPI would insist on a content type and would check
    a move's fields before the turn.
    """
    statuses = {400, 429, 503, *refusals, *([401, 403] if token else []), *([413] if body else [])}
    responses: dict[int, Json] = {
        code: {"description": _REFUSALS[code], "content": _json("Error")}
        for code in sorted(statuses)
    }
    responses[400]["model"] = schemas.Error  # once is enough, and each model slows the start
    responses[status] = {"model": answer} if answer else {}
    if also:
        # A page gives its errors as pages too.
        for code in responses if also == "text/html" else [status]:
            responses[code].setdefault("content", {})[also] = {"schema": {"type": "string"}}
    extra: Json = {}
    if token:
        extra["security"] = [{"token": []}, *([{}] if token == "optional" else [])]
    if body:
        extra["requestBody"] = {"required": body_required, "content": _json(body)}
    if idempotent:
        extra["parameters"] = [_IDEMPOTENCY_KEY]
    return {"status_code": status, "responses": responses, "openapi_extra": extra}


def describe_api(api: FastAPI) -> None:
    derive = api.openapi

    @cache
    def describe() -> Json:
        document = derive()
        for path in document["paths"].values():
            for operation in path.values():
                # FastAPI promises a 422 of its own for a bad parameter. Ours is a 400.
                if "HTTPValidationError" in str(operation["responses"].get("422")):
                    del operation["responses"]["422"]
        document["paths"].update(OPENAPI_PATHS)
        document["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        components = document["components"]["schemas"]
        del components["HTTPValidationError"], components["ValidationError"]
        _add_schemas(components)
        return document

    api.openapi = describe  # type: ignore[method-assign]


class Terms(TableRequest):
    # Generated clients know it by this name.
    __doc__ = TableRequest.__doc__


def _add_schemas(components: Json) -> None:
    types = {model.__name__: model for model in (*schemas.REQUESTS, Terms)}
    for game in games():
        types[f"{game.kind}.config"] = game.config_type
        types[f"{game.kind}.action"] = game.action_type
        types[f"{game.kind}.view"] = game.view_type
    found, shared = TypeAdapter.json_schemas(
        [(name, "validation", TypeAdapter(each)) for name, each in types.items()],
        ref_template=_REF.replace("{model}", "_{model}"),  # apart from FastAPI's names
    )
    components.update({f"_{name}": schema for name, schema in shared["$defs"].items()})
    components.update({name: schema for (name, _), schema in found.items()})
    kinds = [game.kind for game in games()]
    components["Game"] = {
        "allOf": [
            _ref("GameSummary"),
            components["Game"],
            {"oneOf": [{"allOf": [_is(kind), _ref(f"{kind}.view")]} for kind in kinds]},
        ]
    }
    actions = {"anyOf": [_ref(f"{kind}.action") for kind in kinds]}
    components["Action"] = {"allOf": [_ref("Envelope"), actions]}
    configs = [_is(k, config={"anyOf": [_ref(f"{k}.config"), {"type": "null"}]}) for k in kinds]
    components["NewTable"] = {"allOf": [_ref("Terms"), {"oneOf": configs}]}


def _is(kind: str, **properties: Json) -> Json:
    return {"type": "object", "properties": {"kind": {"const": kind}, **properties}}


def _json(name: str) -> Json:
    return {"application/json": {"schema": _ref(name)}}


def _ref(name: str) -> Json:
    return {"$ref": _REF.format(model=name)}
