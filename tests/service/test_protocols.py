"""The seams that further protocols and further fields of a segment are built on."""

import subprocess
import sys

from fastapi import APIRouter, Request
from starlette.responses import JSONResponse
from starlette.testclient import TestClient

from tsugiki.request import translation
from tsugiki.service.front_end import FrontEnd
from tsugiki.service.protocols.fields import authorization, read_fields
from tsugiki.service.protocols.protocol import Protocol, front_of
from tsugiki.service.server import PROTOCOLS, create_app
from tsugiki.service.settings import Settings


def test_another_protocol_shares_the_keys_and_limits_and_writes_its_own_errors():
    router = APIRouter()

    @router.post("/other/say")
    async def say(http: Request):
        front = front_of(http)
        caller = await front.access.check(authorization(http, "other-key"))
        fields = await read_fields(http, front.settings)
        request = translation.Request((fields["words"],), "en", fields["into"])
        return await front.translate(caller, request, http.receive, lambda found: {"said": found[0].text})

    other = Protocol(router.routes, ("/other/",), lambda no: JSONResponse({"why": str(no)}, no.status))
    app = create_app(FrontEnd(Settings(api_keys="key", max_characters=5)), [other, *PROTOCOLS])
    client = TestClient(app)

    def post(path="/other/say", key="key", **fields):
        fields = {"words": "Hi", "into": "en"} | fields  # from English into English needs no worker
        reply = client.post(path, json=fields, headers={"authorization": f"Other-Key {key}"})
        return reply.status_code, *reply.json()

    assert post() == (200, "said")
    assert post(key="") == (401, "why") and post("/translate", key="") == (400, "error")
    assert post(words="Too long") == (413, "why") and post(into="fr") == (400, "why")
    assert post("/other/nowhere") == (404, "why") and post("/nowhere") == (404, "error")


WIDER_SEGMENT = """
from typing import NamedTuple
import tsugiki.request.segment

class Hint(NamedTuple):
    source: str
    links: tuple[tuple[int, int], ...]

class Segment(NamedTuple):
    text: str
    polite: bool | None = None
    hints: tuple[Hint, ...] = ()

tsugiki.request.segment.Segment = Segment

from tsugiki.request.cache import cache_keys
from tsugiki.request.jobs import Job, Method, to_json
from tsugiki.request.results import Options
from tsugiki.service.workers.wire import read_job

segments = [Segment("a"), Segment("a", True), Segment("a", None, (Hint("b", ((0, 1),)),))]
job = Job(Method("model", "version", Options("t2s")), segments)
received = read_job(to_json(job))
assert received == job and received.segments[2].hints[0].source == "b"
assert len(set(cache_keys(job))) == len(set(received.segments)) == 3
"""


def test_a_new_field_of_a_segment_reaches_the_cache_key_and_the_workers():
    subprocess.run([sys.executable, "-c", WIDER_SEGMENT], check=True)
