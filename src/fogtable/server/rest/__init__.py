"""The REST API."""

from fogtable.server.rest import games, health, moves, stream, users

ROUTERS = [users.router, games.router, moves.router, stream.router, health.router]
