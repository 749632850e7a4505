"""A real nginx on loopback, with the configuration that the manual gives."""

import os
import re
import shutil
from pathlib import Path

import httpx

from service.harness import Process, eventually

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
_MANUAL = Path(__file__).parents[2] / "docs" / "operations.md"
_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


class Nginx:
    def __init__(self, folder, port, fronts):
        self._folder, self._port, self._fronts = folder, port, fronts
        self.url, self._server = f"http://127.0.0.1:{port}/mt", None

    def start(self, **directives):
        """Start afresh, with other values for some of the manual's directives."""
        self.stop()
        site = re.search(r"```nginx\n(.*?)```", _MANUAL.read_text(encoding="utf-8"), re.S)[1]
        addresses = (front.url.removeprefix("http://") for front in self._fronts)
        site = re.sub(r"127\.0\.0\.1:800[01]", lambda _: next(addresses), site)
        for name, value in ({"listen": f"127.0.0.1:{self._port}"} | directives).items():
            site, count = re.subn(f"{name} [^;]+;", f"{name} {value};", site)
            assert count == 1
        paths = "".join(f"{name}_temp_path {name};" for name in _TEMPORARY)
        (self._folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log off; {paths} {site} }}"
        )
        command = [NGINX, "-p", self._folder, "-c", "nginx.conf", "-e", "stderr"]
        self._server = Process(command, self._folder, None)
        eventually(self._answers)
        return self

    def _answers(self):
        assert self._server.process.poll() is None, self._server.log
        try:
            return httpx.get(f"{self.url}/health", trust_env=False).is_success
        except httpx.TransportError:
            return False

    def stop(self):
        if self._server:
            self._server.kill()
