"""Two front ends behind a real nginx, under a prefix, by plain HTTP and a name that is not localhost."""

import httpx
import pytest
from playwright.sync_api import expect

from service.harness import Server, free_port, new_sentence
from service.nginx import NGINX, Nginx
from service.page.driving import FIELD, OTHER_HOST, RESULT, alert, download, enter, pasted, press, upload

BOOK = "They read a book."


@pytest.fixture(scope="module")
def cluster(require, redis, tiny_models, new_notes):
    require(NGINX, "nginx")
    notes, port = new_notes(), free_port()
    settings = {"models": tiny_models, "workers": 1, "api_keys": "secret", "redis_url": redis.url}
    settings |= {
        "database_url": f"sqlite:///{notes.folder}/both.db",
        "public_url": f"http://127.0.0.1:{port}/mt",
    }
    with Server(notes, **settings) as first, Server(notes, **settings) as second:
        nginx = Nginx(notes.folder, port, [first.wait_for_workers(1), second.wait_for_workers(1)])
        yield nginx, [first, second]
        nginx.stop()


@pytest.fixture
def nginx(cluster):
    return cluster[0].start()


@pytest.fixture
def fronts(cluster):
    return cluster[1]


@pytest.fixture
def page(visit, nginx):
    return visit(nginx.url.replace("127.0.0.1", OTHER_HOST), key="secret")


def routes_of(front):
    return [event["route"] for event in front.events("request") if event["status"] == 200]


def test_copying_works_without_the_clipboard_api(page):
    assert page.evaluate("navigator.clipboard") is None
    enter(page, text := new_sentence())
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_focused()
    assert pasted(page) == page.inner_text(RESULT) != text


def test_either_front_end_gives_a_corrected_file(page, fronts):
    press(upload(page, "a.txt", BOOK), "Review")
    page.fill(FIELD, "読書です。")
    for _ in range(8):  # nginx takes them in turn
        assert download(page, page) == ("a.ja.txt", "読書です。".encode())
        if all("/documents/{id}/file" in routes_of(front) for front in fronts):
            return
    pytest.fail("one front end gave every download")


def test_a_link_has_the_prefix_and_works_at_either_front_end(nginx, fronts):
    fields = {"source": "en", "target": "ja", "api_key": "secret"}
    page = f"<p>{BOOK}</p><!--{' ' * 2**20}-->"  # over nginx's usual limit
    with httpx.Client(trust_env=False, timeout=60) as http:
        link = http.post(f"{nginx.url}/translate_file", data=fields, files={"file": ("a.html", page)}).json()[
            "translatedFileUrl"
        ]
        assert link.startswith(f"{nginx.url}/download_file/")
        assert all("本" in http.get(link).text for _ in fronts)
    for front in fronts:
        front.http.get("/health")  # it logs a request after it has answered
        assert "/download_file/{name}" in routes_of(front)


def test_the_proxys_limits_are_named(page, nginx, fronts):
    enter(page, BOOK)
    nginx.start(client_max_body_size="8k", proxy_read_timeout="2s")
    with fronts[0].notes.holding():
        page.fill("#text", new_sentence("held"))
        expect(alert(page)).to_contain_text("A proxy in front of the server stopped waiting")
    expect(alert(upload(page, "a.txt", BOOK * 1000))).to_contain_text(
        "A proxy in front of the server refused this as too large"
    )


def test_the_page_resumes_by_itself_when_the_server_is_back(page, nginx):
    enter(page, BOOK)
    nginx.stop()
    page.fill("#text", "He is a teacher.")
    expect(alert(page)).to_have_text("The server cannot be reached. The page keeps trying.")
    expect(page.locator(RESULT)).to_be_empty()
    nginx.start()
    expect(page.locator(RESULT)).to_contain_text("先生")
    expect(alert(page)).to_have_count(0)


def test_the_api_page_sends_its_requests_under_the_prefix(visit, nginx):
    page = visit(nginx.url, "/docs")
    page.locator(".opblock-get .opblock-summary-path[data-path='/languages']").click()
    page.locator(".try-out__btn").click()
    page.locator("button.execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Japanese")
