"""The ASGI application: its routes, and the layers round them."""

import asyncio
import gc
import logging
import signal
import threading
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib import import_module
from types import FrameType
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Match, Route, Router
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import fogtable
from fogtable.core.errors import Rejected, malformed
from fogtable.core.validation import explain
from fogtable.runtime.workers import Workers, exit_with_parent
from fogtable.server import metrics, pages, stateless
from fogtable.server.hosts import Hosts
from fogtable.server.http import JsonResponse, Otherwise, anonymous, fault, refusal
from fogtable.server.limits import Limits
from fogtable.server.pages.render import FILES, asks_for_html, error_page, fault_page
from fogtable.server.rest.openapi import describe_api
from fogtable.server.rest.routes import PLAIN_ROUTES, ROUTERS, head_router, methods_at
from fogtable.server.settings import ServerSettings
from fogtable.server.stateless import StatelessRoute
from fogtable.service.node import run_node

log = logging.getLogger(__name__)

MCP_PATHS = (
    *(f"/mcp{mode}{slash}" for mode in ("", "/text", "/chat") for slash in ("", "/")),
    *("/authorize", "/consent", "/register", "/token", "/.well-known/oauth-authorization-server"),
    *(f"/.well-known/oauth-protected-resource{resource}" for resource in ("", "/mcp/chat")),
)


def create_app(settings: ServerSettings) -> ASGIApp:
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
            node.tables.observers.append(metrics.count_commit)
            _before_shutdown(node.feed.close)
            _calm_the_collector()
            limits = Limits(settings.rate_limits, settings.is_private)
            yield {"node": node, "settings": settings, "limits": limits}

    routes = [
        *PLAIN_ROUTES,
        *(Route(path, mcp) for path in MCP_PATHS),
        StatelessRoute(workers, settings.stateless_dialect),
        Otherwise(_api()),
    ]
    gate = Gate(Router(routes, lifespan=lifespan), Hosts(settings))
    return allow_origins(gate, settings.cors_origins)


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
    for router in (*ROUTERS, head_router()):
        api.include_router(router)
    describe_api(api)
    return api


async def _rejected(request: Request, error: Rejected) -> Response:
    return refusal(error)


async def _failed(request: Request, error: Exception) -> Response:
    return await _fault(request)  # the gate logs it


async def _bad_parameter(request: Request, error: RequestValidationError) -> Response:
    problem = error.errors()[0]
    return refusal(malformed(explain({**problem, "loc": problem["loc"][1:]})))


async def _no_route(request: Request, error: HTTPException) -> Response:
    if error.status_code != 405:
        return refusal(Rejected("not_found", "There is no such route. See /openapi.json."))
    wrong = malformed("This route does not take that method. See the Allow header.")
    # The router names only the methods of the first route with this path.
    allowed = ", ".join(sorted(methods_at(request.scope["path"])))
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


class Gate:
    """The check of `Host`, limits, metrics and an answer for every request, whatever its route."""

    def __init__(self, app: ASGIApp, hosts: Hosts) -> None:
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        began = time.perf_counter()
        answered = False

        async def counting_send(message: Message) -> None:
            nonlocal answered
            if message["type"] == "http.response.start":
                answered = True
                route = getattr(scope.get("route"), "path", "other")
                metrics.count_request(route, message["status"], time.perf_counter() - began)
            await send(message)

        try:
            self._hosts.check(scope)
            if scope["path"].startswith(FILES):
                scope["state"]["limits"].count_file(scope)
            elif scope["path"] != "/healthz":
                scope["state"]["limits"].count_request(scope)
            await self._app(scope, receive, counting_send)
        except Rejected as error:
            if not answered:
                response = await _refusal(Request(scope), error)
                await response(scope, receive, counting_send)
        except Exception:
            log.exception("A %s request failed", scope["method"])
            if not answered:
                response = await _fault(Request(scope))
                await response(scope, receive, counting_send)


async def _refusal(request: Request, error: Rejected) -> Response:
    """In the form that the answer would have had."""
    if stateless.claims(request.scope["path"]):
        return stateless.refusal(error)
    return error_page(await anonymous(request), error) if _is_for_page(request) else refusal(error)


async def _fault(request: Request) -> Response:
    return fault_page(await anonymous(request)) if _is_for_page(request) else fault()


def _is_for_page(request: Request) -> bool:
    return asks_for_html(request.headers) and (
        request.scope["path"] == "/consent"
        or any(page.matches(request.scope)[0] is Match.FULL for page in pages.ROUTES)
    )


def allow_origins(app: ASGIApp, origins: tuple[str, ...]) -> ASGIApp:
    """It goes round the gate, so that a page can read every refusal, even of its rate."""
    if not origins:
        return app
    shared = CORSMiddleware(
        app,
        allow_origins=origins,
        allow_methods=["GET", "HEAD", "POST", "DELETE"],
        allow_headers=["*"],  # MCP's headers grow with its versions
        allow_private_network=True,
        expose_headers=["Retry-After", "WWW-Authenticate", "Allow"],
    )

    async def choose(scope: Scope, receive: Receive, send: Send) -> None:
        # The stateless protocol is open to every origin, with headers of its own.
        await (app if stateless.claims(scope.get("path", "")) else shared)(scope, receive, send)

    return choose


class DeferredMcp:
    """Loads MCP with its first request, since its SDK is two fifths of a server's start."""

    def __init__(self, settings: ServerSettings) -> None:
        self._settings = settings
        self._wanted = asyncio.Event()

    @asynccontextmanager
    async def run(self) -> AsyncIterator[None]:
        self._endpoint: asyncio.Future[ASGIApp] = asyncio.Future()
        hosting = asyncio.create_task(self._host())
        try:
            yield
        finally:
            hosting.cancel()
            await asyncio.wait([hosting])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._wanted.set()
        endpoint = await asyncio.shield(self._endpoint)
        await endpoint(scope, receive, send)

    async def _host(self) -> None:
        """The SDK must be started and stopped in one task."""
        await self._wanted.wait()
        try:
            module = await asyncio.to_thread(import_module, "fogtable.server.mcp.server")
            endpoint = module.McpEndpoint(self._settings)
        except Exception as error:
            self._endpoint.set_exception(error)
            return
        async with endpoint.run():
            self._endpoint.set_result(endpoint)
            await asyncio.Future()
