"""Who may read and change what is stored."""

import ipaddress
from collections.abc import Awaitable, Callable
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.requests import Request

from tsugiki.service.access import Caller
from tsugiki.service.failures import Refusal
from tsugiki.service.settings import Settings


def _is_fixed_host(origin: str) -> bool:
    """Whether it is localhost or an address. Anyone who owns a name can point that at this server."""
    try:
        host = urlsplit(origin).hostname or ""
        return host == "localhost" or bool(ipaddress.ip_address(host))
    except ValueError:
        return False


def _is_from_another_site(request: Request, settings: Settings) -> bool:
    """Browsers say where a request comes from. Other programs do not, and no page can drive those."""
    origin, site = request.headers.get("origin"), request.headers.get("sec-fetch-site")
    if origin is None:
        return site in ("cross-site", "same-site")
    if origin in settings.cors_origins or origin == "://".join(urlsplit(settings.public_url or "")[:2]):
        return False
    is_own = site == "same-origin" or origin.partition("://")[2] == request.headers.get("host")
    return not (is_own and _is_fixed_host(origin))


@lru_cache(maxsize=64)
def _may_be_a_strangers(host: str, public_url: str | None) -> bool:
    """Whether anyone could have registered this name. Names with no dot, and a few endings, cannot be."""
    name = host.lower().partition(":")[0]
    is_private = "." not in name or name.endswith((".localhost", ".local", ".internal"))
    return not (is_private or _is_fixed_host(f"//{host}") or name == urlsplit(public_url or "").hostname)


async def check_reader(
    request: Request, settings: Settings, is_anything_stored: Callable[[], Awaitable[bool]]
) -> None:
    """A page can point a name of its own at a server without keys, and then read its replies."""
    if (
        not settings.api_keys
        and _may_be_a_strangers(request.headers.get("host", ""), settings.public_url)
        and await is_anything_stored()
    ):
        raise Refusal(
            403,
            "This server keeps memories and has no API keys, so it answers only to host names that it knows. "
            "Give its address in TSUGIKI_PUBLIC_URL, or set TSUGIKI_API_KEYS.",
        )


def check_writer(request: Request, caller: Caller, settings: Settings) -> None:
    """Every route that stores or deletes anything calls this first."""
    if not caller.may_write:
        raise Refusal(403, "This API key is read-only.")
    if not settings.api_keys and _is_from_another_site(request, settings):
        raise Refusal(
            403,
            "A page on another site cannot change this server's memories or glossaries. If the page is "
            "yours, give its address in TSUGIKI_PUBLIC_URL or TSUGIKI_CORS_ORIGINS, or set TSUGIKI_API_KEYS.",
        )
