"""The seam between the service and an API that it speaks.

A protocol's routes read their wire format with `fields.py`, hand the key that they find to `front.access`,
build one `Request`, pass it to the `FrontEnd` with the `Caller` that the key gave, and write the result. They
raise InputError or Refusal, and the gate has the protocol write that too. Keys, limits, caching, storage and
scheduling know no protocol.

To add one, make a `Protocol` and list it in `server.py`.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute

from tsugiki.service.failures import Refusal

if TYPE_CHECKING:
    from tsugiki.service.front_end import FrontEnd


class Protocol(NamedTuple):
    routes: Sequence[BaseRoute]
    prefixes: tuple[str, ...]  # it writes the errors of paths that start so, unless an earlier protocol does
    write_refusal: Callable[[Refusal], Response]


def front_of(request: Request) -> "FrontEnd":
    return request.app.state.front


class DirectRoute(APIRoute):
    """For a function from a Request to a Response. Solving dependencies would take a tenth of its time."""

    def get_route_handler(self) -> Any:
        return self.endpoint
