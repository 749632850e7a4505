"""The service's speed and memory over HTTP on loopback. Needs wrk and redis-server, and a quiet machine.

python benchmarks/service.py CORPUS [--seconds 10] [--upload MEGABYTES]

CORPUS holds at least 50,000 everyday English and Japanese pairs; the English side is translated.
"""

import argparse
import contextlib
import http.client
import json
import os
import statistics
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, takewhile
from pathlib import Path

import httpx
import psutil
from fastapi import FastAPI

from servers import TSUGIKI, body, deepl_body, free_port, report, running, sentences, serving, wait_for, wrk
from tsugiki import Translator
from tsugiki.executors import core_count

BATCH = 3000  # sentences for the Python API

empty_app = FastAPI()


@empty_app.post("/translate")
@empty_app.get("/ready")
async def empty() -> dict[str, str]:
    return {}


def latencies(port: int, texts: Iterable[str]) -> str:
    client, taken = http.client.HTTPConnection("127.0.0.1", port), []
    for text in texts:
        time.sleep(0.005)
        started = time.perf_counter()
        client.request("POST", "/translate", body(text).encode(), {"Content-Type": "application/json"})
        if "translatedText" not in (reply := json.loads(client.getresponse().read())):
            sys.exit(str(reply))
        taken.append(1000 * (time.perf_counter() - started))
    client.close()
    p99 = statistics.quantiles(taken, n=100, method="inclusive")[-1]
    return f"median {statistics.median(taken):.1f} ms, p99 {p99:.1f} ms, longest {max(taken):.0f} ms"


def memory(process: psutil.Process) -> str:
    used = process.memory_full_info()
    return f"{used.rss / 1e6:.0f} MB, {used.uss / 1e6:.0f} of its own"


def batch_rate(texts: list[str]) -> float:
    with Translator("en-ja", workers=core_count(), cache_megabytes=0) as translator:
        translator.translate(texts)  # starts the workers
        started = time.perf_counter()
        translator.translate(texts)
        return len(texts) / (time.perf_counter() - started)


def load(port: int, front: psutil.Process, bodies: Iterable[str], seconds: int) -> tuple[float, str]:
    """Return the requests a second, and the front end's CPU time for each."""
    before = sum(front.cpu_times()[:2])
    rate = wrk(port, bodies, seconds)
    return rate, f"{1000 * (sum(front.cpu_times()[:2]) - before) / (rate * seconds):.2f} ms"


def empty_rate(texts: list[str], seconds: int) -> float:
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "service:empty_app", "--app-dir", str(Path(__file__).parent)]
    with running([*command, "--host", "127.0.0.1", "--port", str(port), "--no-access-log"]):
        wait_for(port, "/ready")
        return wrk(port, map(body, texts), seconds)


def measure(texts: list[str], seconds: int) -> None:
    from experiments import publish  # it loads the decoders, which the empty route must do without

    batch, ceiling = batch_rate(texts[:BATCH]), empty_rate(texts[:100], seconds)

    def column(port: int, front: psutil.Process) -> dict[str, str]:
        latencies(port, texts[:100])
        cached, cached_cpu = load(port, front, map(body, texts[:100]), seconds)
        cached_deepl, _ = load(port, front, map(deepl_body, texts[:100]), seconds)
        alone = latencies(port, texts[100:600])
        uncached, uncached_cpu = load(port, front, map(body, texts[600::2]), seconds)
        uncached_deepl, _ = load(port, front, map(deepl_body, texts[601::2]), seconds)
        if 2 * max(uncached, uncached_deepl) * seconds > len(texts) - 600:
            sys.exit("The corpus ran out of new sentences. Give a larger one, or fewer --seconds.")
        return {
            "Cached single sentences": f"{cached:,.0f} requests/s",
            "… against an empty FastAPI route": f"{cached / ceiling:.0%}",
            "… front end's CPU for each": cached_cpu,
            "Uncached single sentences": f"{uncached:,.0f} requests/s",
            f"… against the Python API's batch rate, on {core_count()} workers": f"{uncached / batch:.0%}",
            "… front end's CPU for each of those": uncached_cpu,
            "Cached, DeepL's route against LibreTranslate's": f"{cached_deepl / cached:.0%}",
            "Uncached, the same": f"{uncached_deepl / uncached:.0%}",
            "One uncached sentence on an idle server": alone,
            "The front end's memory": memory(front),
            "The machine's load average": f"{os.getloadavg()[0]:.1f}",
        }

    with serving() as (port, front, _):
        local = column(port, front)
    redis_port = free_port()
    url = f"redis://127.0.0.1:{redis_port}"
    with contextlib.ExitStack() as stack:
        stack.enter_context(
            running(["redis-server", "--bind", "127.0.0.1", "--port", str(redis_port), "--save", ""])
        )
        for _ in range(core_count()):
            stack.enter_context(running([*TSUGIKI, "worker"], redis_url=url))
        port, front, _ = stack.enter_context(serving(queue="redis", redis_url=url))
        queued = column(port, front)
    header = "", "Local workers, cache in the process", "Redis queue and cache"
    publish("performance.md", "service", header, [(name, local[name], queued[name]) for name in local])


def upload(texts: list[str], megabytes: list[float]) -> None:
    """Time small requests, none of them cached, while pages of these sizes are translated at once."""

    page = "".join(f"<p>{text} <b>{other}</b></p>\n" for text, other in pairwise(texts[-1000:])).encode()
    pages = [(page * (1 + int(size * 2**20 / len(page))))[: int(size * 2**20)] for size in megabytes]

    def send(port: int, content: bytes) -> None:
        file = {"file": ("page.html", content[: content.rindex(b"\n")])}
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=None, trust_env=False) as client:
            client.post(
                "/translate_file", data={"source": "en", "target": "ja"}, files=file
            ).raise_for_status()

    with serving() as (port, front, _), ThreadPoolExecutor() as threads:
        latencies(port, texts[:100])
        report("Before", f"{latencies(port, texts[100:200])}; the front end has {memory(front)}")
        started, uploads = time.monotonic(), [threads.submit(send, port, each) for each in pages]
        small = (f"{word} {text}" for word in ("Well,", "So", "Then", "And") for text in texts[200:-1000])
        during = latencies(port, takewhile(lambda _: not all(each.done() for each in uploads), small))
        for each in uploads:
            each.result()
        report(f"During the {time.monotonic() - started:.0f} s", during)
        report("After", f"the front end has {memory(front)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--seconds", type=int, default=10, help="for each run of wrk")
    parser.add_argument("--upload", type=float, nargs="+", metavar="MEGABYTES", help="upload pages instead")
    arguments = parser.parse_args()
    texts = sentences(arguments.corpus)
    if arguments.upload:
        upload(texts, arguments.upload)
    else:
        measure(texts, arguments.seconds)


if __name__ == "__main__":
    main()
