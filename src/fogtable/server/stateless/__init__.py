"""mineswepttd's text protocol, in which the client keeps the game and sends it with each move."""

from fogtable.server.stateless.app import StatelessRoute, claims, refusal
from fogtable.server.stateless.moves import Dialect
from fogtable.server.stateless.openapi import OPENAPI_PATHS

__all__ = ["OPENAPI_PATHS", "Dialect", "StatelessRoute", "claims", "refusal"]
