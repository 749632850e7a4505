"""Starting a server on loopback, and putting it under load with wrk."""

import contextlib
import http.client
import json
import os
import random
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import psutil

from tsugiki.corpus.reading import read_corpus
from tsugiki.executors import core_count

TSUGIKI = [sys.executable, "-m", "tsugiki.cli"]
NAME = "@NAME@"  # wrk puts a new made-up name here in each request
LUA = f"""
local bodies, at = {{}}, 0
function init(arguments)
    math.randomseed(os.time())
    for line in io.lines(arguments[1]) do bodies[#bodies + 1] = line end
end
local function name()
    local letters = string.char(math.random(65, 90))
    for _ = 1, 8 do letters = letters .. string.char(math.random(97, 122)) end
    return letters
end
function request()
    at = at % #bodies + 1
    local body = bodies[at]:gsub("{NAME}", name)
    local path = body:find("target_lang") and "/v2/translate" or "/translate"
    return wrk.format("POST", path, {{["Content-Type"] = "application/json"}}, body)
end
"""


def report(name: str, figure: str) -> None:
    print(f"{name:<44} {figure}  (load {os.getloadavg()[0]:.1f})", flush=True)


def body(text: str) -> str:
    return json.dumps({"q": text, "source": "en", "target": "ja"})


def deepl_body(text: str) -> str:
    return json.dumps({"text": [text], "source_lang": "EN", "target_lang": "JA"})


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def running(command: list[str], **settings: object) -> Iterator[psutil.Process]:
    variables = os.environ | {f"TSUGIKI_{name.upper()}": str(value) for name, value in settings.items()}
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(command, stdout=log, stderr=log, env=variables) as run,
    ):
        try:
            yield psutil.Process(run.pid)
        finally:
            run.terminate()


def get(port: int, path: str) -> str:
    """Return the reply, or nothing unless it is a 200."""
    with (
        contextlib.suppress(OSError),
        contextlib.closing(http.client.HTTPConnection("127.0.0.1", port)) as client,
    ):
        client.request("GET", path)
        reply = client.getresponse()
        return reply.read().decode() if reply.status == 200 else ""
    return ""


def wait_for(port: int, path: str, text: str = "{") -> None:
    deadline = time.monotonic() + 300
    while text not in get(port, path):
        if time.monotonic() > deadline:
            sys.exit("The server did not become ready.")
        time.sleep(0.05)


@contextlib.contextmanager
def serving(**settings: object) -> Iterator[tuple[int, psutil.Process, float]]:
    """Yield the port, the front end and the seconds until it was ready."""
    port, started = free_port(), time.monotonic()
    with running([*TSUGIKI, "serve", "--host", "127.0.0.1", "--port", str(port)], **settings) as front:
        wait_for(port, "/ready")
        seconds = time.monotonic() - started
        wait_for(port, "/metrics", f"tsugiki_workers {settings.get('workers', core_count())}.0")
        yield port, front, seconds


def wrk(port: int, bodies: Iterable[str], seconds: int) -> float:
    """Return the requests a second from 32 connections. Any error ends the benchmark."""
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "requests.lua")).write_text(LUA)
        (listed := Path(folder, "bodies")).write_text("\n".join(bodies))
        options = ["-t1", "-c32", f"-d{seconds}s", "--timeout", "20s", "-s", str(script)]
        output = subprocess.check_output(
            ["wrk", *options, f"http://127.0.0.1:{port}", "--", listed], text=True
        )
    if "Non-2xx" in output or "Socket errors" in output:
        sys.exit(output)
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", output)[0])


def sentences(corpus: Path) -> list[str]:
    """Return a corpus's distinct English sentences, in an order that is the same at every call."""
    texts = list(dict.fromkeys(text for text, _ in read_corpus([corpus], "en", "ja").pairs))
    random.Random(0).shuffle(texts)
    return texts
