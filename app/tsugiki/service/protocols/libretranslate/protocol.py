"""LibreTranslate's routes, and its form of errors."""

from starlette.responses import JSONResponse

from tsugiki.service.failures import KeyMissing, Refusal
from tsugiki.service.protocols.libretranslate import (
    document_routes,
    file_routes,
    listing_routes,
    stored_routes,
    text_routes,
)
from tsugiki.service.protocols.protocol import Protocol


def _write_refusal(refusal: Refusal) -> JSONResponse:
    if isinstance(refusal, KeyMissing):
        return JSONResponse(
            {"error": f"{refusal} Send it as 'api_key', or as 'Authorization: Bearer KEY'."}, 400
        )
    return JSONResponse({"error": str(refusal)}, refusal.status, refusal.headers)


LIBRETRANSLATE = Protocol(
    [
        route
        for part in (text_routes, file_routes, document_routes, listing_routes, stored_routes)
        for route in part.router.routes
    ],
    ("",),  # its routes share no prefix
    _write_refusal,
)
