import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from service.harness import Server
from service.page.driving import OTHER_HOST


@pytest.fixture(scope="package")
def tab(require):
    """Tests share it, since a new one takes longer than most of them."""
    require(path := shutil.which("chromium"), "chromium")
    options = [
        "--disable-gpu",
        "--disable-quic",
        "--no-proxy-server",
        f"--host-resolver-rules=MAP {OTHER_HOST} 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=path, args=options).new_page(has_touch=True)
        tab.on("dialog", lambda dialog: dialog.accept("acme"))  # the only question asked is for a name
        yield tab


@pytest.fixture
def visit(tab):
    """Load a page. No test may make it throw, break its policy or ask another host."""
    faults, hosts = [], []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: "Content Security Policy" in line.text and faults.append(line.text),
        "request": lambda sent: sent.url.startswith(tuple(hosts)) or faults.append(sent.url),
    }

    def load(url, path="/", width=1280, color_scheme="light", key=None):
        hosts.append(url)
        tab.set_viewport_size({"width": width, "height": 720})
        tab.emulate_media(color_scheme=color_scheme)
        tab.goto(url + path)
        if path == "/":
            expect(tab.locator("#translation")).to_have_attribute("aria-busy", "false")
        if key:
            tab.fill("#key", key)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield load
    tab.unroute_all(behavior="ignoreErrors")
    tab.evaluate("addEventListener('pagehide', () => sessionStorage.clear())")
    tab.goto("about:blank")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


@pytest.fixture(scope="package")
def storing_server(tiny_models, new_notes, tmp_path_factory):
    """Like `server`, but with a database."""
    models = shutil.copytree(tiny_models, tmp_path_factory.mktemp("page") / "models")
    shutil.copytree(tiny_models / "en-ja", models / "mine")
    with Server(
        new_notes(), models=models, workers=2, database_url=f"sqlite:///{models.parent}/page.db"
    ) as server:
        yield server.wait_for_workers(2)


@pytest.fixture
def site(storing_server):
    yield storing_server
    for kind in ("memories", "glossaries"):
        for each in storing_server.http.get(f"/{kind}").json():
            storing_server.http.delete(f"/{kind}/{each['name']}")


@pytest.fixture
def page(visit, site):
    return visit(site.url)


@pytest.fixture(scope="package")
def strict(tiny_models, new_notes, tmp_path_factory):
    """A server with low limits, and two keys of one owner, of which "reader" changes nothing."""
    keys = {"api_keys": "secret,reader", "read_only_keys": "reader", "key_owners": "us:secret,us:reader"}
    limits = {"max_characters": 40, "max_alternatives": 1, "max_file_megabytes": 0.01}
    database = f"sqlite:///{tmp_path_factory.mktemp('strict')}/page.db"
    with Server(new_notes(), models=tiny_models, workers=1, database_url=database, **keys | limits) as server:
        yield server
