"""The REST API."""

from fastapi.routing import APIRoute, APIRouter

from fogtable.server.rest import games, health, moves, stream, users

ROUTERS = [users.router, games.opening, games.router, moves.router, stream.router, health.router]
PLAIN_ROUTES = [*moves.router.routes, *games.opening.routes]

_ROUTES = [route for router in ROUTERS for route in router.routes if isinstance(route, APIRoute)]


def head_router() -> APIRouter:
    """HEAD wherever there is GET, by the same handler. Uvicorn leaves out the body."""
    router = APIRouter(include_in_schema=False)
    for route in _ROUTES:
        if route.methods == {"GET"}:
            router.head(route.path)(route.endpoint)
    return router


def methods_at(path: str) -> set[str]:
    routes = (route for route in _ROUTES if route.path_regex.match(path))
    methods = {method for route in routes for method in route.methods or ()}
    return methods | {"HEAD"} if "GET" in methods else methods
