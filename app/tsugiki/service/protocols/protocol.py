"""The seam between the service and an API that it speaks.

A protocol's routes read their wire format with `fields.py`, hand the key that they find to `admit`,
build one `Request`, pass it to the `FrontEnd` with the `Caller` that the key gave, and write the result. They
raise InputError or Refusal, and the gate has the protocol write that too. Keys, limits, caching, storage and
scheduling know no protocol.

To add one, make a `Protocol` and list it in `server.py`.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import quote

from fastapi.routing import APIRoute
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute

from tsugiki.service.access import Caller
from tsugiki.service.downloads import Download
from tsugiki.service.failures import Refusal
from tsugiki.service.permissions import check_reader, check_writer

if TYPE_CHECKING:
    from tsugiki.service.front_end import FrontEnd


class Protocol(NamedTuple):
    routes: Sequence[BaseRoute]
    prefixes: tuple[str, ...]  # it writes the errors of paths that start so, unless an earlier protocol does
    write_refusal: Callable[[Refusal], Response]


def front_of(request: Request) -> "FrontEnd":
    return request.app.state.front


async def admit(request: Request, key: str, writes: bool = False) -> Caller:
    """Check the key that was found in a request. One that `writes` changes a memory or a glossary."""
    front = front_of(request)
    caller = await front.access.check(key)
    await check_reader(request, front.settings, front.storage.has_collections)
    if writes:
        check_writer(request, caller, front.settings)
    return caller


def attachment(filename: str) -> dict[str, str]:
    """Return the headers that make a browser save a reply under this name."""
    encoded = quote(filename, safe="")
    disposition = f'filename="{filename}"' if encoded == filename else f"filename*=UTF-8''{encoded}"
    return {"Content-Disposition": f"attachment; {disposition}", "Cache-Control": "no-store"}


def file_response(download: Download) -> Response:
    return Response(
        download.content, headers=attachment(download.filename), media_type="application/octet-stream"
    )


class DirectRoute(APIRoute):
    """For a function from a Request to a Response. Solving dependencies would take a tenth of its time."""

    def get_route_handler(self) -> Any:
        return self.endpoint
