"""A real PostgreSQL server for the tests, on loopback."""

import os
import shutil
import signal
import subprocess
import tempfile
from itertools import count
from pathlib import Path

from pg8000.native import Connection

from service.harness import eventually, free_port

_DEBIAN = [str(folder) for folder in Path("/usr/lib/postgresql").glob("*/bin")]
INITDB = shutil.which("initdb", path=os.pathsep.join([*_DEBIAN, os.environ["PATH"]]))


class Postgres:
    def __init__(self):
        self._folder, self._port, self._numbers = Path(tempfile.mkdtemp()), free_port(), count()
        self._as_user = {"cwd": self._folder}
        if os.geteuid() == 0:  # the server refuses to run as root
            shutil.chown(self._folder, "postgres")
            self._as_user["user"] = "postgres"
        options = ["--username=tsugiki", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([INITDB, *options, "data"], check=True, capture_output=True, **self._as_user)
        self.start()

    def start(self):
        program, log = Path(INITDB).resolve().with_name("postgres"), self._folder / "log"
        with log.open("w") as errors:
            command = [program, "-D", "data", "-h", "127.0.0.1", "-p", str(self._port), "-k", ""]
            self._process = subprocess.Popen(command, stderr=errors, **self._as_user)
        eventually(lambda: "ready to accept connections" in log.read_text(), 60)

    def crash(self):
        """Stop it with no checkpoint, so that the next start has to recover from its log."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def new_url(self):
        name = f"test{next(self._numbers)}"
        with Connection("tsugiki", host="127.0.0.1", port=self._port, database="postgres") as connection:
            connection.run(f"CREATE DATABASE {name}")
        return f"postgresql://tsugiki:secret@127.0.0.1:{self._port}/{name}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)
