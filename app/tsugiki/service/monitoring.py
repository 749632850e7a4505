"""The routes that load balancers and Prometheus poll. They need no key, and belong to no protocol."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from pydantic import BaseModel
from starlette.responses import PlainTextResponse

from tsugiki.service.failures import Unavailable
from tsugiki.service.protocols.protocol import front_of

router = APIRouter()

POLLED = ("/health", "/ready", "/metrics")


class Status(BaseModel):
    status: str


@router.get("/health")
async def health() -> Status:
    """Say that the process lives."""
    return Status(status="ok")


@router.get("/ready", responses={503: {"description": "Not ready. `error` gives the reason."}})
async def ready(request: Request) -> Status:
    """Say whether there are workers for the models."""
    if problem := front_of(request).models.problem():
        raise Unavailable(problem)
    return Status(status="ok")


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(request: Request) -> Response:
    """Give the metrics as Prometheus text."""
    return Response(generate_latest(front_of(request).metrics.registry), media_type=CONTENT_TYPE_PLAIN_0_0_4)
