"""The pages for spectators. Their routes are tried before the API's."""

from starlette.routing import BaseRoute

ROUTES: list[BaseRoute] = []
