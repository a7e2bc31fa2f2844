"""The three routes in OpenAPI 3.1. The examples are one game, so an imported request runs as is."""

from fogtable.core.game import Json
from fogtable.server.stateless.moves import Click, answer
from fogtable.server.stateless.state import (
    MAX_BODY,
    MAX_CELLS,
    MAX_SEED,
    Dimensions,
    new_state,
    read_header,
)

_EXAMPLE = new_state(Dimensions(4, 4, 2), "demo")


def _text(description: str, example: str | None = None) -> Json:
    media: Json = {"schema": {"type": "string"}}
    if example:
        media["example"] = example
    return {"description": description, "content": {"text/plain": media}}


def _number(name: str, description: str, least: int, most: int, example: int) -> Json:
    return {
        "name": name,
        "in": "path",
        "required": True,
        "description": description,
        "schema": {"type": "integer", "minimum": least, "maximum": most},
        "example": example,
    }


def _query(name: str, description: str, example: str, **schema: str) -> Json:
    return {
        "name": name,
        "in": "query",
        "description": description,
        "schema": {"type": "string", **schema},
        "example": example,
    }


def _operation(name: str, summary: str, description: str, responses: Json) -> Json:
    retry_after = {"description": "Seconds to wait.", "schema": {"type": "integer"}}
    return {
        "tags": ["stateless"],
        "operationId": f"stateless_{name}",
        "summary": summary,
        "description": description,
        "security": [],
        "responses": {
            **responses,
            "400": _text("Bad input, with the reason on one line."),
            "404": _text("A path segment is not a number."),
            "429": {**_text("Too many requests."), "headers": {"Retry-After": retry_after}},
            "503": _text("The server cannot answer now. Try again."),
        },
    }


def _new() -> Json:
    description = (
        f"Gives the state of a fresh game of at most {MAX_CELLS} cells. The server keeps nothing. "
        "Anyone who holds a state can compute its mines, so these games are never rated."
    )
    seed = f"Any text on one line, up to {MAX_SEED} bytes. Without it the server picks four words."
    state = _text("A state: the size, the seed, and `00` for each cell.", str(_EXAMPLE))
    return {
        **_operation("new", "Start a stateless game", description, {"200": state}),
        "parameters": [
            _number("width", "The number of columns.", 1, MAX_CELLS, _EXAMPLE.header.width),
            _number("height", "The number of rows.", 1, MAX_CELLS, _EXAMPLE.header.height),
            _number("mines", "At most one for each cell.", 0, MAX_CELLS, _EXAMPLE.header.mines),
            _query("seed", seed, _EXAMPLE.seed),
        ],
    }


def _move(example: Click, summary: str, description: str) -> Json:
    board = _text(
        "The board, then `Win!`, `Lose!` or nothing, then with `send_state` a line break and the "
        "next state. On the board `.` is covered, `F` a flag and `M` a revealed mine.",
        answer(example, *read_header(str(_EXAMPLE).encode())),
    )
    responses = {"200": board, "413": _text(f"The body is over {MAX_BODY} bytes.")}
    state = _text("The last state, as UTF-8. Its content type is ignored.", str(_EXAMPLE))
    return {
        **_operation(example.type, summary, description, responses),
        "parameters": [
            _number("x", "The column, counted from 0 at the left.", 0, MAX_CELLS - 1, example.x),
            _number("y", "The row, counted from 0 at the top.", 0, MAX_CELLS - 1, example.y),
            _query(
                "send_state",
                "Whether to append the next state: `true`, `on`, `yes`, `1` or empty, or else "
                "`false` (the default), `off`, `no` or `0`, in any letter case.",
                "true",
                pattern="^([Tt][Rr][Uu][Ee]|[Oo][Nn]|[Yy][Ee][Ss]|1"
                "|[Ff][Aa][Ll][Ss][Ee]|[Oo][Ff][Ff]|[Nn][Oo]|0)?$",
            ),
        ],
        "requestBody": {**state, "required": True},
    }


OPENAPI_PATHS: Json = {
    "/new/{width}/{height}/{mines}": {"get": _new()},
    "/reveal/{x}/{y}": {
        "post": _move(
            Click("reveal", 0, 0, send_state=True),
            "Reveal a cell of a stateless game",
            "A 0 reveals its neighbours too, apart from flagged ones. Any reveal can hit a mine.",
        )
    },
    "/flag/{x}/{y}": {
        "post": _move(
            Click("flag", 0, 2, send_state=True),
            "Flag or unflag a cell of a stateless game",
            "Under `--stateless-dialect 0.2` there are only as many flags as mines, and the line "
            "after the board holds the number of flags that are down.",
        )
    },
}
