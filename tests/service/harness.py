"""Real processes for the tests, all on loopback."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import httpx
import redis
from prometheus_client.parser import text_string_to_metric_families

TSUGIKI = [sys.executable, "-m", "tsugiki.cli"]
FIRST_START = 300  # seconds; it may have to compile

_numbers = count()
_threads = ThreadPoolExecutor(64)


def environment(**settings):
    kept = "TSUGIKI_CACHE_DIR", "TSUGIKI_DATABASE_URL"  # conftest.py points the second away from the user's
    inherited = {k: v for k, v in os.environ.items() if k in kept or not k.startswith("TSUGIKI_")}
    return inherited | {f"TSUGIKI_{name.upper()}": str(value) for name, value in settings.items()}


def tsugiki(*arguments, stdin="", settings=None, **options):
    return subprocess.run(
        [*TSUGIKI, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=environment(**settings or {}),
        timeout=FIRST_START,
        **options,
    )


def refusal(*arguments, **options):
    """Return the one line with which a command fails."""
    done = tsugiki(*arguments, **options)
    assert done.returncode == 1 and done.stderr.count("\n") == 1, done.stderr
    return done.stderr


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def new_sentence(word="saw"):
    """One that no cache holds. It has no digits, since sentences that differ only in a number are one."""
    name = "".join("bcdfgklmnp"[int(digit)] + "o" for digit in f"{next(_numbers):04}")
    return f"Tom {word} the {name}."


def replace_model(folder, newer):
    """Do as training does: write the new one aside, and swap the two by renaming."""
    draft = shutil.copytree(newer, folder.with_name(".draft"))
    previous = folder.rename(folder.with_name(".previous"))
    draft.rename(folder)
    shutil.rmtree(previous)


class Notes:
    """What faults/sitecustomize.py reads and writes."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "jobs").touch()

    def jobs(self, sentence=None):
        jobs = map(json.loads, (self.folder / "jobs").read_text().split("\n")[:-1])
        return [job for job in jobs if sentence is None or sentence in job["sentences"]]

    @contextlib.contextmanager
    def holding(self):
        """Meanwhile, a job with the word "held" does not finish."""
        (self.folder / "hold").touch()
        try:
            yield
        finally:
            (self.folder / "hold").unlink()


class Process:
    def __init__(self, command, folder, variables):
        self._log = folder / f"{next(_numbers)}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=variables,
                cwd=folder,
                start_new_session=True,
            )

    @property
    def log(self):
        return self._log.read_text()

    def events(self, event):
        lines = (json.loads(line) for line in self.log.split("\n")[:-1] if line.startswith("{"))
        return [line for line in lines if line["event"] == event]

    def wait_for(self, event):
        def has_happened():
            assert self.process.poll() is None, self.log
            return self.events(event)

        return eventually(has_happened, FIRST_START)[0]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def terminate(self):
        self.process.terminate()
        assert self.process.wait(30) == 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class Tsugiki(Process):
    def __init__(self, notes, *arguments, **settings):
        paths = [str(Path(__file__).with_name("faults")), *filter(None, [os.environ.get("PYTHONPATH")])]
        hooks = {"PYTHONPATH": os.pathsep.join(paths), "FAULT_NOTES": str(notes.folder)}
        super().__init__([*TSUGIKI, *arguments], notes.folder, environment(**settings) | hooks)
        self.notes = notes


class Server(Tsugiki):
    def __init__(self, notes, *arguments, **settings):
        super().__init__(notes, *arguments or ["serve"], port=0, **settings)
        self.url = self.wait_for("Listening.")["url"]
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def is_ready(self):
        return self.http.get("/ready").status_code == 200

    def versions(self):
        return {model["name"]: model["version"] for model in self.http.get("/models").json()}

    def wait_for_workers(self, number):
        eventually(lambda: self.metric("workers") == number, FIRST_START)
        return self

    def post(self, q, source="en", target="ja", **fields):
        return self.http.post("/translate", json={"q": q, "source": source, "target": target, **fields})

    def translate(self, *arguments, **fields):
        reply = self.post(*arguments, **fields)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def upload(self, name, content, source="en", target="ja", **fields):
        fields |= {"source": source, "target": target}
        return self.http.post("/translate_file", data=fields, files={"file": (name, content)})

    def translate_file(self, *arguments, **fields):
        reply = self.upload(*arguments, **fields)
        assert reply.status_code == 200, reply.text
        return self.http.get(reply.json()["translatedFileUrl"])

    def begin(self, *arguments, **fields):
        return _threads.submit(self.post, *arguments, **fields)

    def connect(self):
        return socket.create_connection(("127.0.0.1", httpx.URL(self.url).port), timeout=30)

    def is_listening(self):
        with contextlib.suppress(ConnectionError), self.connect():
            return True
        return False

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.http.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples)
        return sum(
            s.value for s in samples if s.name == f"tsugiki_{name}" and labels.items() <= s.labels.items()
        )


class RedisServer:
    def __init__(self, folder, command=("redis-server", "--save", "")):
        port = free_port()
        self._command, self._folder = [*command, "--bind", "127.0.0.1", "--port", port], folder
        self.url = f"redis://127.0.0.1:{port}"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        self.server = Process(self._command, self._folder, None)
        eventually(lambda: "Ready to accept connections" in self.server.log)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.kill()
