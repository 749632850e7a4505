"""Documents as jobs."""

import sqlite3

import pytest

from service.harness import Server, eventually, new_sentence
from tsugiki.formats.format import File
from tsugiki.memory.store.database import Database
from tsugiki.request.cache import Found
from tsugiki.request.jobs import Job
from tsugiki.request.steps import advance, as_stretch, in_small_jobs
from tsugiki.request.translation import Request
from tsugiki.service.documents import ledger
from tsugiki.service.documents.records import Order
from tsugiki.service.settings import Settings


def submit(server, content, name="notes.txt", key="ann", **fields):
    fields = {"source": "en", "target": "ja", "api_key": key} | fields
    return server.http.post("/documents", data=fields, files={"file": (name, content)})


def ask(server, id, path="", key="ann", method="GET"):
    return server.http.request(method, f"/documents/{id}{path}", params={"api_key": key})


def ended(server, id):
    return eventually(lambda: (job := ask(server, id).json())["status"] in ("done", "error") and job, 60)


@pytest.fixture(scope="module")
def start(tiny_models, new_notes, postgres):
    url = postgres.new_url()
    settings = {"workers": 1, "database_url": url, "api_keys": "ann,bob"}
    return lambda notes=None, **more: Server(notes or new_notes(), models=tiny_models, **settings | more)


@pytest.fixture(scope="module")
def keyed(start, postgres):
    with start(database_url=postgres.new_url(), document_megabytes=1) as server:
        yield server.wait_for_workers(1)


def test_a_document_comes_back_as_translate_file_gives_it_and_only_to_its_owner(keyed):
    content = f"# {new_sentence()}\n\n{new_sentence()}\n"
    reply = submit(keyed, content, "C:\\docs\\案内.md")
    assert reply.status_code == 202
    job = ended(keyed, id := reply.json()["id"])
    assert (job["translatedName"], job["progress"], job["model"]) == ("案内.ja.md", 1, "en-ja")
    assert job["counts"] == {"memory": 0, "translated": 2, "left": 0}
    assert ask(keyed, id, "/file").content == keyed.translate_file("a.md", content, api_key="ann").content
    for path, method in ("", "GET"), ("/file", "GET"), ("", "DELETE"):
        assert ask(keyed, id, path, "bob", method).status_code == 404
    assert ask(keyed, id, method="DELETE").status_code == 200
    assert ask(keyed, id).status_code == ask(keyed, "%00").status_code == 404


def test_what_is_wrong_is_said_at_once_or_in_the_status(keyed):
    assert "extension" in submit(keyed, "Hi.", "a.pdf").json()["error"]
    assert "no stored glossary" in submit(keyed, "Hi.", glossary="lost").json()["error"]
    assert "TSUGIKI_DOCUMENT_MEGABYTES" in submit(keyed, "Hi.\n" * 300_000).json()["error"]
    job = ended(keyed, submit(keyed, "{", "a.json").json()["id"])
    assert job["status"] == "error" and job["error"].startswith("a.json")
    assert job["error"] in ask(keyed, job["id"], "/file").json()["error"]


def test_a_document_shows_its_progress_and_stops_when_it_is_cancelled(keyed):
    first, last = ([new_sentence() for _ in range(100)] for _ in range(2))
    with keyed.notes.holding():
        id = submit(keyed, "\n\n".join([*first, new_sentence("held"), *last])).json()["id"]
        job = eventually(lambda: (job := ask(keyed, id).json())["progress"] > 0.3 and job)
        assert job["status"] == "translating" and job["progress"] < 0.51 and job["secondsRemaining"] >= 0
        assert ask(keyed, id, "/file").status_code == 503
        ask(keyed, id, method="DELETE")
        eventually(lambda: keyed.metric("queue_characters") == 0)
    keyed.translate(new_sentence(), api_key="ann")
    assert keyed.notes.jobs(first[0]) and not keyed.notes.jobs(last[-1])


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_a_document_outlives_its_front_end(start, new_notes, stop):
    with start(notes := new_notes()) as server, notes.holding():
        id = submit(server, text := new_sentence("held")).json()["id"]
        eventually(lambda: notes.jobs(text), 120)
        getattr(server, stop)()
    with start() as other:
        assert ended(other, id)["status"] == "done"
        assert ask(other, id, "/file").text == other.translate(text, api_key="ann")["translatedText"]


def test_an_expired_document_leaves_no_text_in_the_database(start, tmp_path):
    with start(database_url=f"sqlite:///{tmp_path}/db", document_seconds=1) as server:
        id = submit(server, new_sentence()).json()["id"]
        with sqlite3.connect(tmp_path / "db") as database:
            eventually(lambda: not database.execute("SELECT * FROM document_parts").fetchall())
        assert ask(server, id).status_code == 404


def test_a_document_that_keeps_killing_front_ends_is_given_up(tmp_path, monkeypatch):
    rows = ledger.Ledger(Database(tmp_path / "db"), Settings())
    order = Order(File("a.txt", b"Hi."), Request((), "en", "ja"))
    rows.add("first", "ann", order, "held.txt")
    assert rows.take("second", []) is None
    monkeypatch.setattr(ledger, "HOLD", -ledger.HOLD)
    id = rows.add("first", "ann", order, "a.txt").id
    assert [bool(rows.take(f"runner {n}", [])) for n in range(4)] == [True, True, True, False]
    assert "stopped each time" in rows.find("ann", id).error


def test_jobs_say_which_stretch_of_their_request_they_are():
    def pivot():
        yield Job(None, ["a", "b"])
        yield Job(None, ["c"])

    work, found, stretches = in_small_jobs(as_stretch(pivot(), 0.5, 1, 2), 1), None, []
    while isinstance(job := advance(work, found), Job):
        found = Found([""], [False])
        stretches.append(job.stretch)
    assert stretches == [(0.5, 0.625), (0.625, 0.75), (0.75, 1)]


def test_only_a_document_that_was_sent_for_review_has_sentences_and_only_for_its_owner(keyed):
    kept, plain = (submit(keyed, "He is a teacher.", review=review).json()["id"] for review in (True, False))
    assert ended(keyed, kept)["status"] == ended(keyed, plain)["status"] == "done"
    assert [row["source"] for row in ask(keyed, kept, "/segments").json()["segments"]] == ["He is a teacher."]
    assert "review=true" in ask(keyed, plain, "/segments").json()["error"]
    for path, method in ("/segments", "GET"), ("/file", "POST"):
        assert ask(keyed, kept, path, "bob", method).status_code == 404
    refused = keyed.http.post(f"/documents/{kept}/file", json={"api_key": "ann", "corrections": ["a"]})
    assert refused.status_code == 400 and "'corrections' is not valid" in refused.json()["error"]
