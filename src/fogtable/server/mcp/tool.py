"""What a tool is."""

from collections.abc import Awaitable, Callable
from inspect import cleandoc
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from fogtable.core.game import Json
from fogtable.core.validation import read
from fogtable.server.http.caller import Caller
from fogtable.server.mcp.arguments import Arguments


class Result(NamedTuple):
    body: Json
    """For programs: the HTTP API's answer."""
    text: str
    """For models. It holds nothing that another player wrote."""


Handler = Callable[[Caller, Any], Awaitable[Result]]


class Tool:
    def __init__(
        self, run: Handler, takes: type[Arguments], plays: bool, text_defaults: Json
    ) -> None:
        self.run = run
        self.takes = takes
        self.plays = plays
        """It changes a game, so it needs a token."""
        self.text_defaults = text_defaults
        """The arguments whose default is another in text mode."""
        self.description = " ".join(cleandoc(run.__doc__ or "").split())
        self._adapter = TypeAdapter(takes)

    def read(self, arguments: Json, text_mode: bool) -> Arguments:
        given = read(self._adapter, arguments)
        unset = self.text_defaults.keys() - given.model_fields_set if text_mode else ()
        return given.model_copy(update={name: self.text_defaults[name] for name in unset})
