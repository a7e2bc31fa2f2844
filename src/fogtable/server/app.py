"""Builds the ASGI application."""

import asyncio
import gc
import signal
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from types import FrameType
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp

import fogtable
from fogtable.core.errors import Rejected, malformed
from fogtable.core.validation import explain
from fogtable.runtime.workers import Workers, exit_with_parent
from fogtable.server import pages, rest
from fogtable.server.http import metrics
from fogtable.server.http.cors import allow_origins
from fogtable.server.http.limits import Limits
from fogtable.server.http.middleware import Gate
from fogtable.server.http.responses import JsonResponse, fault, refusal
from fogtable.server.http.routing import Otherwise
from fogtable.server.mcp.deferred import DeferredMcp
from fogtable.server.rest.openapi import describe_api
from fogtable.server.settings import Settings
from fogtable.server.stateless import StatelessRoute
from fogtable.service.node import run_node


def create_app(settings: Settings) -> ASGIApp:
    exit_with_parent()
    workers = Workers()
    mcp = DeferredMcp(settings)

    @asynccontextmanager
    async def lifespan(app: object) -> AsyncIterator[dict[str, Any]]:
        running = run_node(
            settings.db,
            workers,
            demo=settings.demo,
            baselines=settings.baselines,
            limited=settings.rate_limits,
        )
        async with running as node, mcp.run():
            node.commits.observers.append(metrics.count_commit)
            _before_shutdown(node.feed.close)
            _calm_the_collector()
            yield {"node": node, "settings": settings, "limits": Limits(settings.rate_limits)}

    routes = [
        *rest.PLAIN_ROUTES,
        Route("/mcp", mcp),
        Route("/mcp/", mcp),
        Route("/mcp/text", mcp),
        Route("/mcp/text/", mcp),
        StatelessRoute(workers, settings.stateless_dialect),
        Otherwise(_api()),
    ]
    return allow_origins(Gate(Router(routes, lifespan=lifespan)), settings.cors_origins)


def _api() -> FastAPI:
    """The pages, and the REST routes that take parameters. It describes the plain ones too."""
    api = FastAPI(
        title="Fogtable",
        version=fogtable.__version__,
        routes=list(pages.ROUTES),
        docs_url=None,  # Swagger's page loads scripts from another host
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            Rejected: _rejected,
            RequestValidationError: _bad_parameter,
            HTTPException: _no_route,
            Exception: _failed,
        },
    )
    for router in (*rest.ROUTERS, rest.head_router()):
        api.include_router(router)
    describe_api(api)
    return api


async def _rejected(request: Request, error: Rejected) -> Response:
    return refusal(error)


async def _failed(request: Request, error: Exception) -> Response:
    return fault()  # the gate logs it


async def _bad_parameter(request: Request, error: RequestValidationError) -> Response:
    problem = error.errors()[0]
    return refusal(malformed(explain({**problem, "loc": problem["loc"][1:]})))


async def _no_route(request: Request, error: HTTPException) -> Response:
    if error.status_code != 405:
        return refusal(Rejected("not_found", "There is no such route. See /openapi.json."))
    wrong = malformed("This route does not take that method. See the Allow header.")
    # The router names only the methods of the first route with this path.
    allowed = ", ".join(sorted(rest.methods_at(request.scope["path"])))
    return JsonResponse(wrong.to_json(), 405, {"Allow": allowed} if allowed else error.headers)


def _calm_the_collector() -> None:
    """What is loaded by now lives for good, and requests make few cycles."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)


def _before_shutdown(callback: Callable[[], None]) -> None:
    """Uvicorn waits for open requests before it tells the app, and streams would never end."""
    if threading.current_thread() is not threading.main_thread():
        return
    loop = asyncio.get_running_loop()
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def handle(number: int, frame: FrameType | None) -> None:
        loop.call_soon_threadsafe(callback)
        if callable(uvicorns := handlers[signal.Signals(number)]):
            uvicorns(number, frame)

    for number in handlers:
        signal.signal(number, handle)
