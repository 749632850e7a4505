"""Files over HTTP, and the holding of their translations."""

import io
from concurrent.futures import ThreadPoolExecutor

import docx
import psutil
import pytest

from service.harness import Server, eventually, new_sentence

APPLE, RINGO = "She ate an apple.", "彼女はりんごを食べました。"


def address(server, *arguments, **fields):
    url = server.upload(*arguments, **fields).json()["translatedFileUrl"]
    return url[url.index("/download_file/") :]


def test_a_download_is_an_attachment_under_a_name_that_cannot_be_guessed(server):
    first, second = (
        address(server, "C:\\mine\\案内; <b>.html", f"<p>{APPLE}</p>".encode()) for _ in range(2)
    )
    reply = server.http.get(first)
    assert first != second and len(first) == len("/download_file/.html") + 32
    assert reply.text == f"<p>{RINGO}</p>" and reply.headers["content-type"] == "application/octet-stream"
    assert reply.headers["content-disposition"] == (
        "attachment; filename*=UTF-8''%E6%A1%88%E5%86%85%3B%20%3Cb%3E.ja.html"
    )
    missing = server.http.get(f"/download_file/{'0' * 32}.html")
    assert missing.status_code == 404 and "expired" in missing.json()["error"]


@pytest.mark.parametrize(
    ("given", "expected"),
    [("a.po", "a.ja.po"), ("a.ja.po", "a.ja.po"), ("a.en.po", "a.ja.po"), ("en.po", "ja.po")],
)
def test_a_downloads_name_states_its_language_once(server, given, expected):
    reply = server.translate_file(given, f'msgid "{APPLE}"\nmsgstr ""\n'.encode())
    assert reply.headers["content-disposition"] == f'attachment; filename="{expected}"'


def test_the_reply_says_what_was_done(server):
    content = f'msgid "Yes"\nmsgstr "はい"\n\nmsgid "{APPLE} He is a teacher."\nmsgstr ""\n'
    reply = server.upload("a.po", content.encode(), "auto").json()
    assert (reply["source"], reply["target"], reply["model"]) == ("en", "ja", "en-ja")
    assert reply["counts"] == {"memory": 0, "translated": 2, "left": 1}


def test_a_word_document(server):
    document = docx.Document()
    document.add_paragraph(APPLE)
    document.save(content := io.BytesIO())
    reply = server.http.get(address(server, "a.docx", content.getvalue()))
    assert docx.Document(io.BytesIO(reply.content)).paragraphs[0].text == RINGO


def test_a_file_has_one_language(server):
    content = f"# 先生\n\n{RINGO}\n".encode("cp932")
    assert (
        server.translate_file("a.md", content, "auto", "en").text.lower() == f"# teacher\n\n{APPLE}\n".lower()
    )


@pytest.mark.parametrize(
    ("name", "content", "fields", "named"),
    [
        ("a.odt", b"PK", {}, ".xliff"),
        ("a.xliff", b"<xliff", {}, "a.xliff"),
        ("a.txt", b"", {"model": "nowhere"}, "nowhere"),
        ("a.txt", b"a", {"target": "fr"}, "'fr'"),
        ("a.txt", b"a", {"glossary": "cat=dog"}, "JSON object"),
    ],
)
def test_a_bad_file(server, name, content, fields, named):
    reply = server.upload(name, content, **fields)
    assert reply.status_code == 400 and named in reply.json()["error"]


def test_a_large_file_is_read_in_a_process_that_ends_with_it(server):
    def readers():
        children = psutil.Process(server.process.pid).children()
        return [child for child in children if "text_process" in " ".join(child.cmdline())]

    sentences = [new_sentence("held"), *(new_sentence() for _ in range(1100))]
    page, padding = "".join(f"<p>{sentence}</p>" for sentence in sentences), f"<!--{' ' * 250_000}-->"
    fields = {"glossary": '{"Tom": "富夢"}'}
    with ThreadPoolExecutor(1) as thread, server.notes.holding():
        large = thread.submit(server.translate_file, "a.html", (page + padding).encode(), **fields)
        eventually(lambda: server.metric("queue_depth"))
        assert len(eventually(readers)) == 1
    small = server.translate_file("a.html", page.encode(), **fields).text
    assert large.result().text == small + padding and small.count("富夢") == len(sentences)
    assert not readers()
    refused = server.upload("a.xliff", f"<xliff>{padding}".encode())
    assert refused.status_code == 400 and "a.xliff" in refused.json()["error"]


def test_a_file_must_come_as_one(server):
    reply = server.http.post("/translate_file", json={"file": ["a.txt", "a"], "source": "en", "target": "ja"})
    assert reply.status_code == 400 and "multipart" in reply.json()["error"]


def test_front_ends_share_downloads_which_are_bounded_and_expire(redis, new_notes):
    def finished(comment):
        """A catalogue that has its translation already needs no worker."""
        return "a.po", f'# {comment}\nmsgid "Yes"\nmsgstr "はい"\n'.encode()

    settings = {"queue": "redis", "redis_url": redis.url, "download_megabytes": 0.01, "download_seconds": 3}
    with (
        Server(new_notes(), **settings, public_url="https://translate.example/mt/") as first,
        Server(new_notes(), **settings) as second,
    ):
        url = first.upload(*finished("a")).json()["translatedFileUrl"]
        assert url.startswith("https://translate.example/mt/download_file/")
        old, *new = (address(first, *finished(letter * 3800)) for letter in "abc")
        for front in (first, second):
            assert "b" * 3800 in front.http.get(new[0]).text and "c" * 3800 in front.http.get(new[1]).text
            assert front.http.get(old).status_code == 404
        assert len(redis.client.keys("tsugiki:file:*")) == 2
        assert first.upload(*finished("a" * 20_000)).status_code == 413
        eventually(lambda: {front.http.get(new[-1]).status_code for front in (first, second)} == {404})
        redis.server.kill()
        assert "alone" in first.http.get(address(first, *finished("alone"))).text


def test_an_earlier_translation_of_an_app_is_completed(server):
    files = {
        "file": ("en.json", f'{{"a": "Cat", "b": "{APPLE}"}}'.encode()),
        "update": ("ja.json", '{"a": "ねこ"}'.encode()),
    }
    reply = server.http.post("/translate_file", data={"source": "en", "target": "ja"}, files=files).json()
    assert server.http.get(reply["translatedFileUrl"]).json() == {"a": "ねこ", "b": RINGO}
    assert reply["counts"] == {"memory": 0, "translated": 1, "left": 1}
