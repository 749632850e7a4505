"""DeepL's routes, and its form of errors."""

from starlette.responses import JSONResponse

from tsugiki.service.failures import KeyMissing, Refusal
from tsugiki.service.protocols.deepl import document_routes, glossary_routes, listing_routes, text_routes
from tsugiki.service.protocols.protocol import Protocol

# Its clients send a request again after any 5xx, which is of no use when a quota is full.
_STATUSES = {401: 403, 507: 456}


def _write_refusal(refusal: Refusal) -> JSONResponse:
    remedy = " Send it as 'Authorization: DeepL-Auth-Key KEY'." * isinstance(refusal, KeyMissing)
    status = _STATUSES.get(refusal.status, refusal.status)
    return JSONResponse({"message": f"{refusal}{remedy}"}, status, refusal.headers)


DEEPL = Protocol(
    [
        route
        for part in (text_routes, document_routes, glossary_routes, listing_routes)
        for route in part.router.routes
    ],
    ("/v2/", "/v3/"),
    _write_refusal,
)
