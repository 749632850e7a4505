"""docker-compose.yml's own commands and settings, run as plain processes, under faults."""

import contextlib
import shutil
import signal
from pathlib import Path

import pytest
import yaml

from service.harness import (
    RedisServer,
    Server,
    Tsugiki,
    eventually,
    new_sentence,
    refusal,
    replace_model,
    tsugiki,
)

SERVICES = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]


class Deployment:
    def __init__(self, notes, models, stack, database_url):
        self._database_url = database_url
        self.notes, self._models, self._stack = notes, models, stack
        self.redis = stack.enter_context(RedisServer(notes.folder, SERVICES["redis"]["command"]))
        self.workers = [self.start("worker"), self.start("worker")]
        self.api = self.start("api")

    def start(self, name, models=None):
        """Only addresses and paths are changed."""
        here = {"0.0.0.0": "127.0.0.1", "8000": "0", "/models": models or self._models}
        here |= {"redis://redis:6379": self.redis.url}
        here |= {f"${{TSUGIKI_{name}:-}}": "" for name in ("API_KEYS", "KEY_OWNERS", "READ_ONLY_KEYS")}
        here |= {"postgresql://tsugiki:${POSTGRES_PASSWORD:-tsugiki}@postgres/tsugiki": self._database_url}
        command = [here.get(word, word) for word in SERVICES[name]["command"]]
        settings = {
            k.removeprefix("TSUGIKI_"): here.get(v, v) for k, v in SERVICES[name]["environment"].items()
        }
        return self._stack.enter_context(
            (Server if name == "api" else Tsugiki)(self.notes, *command, **settings)
        )

    def restore(self, count=2):
        """Do as `restart: unless-stopped` does."""
        self.workers = [worker for worker in self.workers if worker.process.poll() is None]
        self.workers += [self.start("worker") for _ in range(count - len(self.workers))]
        for worker in self.workers:
            worker.wait_for("The worker is ready.")
        return self.api.wait_for_workers(len(self.workers))

    def worker_with(self, sentence):
        pid = eventually(lambda: self.notes.jobs(sentence))[0]["pid"]
        return next(worker for worker in self.workers if worker.process.pid == pid)


@pytest.fixture(scope="module")
def deployment(has_redis, postgres, tiny_models, new_notes):
    with contextlib.ExitStack() as stack:
        yield Deployment(new_notes(), tiny_models, stack, postgres.new_url())


def test_only_the_front_ends_are_published_and_only_on_loopback():
    published = {name: service["ports"] for name, service in SERVICES.items() if "ports" in service}
    assert published == {"api": ["127.0.0.1:8000:8000"], "stanza": ["127.0.0.1:8001:8000"]}


def test_the_queue_gives_what_the_local_pool_does(deployment, server):
    api, texts = deployment.restore(), [new_sentence() for _ in range(300)]
    assert api.is_ready()
    assert api.translate(texts, alternatives=2) == server.translate(texts, alternatives=2)
    assert len({job["pid"] for job in deployment.notes.jobs()}) == 2
    assert api.metric("sentences_total") == 300
    client = deployment.redis.client
    (stream,) = client.keys("tsugiki:jobs:*")
    assert client.xpending(stream, "workers")["pending"] == client.xlen(stream) == 0
    assert not client.keys("tsugiki:job:*")
    check = SERVICES["worker"]["healthcheck"]["test"][2:]
    assert tsugiki(*check, settings={"redis_url": deployment.redis.url}).returncode == 0


def test_a_redis_that_is_evicting_loses_no_answer(deployment):
    api, client = deployment.restore(), deployment.redis.client
    with deployment.notes.holding():
        replies = [api.begin([new_sentence("held") for _ in range(200)])]
        eventually(lambda: api.metric("queue_depth") == 200)
        client.config_set("maxmemory", client.info()["used_memory"] + 2**21)
        for number in range(200):
            client.set(f"tsugiki:cache:{number}", bytes(50_000), ex=1000)
    assert client.info()["evicted_keys"] > 100 and replies[0].result().status_code == 200
    assert len(deployment.api.events("The queue answers.")) == 1
    client.config_set("maxmemory", "256mb")


@pytest.mark.parametrize("fault", ["restart", "hang"])
def test_without_redis_requests_get_503_until_it_is_back(deployment, fault):
    api, redis, sentence = deployment.restore(), deployment.redis, new_sentence("held")
    with deployment.notes.holding():
        in_flight = api.begin(sentence)
        deployment.worker_with(sentence)
        redis.server.kill() if fault == "restart" else redis.server.process.send_signal(signal.SIGSTOP)
        assert in_flight.result(15).status_code == 503
    refused = api.post(new_sentence())
    assert refused.status_code == 503 and "Redis" in refused.json()["error"] and not api.is_ready()
    redis.start() if fault == "restart" else redis.server.process.send_signal(signal.SIGCONT)
    eventually(api.is_ready)
    assert "トム" in api.translate(sentence)["translatedText"]


def test_a_flushed_redis_loses_no_answer(deployment):
    api = deployment.restore()
    with deployment.notes.holding():
        reply = api.begin([new_sentence("held") for _ in range(200)])
        eventually(lambda: api.metric("queue_depth") == 200)
        deployment.redis.client.flushall()
    assert len(set(reply.result().json()["translatedText"])) == 200


def test_a_killed_workers_request_is_answered_by_another(deployment):
    api, sentence = deployment.restore(), new_sentence("held")
    with deployment.notes.holding():
        reply = api.begin(sentence)
        deployment.worker_with(sentence).kill()
        deployment.workers.append(deployment.start("worker"))
    assert "トム" in reply.result(15).json()["translatedText"]
    assert len({job["pid"] for job in deployment.notes.jobs(sentence)}) == 2


def test_poison_is_tried_twice_and_then_there_is_no_worker(deployment):
    api, poison = deployment.restore(), new_sentence("poison")
    assert "Two workers failed" in api.post(poison).json()["error"]
    refused = api.post(new_sentence())
    assert refused.status_code == 503 and "No worker" in refused.json()["error"] and not api.is_ready()
    assert deployment.restore(1).translate(new_sentence())
    assert len(deployment.notes.jobs(poison)) == 2


def test_no_sentence_stays_in_redis_when_the_front_end_and_the_worker_both_die(deployment):
    deployment.restore(1)
    client, api = deployment.redis.client, deployment.start("api")

    def keys_with_text():
        client.config_set("rdbcompression", "no")
        return [key for key in client.scan_iter() if b"held the" in (client.dump(key) or b"")]

    client.delete("none", *client.keys("tsugiki:cache:*"))
    with api.wait_for_workers(len(deployment.workers)).notes.holding():
        api.begin([new_sentence("held") for _ in range(200)])
        eventually(keys_with_text)  # a job that waits for the busy worker
        for process in (api, *deployment.workers):
            process.kill()
    eventually(lambda: not keys_with_text())
    deployment.api.wait_for_workers(0)


def test_a_worker_with_another_version_gets_no_job(deployment, other_model):
    api, sentence = deployment.restore(1), "She bought a book yesterday."
    newer = deployment.start("api", other_model.parent).wait_for_workers(len(deployment.workers))
    api.translate(sentence)
    refused = newer.post(sentence)
    assert refused.status_code == 503 and "version of the model 'en-ja'" in refused.json()["error"]
    assert not newer.is_ready() and len(deployment.notes.jobs(sentence)) == 1


def test_sigterm_lets_a_worker_finish_its_job(deployment):
    api, sentence = deployment.restore(1), new_sentence("held")
    with deployment.notes.holding():
        reply = api.begin(sentence)
        worker = deployment.worker_with(sentence)
        worker.process.terminate()
    assert reply.result().status_code == 200 and worker.process.wait(30) == 0
    assert len(deployment.notes.jobs(sentence)) == 1


def test_a_retrained_model_is_taken_up_with_no_request_refused(
    deployment, tiny_models, other_model, tmp_path
):
    shutil.copytree(tiny_models, tmp_path, dirs_exist_ok=True)
    for worker in deployment.workers:
        worker.kill()
    deployment.restore(0)
    with deployment.start("worker", tmp_path) as worker, deployment.start("api", tmp_path) as api:
        first = api.wait_for_workers(1).versions()["en-ja"]
        replace_model(tmp_path / "en-ja", other_model)
        eventually(lambda: api.translate(new_sentence()) and api.versions()["en-ja"] != first)
        assert api.translate(new_sentence()) and api.is_ready()

        worker.terminate()
        next((tmp_path / "ja-en").glob("lm*.npz")).write_bytes(b"damaged")
        with deployment.start("worker", tmp_path) as successor:
            successor.wait_for("The worker is ready.")
            eventually(api.is_ready)
            assert api.translate(new_sentence())
            assert api.post("彼は先生です。", "ja", "en").status_code == 503
            successor.terminate()


def test_a_hung_worker_ends_itself(deployment, tiny_models):
    for worker in deployment.workers:
        worker.kill()
    api, settings = deployment.restore(0), {"redis_url": deployment.redis.url, "job_timeout": 0.5}
    with Tsugiki(deployment.notes, "worker", "--models", tiny_models, **settings) as worker:
        with api.wait_for_workers(1).notes.holding():
            api.begin(new_sentence("held"))
            assert worker.process.wait(30) == 1
        assert "TSUGIKI_JOB_TIMEOUT" in worker.log


def test_the_queue_needs_an_address():
    assert "TSUGIKI_REDIS_URL" in refusal("worker")
    assert "secret" not in refusal("worker", settings={"redis_url": "http://:secret@127.0.0.1"})
