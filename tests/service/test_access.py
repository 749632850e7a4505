import pytest

from service.harness import Server, refusal

ORIGIN = "http://localhost:3000"
KEYS = "key-one, key-two,key-three,key-four"


@pytest.fixture(scope="module")
def fronts(redis, tiny_models, new_notes):
    """Two front ends. Detection needs no worker, so there is none."""
    settings = {"queue": "redis", "redis_url": redis.url, "models": tiny_models, "api_keys": KEYS}
    settings |= {"rate_limit": 6, "cors_origins": ORIGIN, "body_timeout": 0.5}
    with Server(new_notes(), **settings) as first, Server(new_notes(), **settings) as second:
        yield first, second


def detect(front, headers=None, **fields):
    return front.http.post("/detect", json={"q": "Hello", **fields}, headers=headers)


def test_keys(fronts):
    front = fronts[0]
    assert detect(front).status_code == detect(front, api_key="").status_code == 400
    assert detect(front, api_key="key").status_code == detect(front, api_key=[1]).status_code == 403
    assert detect(front, api_key="key-one").status_code == 200
    assert detect(front, {"authorization": "Bearer key-one"}).status_code == 200
    assert "API key" in front.post("Hello").json()["error"]
    assert "API key" in front.http.get("/models").json()["error"]
    assert front.http.get("/languages").status_code == 200
    assert front.http.get("/frontend/settings").json()["keyRequired"]


def test_the_rate_limit_is_for_each_key_and_shared(fronts):
    replies = [detect(front, api_key="key-two") for front in fronts * 4]
    assert [reply.status_code for reply in replies] == [200] * 6 + [429] * 2
    assert 1 <= int(replies[-1].headers["retry-after"]) <= 60
    assert detect(fronts[0], api_key="key-three").status_code == 200


def test_no_text_or_key_is_in_the_logs_metrics_or_redis(fronts, redis):
    front = fronts[0]
    front.http.post("/translate", params={"q": "zebra", "source": "zebra", "api_key": "key-one"})
    front.http.post("/translate", params={"q": "zebra", "api_key": "zebra"})
    front.http.get("/zebra?zebra")
    shown = front.http.get("/metrics").text + front.log + str(redis.client.keys())
    assert "tsugiki:rate" in shown and "zebra" not in shown and "key-one" not in shown


def test_other_origins_only_where_configured(server, fronts):
    def allowed(front, origin):
        return detect(front, {"origin": origin}).headers.get("access-control-allow-origin")

    assert allowed(fronts[0], ORIGIN) == ORIGIN
    assert allowed(fronts[0], "http://localhost:4000") is allowed(server, ORIGIN) is None


def test_a_body_that_never_comes(fronts):
    with fronts[0].connect() as connection:
        connection.sendall(b"POST /translate HTTP/1.1\r\nHost: localhost\r\nContent-Length: 10\r\n\r\n{")
        assert connection.recv(100).startswith(b"HTTP/1.1 408")


def test_without_keys_only_loopback_is_served(server, fronts):
    assert "--no-auth" in refusal("serve", "--host", "0.0.0.0", "--port", 0)
    for host, status in (("other.test", 403), ("localhost:1", 200), ("[::1]:8000", 200)):
        assert server.http.get("/health", headers={"host": host}).status_code == status
    assert fronts[0].http.get("/health", headers={"host": "other.test"}).status_code == 200


def test_the_rate_limit_holds_without_redis(fronts, redis):
    redis.server.kill()
    assert [detect(fronts[0], api_key="key-four").status_code for _ in range(7)] == [200] * 6 + [429]
    redis.start()
