"""Around every request: its id, the check of its host, its errors, its log line and its metric."""

import os
import re
import time
from collections.abc import Sequence
from functools import cache

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tsugiki.service.failures import Refusal, as_refusal
from tsugiki.service.front_end import FrontEnd
from tsugiki.service.logs import write_log
from tsugiki.service.monitoring import POLLED
from tsugiki.service.protocols.protocol import Protocol
from tsugiki.service.settings import is_loopback

_REQUEST_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_PORT = re.compile(r":\d*\Z")


class Gate:
    def __init__(self, app: ASGIApp, front: FrontEnd, protocols: Sequence[Protocol]) -> None:
        self._app, self._settings, self._protocols = app, front.settings, protocols
        self._histogram = cache(front.metrics.requests.labels)
        self._last_good_host = ""

    def _check_host(self, host: str) -> None:
        """A web page can reach a loopback server through a name of its own that it points at 127.0.0.1."""
        if host != self._last_good_host and self._settings.loopback_only:
            if host and not is_loopback(_PORT.sub("", host).strip("[]")):
                raise Refusal(
                    403,
                    "With no API keys, this server answers only to localhost and loopback addresses. "
                    "Set TSUGIKI_API_KEYS, or start it with --no-auth.",
                )
            self._last_good_host = host

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status, headers = time.perf_counter(), 0, dict(scope["headers"])
        request_id = headers.get(b"x-request-id", b"").decode("latin-1")
        if not _REQUEST_ID.fullmatch(request_id):
            request_id = os.urandom(8).hex()

        async def send_marked(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                marks = (b"x-request-id", request_id.encode()), (b"x-content-type-options", b"nosniff")
                message["headers"] = [*message["headers"], *marks]
            await send(message)

        try:
            self._check_host(headers.get(b"host", b"").decode("latin-1"))
            await self._app(scope, receive, send_marked)
        except Exception as error:
            if status:
                raise
            protocol = next(each for each in self._protocols if scope["path"].startswith(each.prefixes))
            await protocol.write_refusal(as_refusal(error, request_id))(scope, receive, send_marked)
        finally:
            # The route's pattern, since a path may hold anything.
            route, seconds = getattr(scope.get("route"), "path", "other"), time.perf_counter() - started
            self._histogram(route, status).observe(seconds)
            if self._settings.access_log and route not in POLLED:
                write_log(
                    "request", request_id=request_id, route=route, status=status, ms=round(1000 * seconds, 2)
                )
