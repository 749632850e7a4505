"""`tsugiki serve`: the application, and the process that runs it."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Sequence
from typing import Any, NoReturn

import uvicorn
from fastapi import FastAPI, Request
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import Match

from tsugiki import __version__
from tsugiki.errors import InputError, TsugikiError
from tsugiki.service import monitoring
from tsugiki.service.failures import Refusal
from tsugiki.service.front_end import FrontEnd
from tsugiki.service.gate import Gate
from tsugiki.service.logs import capture_logging, write_log
from tsugiki.service.page.routes import router as page_router
from tsugiki.service.protocols.deepl.protocol import DEEPL
from tsugiki.service.protocols.libretranslate.protocol import LIBRETRANSLATE
from tsugiki.service.protocols.protocol import Protocol
from tsugiki.service.settings import Settings, is_loopback

PROTOCOLS = DEEPL, LIBRETRANSLATE  # the last writes the errors of every path that no other claims

_GRACE = 60  # seconds that requests in flight get after SIGTERM


async def _no_such_route(request: Request, error: Any) -> NoReturn:
    refusal = Refusal(error.status_code, f"{error.detail}. The routes are described at /docs.")
    if error.status_code == 405:  # Starlette names the methods of the path's first route only
        routes = (route for route in request.app.routes if route.matches(request.scope)[0] != Match.NONE)
        refusal.headers["Allow"] = ", ".join(sorted({method for route in routes for method in route.methods}))
    raise refusal


def create_app(front: FrontEnd, protocols: Sequence[Protocol] = PROTOCOLS) -> FastAPI:
    routes = [route for protocol in protocols for route in protocol.routes]
    app = FastAPI(
        title="Tsugiki",
        version=__version__,
        summary="Syntax-based statistical translation, with LibreTranslate's API. It also speaks DeepL's.",
        routes=[*routes, *monitoring.router.routes, *page_router.routes],
        docs_url=None,  # FastAPI's own loads from another host
        redoc_url=None,
        exception_handlers={HTTPException: _no_such_route},
    )
    app.state.front = front
    app.add_middleware(Gate, front=front, protocols=protocols)
    if origins := front.settings.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST", "PUT", "PATCH", "DELETE"],
            allow_headers=["Authorization", "X-Request-ID"],
            expose_headers=["Retry-After", "X-Request-ID"],
        )
    return app


def _listen(settings: Settings) -> socket.socket:
    if settings.loopback_only and not is_loopback(settings.host):
        raise InputError(
            f"{settings.host} is open to other machines. Set TSUGIKI_API_KEYS, or pass --no-auth."
        )
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        raise TsugikiError(
            f"Cannot listen on {settings.host}, port {settings.port}: {error.strerror}."
        ) from error


async def _serve(server: uvicorn.Server, listener: socket.socket, front: FrontEnd) -> None:
    """The workers outlive the last request. If they cannot start, the server stops with their error."""

    def stop(*_: object) -> None:
        server.should_exit = True

    for number in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again when it has finished
        signal.signal(number, stop)
    workers = asyncio.create_task(front.maintain())
    workers.add_done_callback(stop)
    try:
        await server.serve([listener])
    finally:
        workers.cancel()
        await asyncio.wait([workers])
    if not workers.cancelled():
        workers.result()


def run_server(settings: Settings) -> None:
    capture_logging()
    with _listen(settings) as listener:
        front = FrontEnd(settings)
        config = uvicorn.Config(
            create_app(front),
            log_config=None,
            access_log=False,  # it would show query strings
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,  # longer than a proxy's usual minute
            timeout_graceful_shutdown=_GRACE,
        )
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        url = f"http://{host}:{listener.getsockname()[1]}"
        write_log("Listening.", url=url, queue=settings.queue, models=list(front.models.catalog.entries))
        sys.setswitchinterval(0.0005)  # the event loop must not wait long for a thread that reads a document
        gc.freeze()
        with asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
            runner.run(_serve(uvicorn.Server(config), listener, front))
