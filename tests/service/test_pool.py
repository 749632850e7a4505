"""The local workers and their scheduling, under faults."""

import contextlib
import json
import os
import shutil
import signal

import psutil
import pytest

from service.harness import Server, eventually, new_sentence, refusal, replace_model


@contextlib.contextmanager
def occupied(server):
    """Keep both workers busy, so that whatever comes meanwhile waits."""
    server.wait_for_workers(2)
    with server.notes.holding():
        replies = []
        for sentence in (new_sentence("held"), new_sentence("held")):
            replies.append(server.begin(sentence))
            eventually(lambda: server.notes.jobs(sentence))  # noqa: B023
        yield
    assert [reply.result().status_code for reply in replies] == [200, 200]


def wait_for_depth(server, depth):
    eventually(lambda: server.metric("queue_depth") == depth)


def test_concurrent_requests_share_jobs_and_identical_sentences(server):
    sentences = [new_sentence() for _ in range(10)]
    with occupied(server):
        misses = server.metric("cache_misses_total")
        replies = [server.begin(sentence) for sentence in sentences * 2]
        eventually(lambda: server.metric("cache_misses_total") == misses + 20)
    for sentence, reply in zip(sentences * 2, replies, strict=True):
        assert sentence.split()[-1][:-1] in reply.result().json()["translatedText"]
        assert len(server.notes.jobs(sentence)) == 1
    assert len(server.notes.jobs(sentences[0])[0]["sentences"]) > 1


def test_a_short_request_overtakes_a_long_one(server):
    document, short = [new_sentence() for _ in range(500)], new_sentence()
    with occupied(server):
        started = len(server.notes.jobs())
        replies = [server.begin(document)]
        wait_for_depth(server, 502)
        replies.append(server.begin(short))
        wait_for_depth(server, 503)
    assert all(reply.result().status_code == 200 for reply in replies)
    jobs = server.notes.jobs()[started:]
    assert len(jobs) > 15 and server.notes.jobs(short)[0] in jobs[:5]


def test_work_is_dropped_when_its_client_goes_unless_another_wants_it(server):
    dropped, shared = new_sentence(), new_sentence()
    body = json.dumps({"q": [dropped, shared], "source": "en", "target": "ja"})
    head = f"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    with occupied(server):
        with server.connect() as connection:
            connection.sendall(f"{head}{body}".encode())
            wait_for_depth(server, 4)
            stayer = server.begin([shared, new_sentence()])
            wait_for_depth(server, 5)
        wait_for_depth(server, 4)
    assert stayer.result().status_code == 200 and not server.notes.jobs(dropped)


def test_overload_is_refused_and_passes(server):
    with occupied(server):
        replies = [server.begin(new_sentence().ljust(198_000)) for _ in range(10)]
        wait_for_depth(server, 12)
        refused = server.post(new_sentence().ljust(10_000))
    assert refused.status_code == 503 and int(refused.headers["retry-after"]) > 0
    assert all(reply.result().status_code == 200 for reply in replies)
    assert server.metric("queue_characters") == server.metric("queue_depth") == 0


def test_a_killed_worker_is_replaced_and_its_request_answered(server):
    sentence = new_sentence("held")
    with server.wait_for_workers(2).notes.holding():
        reply = server.begin(sentence)
        os.kill(eventually(lambda: server.notes.jobs(sentence))[0]["pid"], signal.SIGKILL)
        first, second = eventually(lambda: len(jobs := server.notes.jobs(sentence)) == 2 and jobs, 15)
    assert first["pid"] != second["pid"] and "トム" in reply.result().json()["translatedText"]
    server.wait_for_workers(2)


@pytest.mark.parametrize("word", ["faulty", "poison"])
def test_a_sentence_that_workers_fail_on_fails_alone_after_two_tries(server, word):
    bad, good = new_sentence(word), [new_sentence() for _ in range(5)]
    with occupied(server):
        failing = server.begin([bad, good[0]])
        wait_for_depth(server, 4)
        others = [server.begin(sentence) for sentence in good]
        wait_for_depth(server, 8)
    assert failing.result().status_code == 500 and "Two workers failed" in failing.result().json()["error"]
    assert all(reply.result().status_code == 200 for reply in others)
    first, second = server.notes.jobs(bad)
    assert len(first["sentences"]) > 1 and second["sentences"] == [bad]
    assert word not in server.log


def test_the_front_end_holds_no_compiled_code(server):
    server.translate(new_sentence())
    loaded = " ".join(part.path for part in psutil.Process(server.process.pid).memory_maps())
    assert "orjson" in loaded and "llvmlite" not in loaded and "onnxruntime" not in loaded


def test_a_hung_worker_is_replaced_and_sigterm_lets_the_request_finish(tiny_models, new_notes):
    sentence = new_sentence("held")
    with Server(new_notes(), models=tiny_models, workers=1, job_timeout=2) as server:
        assert server.http.get("/health").status_code == 200 and not server.is_ready()
        with server.wait_for_workers(1).notes.holding():
            reply = server.begin(sentence)
            hung, second = eventually(lambda: len(jobs := server.notes.jobs(sentence)) == 2 and jobs)
            os.killpg(server.process.pid, signal.SIGTERM)
            eventually(lambda: not server.is_listening())
        assert reply.result().status_code == 200
        assert server.process.wait(30) == 0
    assert not psutil.pid_exists(hung["pid"]) and not psutil.pid_exists(second["pid"])


def test_models_are_replaced_added_damaged_and_removed_while_serving(
    tiny_models, other_model, new_notes, tmp_path
):
    shutil.copytree(tiny_models, tmp_path, dirs_exist_ok=True)
    with Server(new_notes(), models=tmp_path, workers=1) as server:
        first, sentence = server.wait_for_workers(1).versions()["en-ja"], new_sentence("held")
        with server.notes.holding():
            in_flight = server.begin(sentence)
            worker = eventually(lambda: server.notes.jobs(sentence))[0]["pid"]
            replace_model(tmp_path / "en-ja", other_model)
            os.kill(worker, signal.SIGKILL)
        assert "トム" in in_flight.result().json()["translatedText"]
        assert server.versions()["en-ja"] != first and server.is_ready()

        shutil.copytree(tiny_models / "en-ja", tmp_path / "added")
        eventually(lambda: "added" in server.versions())
        assert server.translate(new_sentence(), model="added")["model"] == "added"

        cut(next((tmp_path / "ja-en").glob("lm*.npz")))
        assert "ja-en" in server.wait_for("A model cannot be taken up.")["problem"]
        assert "book" in server.translate("私は本を読みました。", "ja", "en")["translatedText"]
        os.kill(server.events("A worker is ready.")[-1]["pid"], signal.SIGKILL)
        assert server.translate(new_sentence()) and server.is_ready()
        refused = server.post("彼は先生です。", "ja", "en")
        assert refused.status_code == 503 and "'ja-en'" in refused.json()["error"]

        shutil.rmtree(tmp_path / "added")
        eventually(lambda: "added" not in server.versions())


def cut(path):
    path.write_bytes(path.read_bytes()[:-100])


def alter(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def renumber(path):
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format": 999}))


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [("t2s*.npz", cut), ("lm*.npz", alter), ("manifest.json", renumber), ("manifest.json", os.remove)],
)
def test_a_damaged_model_is_refused_by_name(tiny_models, tmp_path, pattern, damage):
    damage(path := next(shutil.copytree(tiny_models / "en-ja", tmp_path / "mine").glob(pattern)))
    message = refusal("serve", "--port", 0, "--models", tmp_path)
    assert path.name in message and "mine" in message
