import signal

import pytest

from service.harness import Server, eventually, new_sentence


@pytest.fixture(scope="module")
def front(redis, tiny_models, new_notes):
    with Server(new_notes(), models=tiny_models, workers=1, redis_url=redis.url) as server:
        yield server.wait_for_workers(1)


def caches(front):
    sentence = new_sentence()
    assert "トム" in front.translate(sentence)["translatedText"]
    return front.translate(sentence)["cached"]


def test_results_are_kept_in_redis_and_expire(front, redis):
    sentence = new_sentence()
    front.translate(sentence)
    assert front.translate(sentence)["cached"]
    assert {redis.client.ttl(key) > 0 for key in redis.client.scan_iter()} == {True}
    redis.client.flushall()
    assert not front.translate(sentence)["cached"]


def test_concurrent_requests_each_get_their_own_results(front):
    lists = [[new_sentence() for _ in range(size)] for size in (1, 600, 2, 249, 3, 1, 1)]
    fresh, again = ([r.result().json() for r in list(map(front.begin, lists))] for _ in range(2))
    assert again == [reply | {"cached": True} for reply in fresh]


@pytest.mark.parametrize("garbage", ["bytes", "empty", "cut", "swapped", "list"])
def test_garbage_is_a_miss_and_is_replaced(front, redis, garbage):
    redis.client.flushall()
    texts = [new_sentence(), new_sentence("ate")]
    expected = front.translate(texts)
    keys = redis.client.keys()
    values = redis.client.mget(keys)
    redis.client.flushall()
    for key, own, other in zip(keys, values, values[::-1], strict=True):
        if garbage == "list":
            redis.client.rpush(key, own)
        else:
            redis.client.set(
                key, {"bytes": b"\xff" * 40, "empty": b"", "cut": own[:-1], "swapped": other}[garbage]
            )
    assert front.translate(texts) == expected
    assert front.translate(texts) == expected | {"cached": True}


def test_a_full_redis_is_still_read(front, redis):
    kept = new_sentence()
    front.translate(kept)
    redis.client.config_set("maxmemory", 1)
    assert not caches(front) and front.translate(kept)["cached"]
    redis.client.config_set("maxmemory", 0)
    assert caches(front)


def test_a_hung_redis_is_waited_for_only_once(front, redis):
    errors = front.metric("redis_errors_total")
    redis.server.process.send_signal(signal.SIGSTOP)
    assert not any(caches(front) for _ in range(10)) and front.is_ready()
    assert front.metric("redis_errors_total") == errors + 1
    redis.server.process.send_signal(signal.SIGCONT)
    eventually(lambda: caches(front))


def test_a_redis_that_is_down_costs_only_the_cache(front, redis):
    redis.server.kill()
    assert not caches(front) and front.is_ready()
    redis.start()
    eventually(lambda: caches(front))
