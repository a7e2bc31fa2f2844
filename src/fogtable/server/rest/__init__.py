"""The REST API."""

from fogtable.server.rest import games, health, moves, stream, users

ROUTERS = [users.router, games.opening, games.router, moves.router, stream.router, health.router]
PLAIN_ROUTES = [*moves.router.routes, *games.opening.routes]
