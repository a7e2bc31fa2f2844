"""The REST API."""

from fogtable.server.rest import games, moves, operations, stream, users

ROUTERS = [users.router, games.router, moves.router, stream.router, operations.router]
