"""The one error that callers see, in the library and over HTTP alike."""

from typing import Any, Literal

Code = Literal[
    "invalid_request",
    "missing_token",
    "invalid_token",
    "forbidden",
    "not_your_turn",
    "not_found",
    "stale_action",
    "table_full",
    "not_finished",
    "too_large",
    "wrong_host",
    "invalid_move",
    "invalid_signup",
    "rate_limited",
    "unavailable",
    "outdated",
    "unsupported_game",
    "misconfigured",
    "damaged",
]

STATUS: dict[Code, int] = {
    "invalid_request": 400,
    "missing_token": 401,
    "invalid_token": 401,
    "forbidden": 403,
    "not_your_turn": 403,
    "not_found": 404,
    "stale_action": 409,
    "table_full": 409,
    "not_finished": 409,
    "too_large": 413,
    "wrong_host": 421,
    "invalid_move": 422,
    "invalid_signup": 422,
    "rate_limited": 429,
    "unavailable": 503,
    "outdated": 503,
    "unsupported_game": 410,
    "misconfigured": 500,
    "damaged": 500,
}


class Rejected(Exception):
    """A request that was refused and changed nothing. The message says what to do instead."""

    def __init__(self, code: Code, message: str, **details: Any) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message
        self.details = details

    def __str__(self) -> str:
        return self.message

    @property
    def status(self) -> int:
        return STATUS[self.code]

    @property
    def reason(self) -> str | None:
        """For `invalid_move`, the rule that the move broke, such as `off_board`."""
        return self.details.get("reason")

    def to_json(self) -> dict[str, Any]:
        return {"error": self.code, "message": self.message, **self.details}


def is_passing(error: Exception) -> bool:
    """Whether the same work may succeed later, as after an outage, a full queue or an old node."""
    return isinstance(error, Rejected) and error.code in ("unavailable", "outdated", "rate_limited")


def malformed(message: str) -> Rejected:
    """Input that is not well formed, whatever the position."""
    return Rejected("invalid_request", message)


def illegal(reason: str, message: str) -> Rejected:
    """A well-formed move that the rules do not allow here."""
    return Rejected("invalid_move", message, reason=reason)


def unsupported(message: str) -> Rejected:
    """A stored game whose plug-in, or whose version of the rules, is not installed."""
    return Rejected("unsupported_game", message)


def misconfigured(message: str) -> Rejected:
    """A fault in how Fogtable was set up: a missing extra, a port in use, a broken plug-in."""
    return Rejected("misconfigured", message)


def damaged(message: str) -> Rejected:
    """Something that Fogtable stored, and that no longer reads as it was written."""
    return Rejected("damaged", message)


def unreachable(message: str) -> Rejected:
    """A database, a scheduler or a provider that does not answer. Later it may."""
    return Rejected("unavailable", message)
