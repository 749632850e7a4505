"""The default limits, on a server whose memory is capped."""

import psutil
import pytest

from service.harness import new_sentence

HEAD = b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"


@pytest.fixture(autouse=True)
def capped(server):
    front = psutil.Process(server.process.pid)
    if not hasattr(front, "rlimit"):
        pytest.skip("only Linux can cap another process's memory")
    before = front.rlimit(psutil.RLIMIT_DATA)
    front.rlimit(psutil.RLIMIT_DATA, (front.memory_info().data + 300 * 2**20, before[1]))
    yield
    front.rlimit(psutil.RLIMIT_DATA, before)


@pytest.mark.parametrize(
    ("fields", "status", "named"),
    [
        ({"q": "a" * 200_001}, 413, "200,000 characters"),
        ({"q": ["a" * 1000] * 201}, 413, "200,000 characters"),
        ({"q": "a" * 20_000_000}, 413, "200,000 characters"),
        ({"q": [""] * 2001}, 400, "2,000 strings"),
        ({"q": [0] * 1_000_000}, 400, "list of strings"),
        ({"q": "a", "alternatives": 11}, 400, "10 alternatives"),
        ({"q": "a", "glossary": {f"t{n}": "x" for n in range(5001)}}, 400, "5,000 terms"),
        ({"q": "<div>" * 201 + "a", "format": "html"}, 400, "200 elements"),
    ],
)
def test_past_a_limit(server, fields, status, named):
    reply = server.post(**fields)
    assert reply.status_code == status and named in reply.json()["error"]


def test_at_the_limits(server):
    texts = [new_sentence().ljust(100) for _ in range(2000)]
    found = server.translate(texts, alternatives=10)["translatedText"]
    assert all(text.split()[-1][:-1] in translated for text, translated in zip(texts, found, strict=True))
    assert server.translate("😀" * 200_000)["translatedText"] == "😀" * 200_000
    assert server.translate("<div>" * 200 + "bread", format="html")["translatedText"].count("<div>") == 200


def test_a_file_at_the_limit_and_past_it(server):
    content = b"<!--" + b" " * (10 * 2**20 - 12) + b"-->bread"
    assert server.translate_file("a.html", content).content.endswith("-->パン".encode())
    reply = server.upload("a.html", content + b" ")
    assert reply.status_code == 413 and "10 MB" in reply.json()["error"]


@pytest.mark.parametrize("route", [b"/translate", b"/translate_file"])
def test_a_declared_size_is_refused_before_the_body_comes(server, route):
    with server.connect() as connection:
        connection.sendall(HEAD.replace(b"/translate", route) + b"Content-Length: 13000000\r\n\r\n")
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_a_chunked_body_is_refused_before_its_end(server):
    with server.connect() as connection:
        connection.sendall(
            HEAD + b"Transfer-Encoding: chunked\r\n\r\n" + (b"100000\r\n" + b" " * 2**20 + b"\r\n") * 4
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")
