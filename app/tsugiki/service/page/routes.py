"""Serving the pages' files. They load nothing from other hosts, and their policy lets them load nothing."""

from importlib.resources import files
from pathlib import Path

from fastapi import APIRouter
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse

router = APIRouter(include_in_schema=False)

_STATIC = Path(__file__).with_name("static")
_SWAGGER = Path(str(files("fastapi_offline"))) / "static"
# Not the system's table of types: on Windows it may call a script text/plain, which no browser will run.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_ASSETS = {
    path.relative_to(_STATIC).as_posix(): path
    for path in _STATIC.rglob("*")
    if path.suffix in _TYPES.keys() - {".html"}
} | {name: _SWAGGER / name for name in ("swagger-ui-bundle.js", "swagger-ui.css")}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_NO_MARKUP_FROM_STRINGS = "; require-trusted-types-for 'script'"  # more than Swagger UI can bear


def _send(path: Path, policy: str = _POLICY) -> FileResponse:
    # With no-cache, an upgrade cannot leave a browser with modules of two versions.
    headers = {"Content-Security-Policy": policy, "Cache-Control": "no-cache"}
    return FileResponse(path, headers=headers, media_type=_TYPES[path.suffix])


@router.api_route("/", methods=["GET", "HEAD"])
async def translator() -> FileResponse:
    return _send(_STATIC / "index.html", _POLICY + _NO_MARKUP_FROM_STRINGS)


@router.get("/docs")
async def api_description() -> FileResponse:
    return _send(_STATIC / "docs.html")


@router.get("/static/{name:path}")
async def asset(name: str) -> FileResponse:
    if name not in _ASSETS:
        raise HTTPException(404)
    return _send(_ASSETS[name])
