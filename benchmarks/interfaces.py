"""One task through HTTP, the command line and Python, each timed in CPU seconds with no cache."""

import compileall
import importlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import httpx
import psutil

from servers import TSUGIKI
from tsugiki import Translator


class Task(NamedTuple):
    file: Path
    source: str = "en"
    target: str = "ja"
    options: dict[str, Any] = {}  # noqa: RUF012  (never changed)
    as_file: bool = False  # otherwise its lines are the texts, or with format=html the whole of it

    @property
    def texts(self) -> list[str]:
        text = self.file.read_text(encoding="utf-8")
        return [text] if self.options.get("format") == "html" else text.splitlines()


def write_bytecode() -> None:
    """pip does this as it installs, and uv does not. Without it a start takes twice as long."""
    for name in ("cli.app", "service.server", "service.workers.pool_worker", "memory.glossary.reading"):
        importlib.import_module(f"tsugiki.{name}")
    for module in list(sys.modules.values()):
        if origin := getattr(getattr(module, "__spec__", None), "origin", None):
            compileall.compile_file(origin, quiet=2)


def command_seconds(*arguments: object) -> float:
    """From the start of the process to its end."""
    with subprocess.Popen([*TSUGIKI, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: tsugiki {' '.join(map(str, arguments))}")
    return usage.ru_utime + usage.ru_stime


def through_cli(task: Task) -> float:
    options = [f"--{name}" if value is True else f"--{name}={value}" for name, value in task.options.items()]
    return command_seconds(
        "translate", task.file, "-s", task.source, "-t", task.target, "--workers=1", *options
    )


def through_python(translator: Translator, task: Task) -> float:
    options = dict(task.options)
    if "glossary" in options:
        options["glossary"] = translator.read_glossary(options["glossary"], task.source, task.target)
    texts, started = task.texts, time.process_time()
    if task.as_file:
        translator.translate_file(task.file, task.source, task.target, **options)
    else:
        translator.translations(texts, task.source, task.target, **options)
    return time.process_time() - started


def process_seconds(process: psutil.Process) -> float:
    """Linux counts each thread's nanoseconds; `cpu_times` has only hundredths."""
    counters = Path(f"/proc/{process.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in counters) / 1e9 or sum(process.cpu_times()[:2])


class Client:
    def __init__(self, port: int, front: psutil.Process) -> None:
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False)
        self.front, self.workers = front, front.children()

    def seconds(self) -> float:
        return sum(map(process_seconds, [self.front, *self.workers]))

    def send(self, task: Task) -> float:
        """Return the CPU time of the front end and its workers."""
        fields = {"source": task.source, "target": task.target, **task.options}
        if "glossary" in fields:
            lines = fields["glossary"].read_text(encoding="utf-8").splitlines()
            fields["glossary"] = dict(line.split("\t") for line in lines)
        started = self.seconds()
        if task.as_file:
            form = {name: v if isinstance(v, str) else json.dumps(v) for name, v in fields.items()}
            upload = {"file": (task.file.name, task.file.read_bytes())}
            reply = self.http.post("/translate_file", data=form, files=upload).raise_for_status()
            self.http.get(reply.json()["translatedFileUrl"]).raise_for_status()
        else:
            self.http.post("/translate", json={"q": task.texts, **fields}).raise_for_status()
        return self.seconds() - started
