import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.harness import new_sentence
from tsugiki.paths import SHIPPED_MODELS

APPLE, RINGO = "She ate an apple.", "彼女はりんごを食べました。"
FIELDS = {"q": APPLE, "source": "en", "target": "ja"}


@pytest.mark.parametrize("backend", ["t2s", "pbmt"])
def test_both_directions_through_each_backend(server, backend):
    reply = server.translate(APPLE, backend=backend)
    assert (reply["translatedText"], reply["backend"], reply["model"]) == (RINGO, backend, "en-ja")
    assert server.translate(RINGO, "ja", "en", backend=backend)["translatedText"] == APPLE


def test_a_list_keeps_its_order_and_layout(server):
    texts = [APPLE, "", f"  {APPLE}\r\n\n{APPLE} {APPLE}", "123"]
    assert server.translate(texts)["translatedText"] == [RINGO, "", f"  {RINGO}\r\n\n{RINGO}{RINGO}", "123"]
    assert server.translate([])["translatedText"] == []


@pytest.mark.parametrize(
    "how",
    [
        {"json": FIELDS | {"unknown": 1, "format": "", "api_key": "", "preorder": None}},
        {"json": {"text": APPLE, "source": "EN-us", "target": "ja_JP"}},
        {"data": FIELDS},
        {"params": FIELDS},
        {"params": {"source": "en", "target": "ja"}, "data": {"q": APPLE}},
        {"files": {name: (None, value) for name, value in FIELDS.items()}},
        {"content": json.dumps(FIELDS), "headers": {"content-type": "application/x-www-form-urlencoded"}},
        {"content": json.dumps(FIELDS).encode("utf-8-sig")},
    ],
)
def test_every_way_of_sending_fields(server, how):
    assert server.http.post("/translate", **how).json()["translatedText"] == RINGO


def test_a_multipart_form_carries_japanese(server):
    fields = [("q", RINGO), ("q", RINGO), ("source", "ja"), ("target", "en")]
    reply = server.http.post("/translate", files=[(name, (None, value)) for name, value in fields])
    assert reply.json()["translatedText"] == [APPLE, APPLE]


def test_a_repeated_form_field_loses_no_text(server):
    reply = server.http.post("/translate", data=FIELDS | {"q": [APPLE, "1"]})
    assert reply.json()["translatedText"] == [RINGO, "1"]


def test_the_cache_is_by_sentence_and_by_options(server):
    first, second = new_sentence(), new_sentence()
    fresh, again = server.translate(first), server.translate(first)
    assert not fresh["cached"] and again == fresh | {"cached": True}
    assert not server.translate(f"{first} {second}")["cached"]
    assert server.translate([second, first])["cached"]
    assert len(server.notes.jobs(first)) == 1
    for options in ({"alternatives": 1}, {"explain": True}):
        assert not server.translate(first, **options)["cached"]
    other = "t2s" if fresh["backend"] == "pbmt" else "pbmt"
    assert not server.translate(first, backend=other)["cached"]


def test_each_string_has_its_own_detected_language(server):
    reply = server.translate([APPLE, "これは私の犬です。"], "auto")
    assert reply["translatedText"] == [RINGO, "これは私の犬です。"]
    assert [found["language"] for found in reply["detectedLanguage"]] == ["en", "ja"]
    assert type(server.translate(APPLE, "AUTO")["detectedLanguage"]["confidence"]) is int
    assert "detectedLanguage" not in server.translate(APPLE)


def test_a_string_in_an_unserved_language_does_not_fail_its_list(server):
    russian = "Это не английский язык."
    reply = server.translate([russian, APPLE], "auto")
    assert reply["translatedText"] == [russian, RINGO]
    assert [found["confidence"] for found in reply["detectedLanguage"]] == [0, 100]
    assert server.translate([russian], "auto")["translatedText"] == [russian]


def test_detect_takes_a_list_together(server):
    def detect(q):
        return server.http.post("/detect", json={"q": q}).json()

    assert [found["language"] for found in detect(["Hello", RINGO, "Привет"])] == ["ja", "en"]
    assert detect([]) == detect(["Привет"]) == [{"confidence": 0, "language": "en"}]
    assert "not served" in detect("Привет")["error"]


def test_detect_names_chinese_as_libretranslate_does(server):
    assert server.http.post("/detect", json={"q": "我们今天去学校。"}).json()[0]["language"] == "zh-Hans"


def test_chinese_reaches_english_through_japanese(server, require):
    require((SHIPPED_MODELS / "zh-ja").exists(), "The zh-ja model")
    japanese = server.translate("我是学生。", "zh-CN", "ja")
    reply = server.translate("我是学生。", "auto", "en")
    assert (
        reply["translatedText"] == server.translate(japanese["translatedText"], "ja", "en")["translatedText"]
    )
    assert (reply["pivot"], reply["model"]) == ("ja", "zh-ja+ja-en") and "pivot" not in japanese
    assert {"code": "zh-Hans", "name": "Chinese", "targets": ["en", "ja"]} in server.http.get(
        "/languages"
    ).json()


def test_alternatives_differ_from_the_best_and_each_other(server):
    reply = server.translate(APPLE, alternatives=3)
    others = reply["alternatives"]
    assert reply["translatedText"] == RINGO and 1 <= len(others) <= 3
    assert len({RINGO, *others}) == 1 + len(others)
    assert server.translate([APPLE, ""], alternatives=3)["alternatives"] == [others, []]


def test_html_keeps_its_tags_and_entities(server):
    reply = server.translate("<p>She ate <b>bread</b>.</p><p>&lt;</p>", format="html")
    assert reply["translatedText"] == "<p>彼女は<b>パン</b>を食べました。</p><p>&lt;</p>"


def test_explain_describes_each_sentence(server):
    first, second = server.translate(
        f"{APPLE} He is a teacher.", backend="pbmt", preorder="head-final", explain=True
    )["sentences"]
    assert [token["word"] for token in first["tokens"]] == ["She", "ate", "an", "apple", "."]
    assert first["preordered"].index("apple") < first["preordered"].index("ate")
    assert [3, first["target_tokens"].index("りんご")] in first["alignment"]
    assert second["text"] == "He is a teacher."


def test_models_are_listed_and_chosen_by_name_only(server, tiny_models):
    listed = {model["name"]: model for model in server.http.get("/models").json()}
    assert listed["en-ja"]["default"] and not listed["mine"]["default"] and not listed["en-ja"]["shipped"]
    assert listed["mine"]["systems"][0]["scores"]["bleu"] > 50
    assert server.translate(APPLE, model="mine")["model"] == "mine"
    for path in (str(tiny_models / "en-ja"), "./mine", "../served0/mine"):
        assert "There is no model" in server.post(APPLE, model=path).json()["error"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"q": None}, "'q' is missing"),
        ({"q": 5}, "list of strings"),
        ({"q": ["a", None]}, "list of strings"),
        ({"source": None}, "en, ja, zh, auto"),
        ({"source": "fr"}, "en, ja, zh"),
        ({"source": "en-" + "x" * 1000}, "en, ja, zh"),
        ({"q": [], "source": "auto", "model": "nowhere"}, "no model"),
        ({"target": "auto"}, "target language"),
        ({"target": "zh"}, "target language 'zh'. Choose from: en, ja."),
        ({"target": "fr"}, "target language 'fr'. Choose from: en, ja."),
        ({"backend": "neural"}, "auto, t2s, pbmt"),
        ({"preorder": "reverse"}, "head-final, learned, none"),
        ({"backend": "t2s", "preorder": "learned"}, "pbmt"),
        ({"format": "pdf"}, "text, html"),
        ({"alternatives": -1}, "'alternatives'"),
        ({"alternatives": "many"}, "'alternatives'"),
        ({"model": "ja-en"}, "translates ja into en"),
        ({"source": "auto", "q": "Это не английский язык."}, "not served"),
    ],
)
def test_bad_fields_are_named_with_the_choices(server, change, named):
    reply = server.http.post("/translate", json=FIELDS | change)
    assert reply.status_code == 400 and named in reply.json()["error"]


@pytest.mark.parametrize(
    ("kind", "body", "named"),
    [
        ("application/json", b'{"q": ', "not valid JSON"),
        ("application/json", b"[1]", "JSON object"),
        ("application/json", b"[" * 100_000, "not valid JSON"),
        ("application/json", b'{"q": "\\ud83d"}', "surrogate"),
        ("application/x-www-form-urlencoded", b"q=%8C%A2&source=ja&target=en", "UTF-8"),
        ("application/x-www-form-urlencoded", b"a&" * 100_000, "fields"),
        (
            "multipart/form-data; boundary=b",
            b'--b\r\nContent-Disposition: form-data; name="q"\r\n\r\n\x8c\xa2\r\n--b--\r\n',
            "UTF-8",
        ),
        ("multipart/form-data", b"x", "multipart"),
        ("multipart/form-data; boundary=b", b"x", "multipart"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_bad_bodies(server, kind, body, named):
    reply = server.http.post("/translate", content=body, headers={"content-type": kind})
    assert reply.status_code == 400 and named in reply.json()["error"]


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.text(max_size=60), st.sampled_from(["en", "ja", "auto"]), st.sampled_from(["text", "html"]))
def test_any_string_gets_a_translation_or_a_400(server, text, source, format):
    reply = server.post(text, source, "en" if source == "ja" else "ja", format=format, alternatives=2)
    assert isinstance(reply.json()[{200: "translatedText", 400: "error"}[reply.status_code]], str)


def test_the_other_routes(server):
    languages = server.http.get("/languages").json()
    assert {"code": "en", "name": "English", "targets": ["ja"]} in languages
    assert server.http.post("/languages").json() == languages
    assert server.http.get("/health").json() == server.http.get("/ready").json() == {"status": "ok"}
    assert server.http.get("/frontend/settings").json()["charLimit"] == 200_000
    assert server.http.put("/languages").headers["allow"] == "GET, POST"
    for path, status in (("/translate", 405), ("/nowhere", 404)):
        reply = server.http.get(path)
        assert reply.status_code == status and list(reply.json()) == ["error"]


def test_openapi_describes_the_body_and_has_no_422(server):
    paths = server.http.get("/openapi.json").json()["paths"]
    operation = paths["/translate"]["post"]
    assert paths["/languages"].keys() == {"get", "post"} and "null" not in json.dumps(
        operation["requestBody"]
    )
    schema = operation["requestBody"]["content"]["application/json"]["schema"]
    assert schema["required"] == ["q", "source", "target"] and "422" not in operation["responses"]
    assert server.http.get("/docs").status_code == 200


def test_metrics_count_the_work_of_every_process(server):
    labels = {"pair": "en-ja", "backend": "t2s"}
    names = ["sentences_total", "source_words_total", "unknown_words_total"]

    def read():
        return [server.metric(name, **labels) for name in names] + [
            server.metric("cache_misses_total"),
            server.metric("cache_hits_total"),
        ]

    before, texts = read(), [new_sentence() for _ in range(100)]
    for some in (texts, texts, *[texts[:2]] * 3):
        server.translate(some, backend="t2s")
    assert [now - then for now, then in zip(read(), before, strict=True)] == [100, 500, 100, 100, 106]
    for stage in ("text", "queue", "analysis", "decoding", "total"):
        assert server.metric("stage_seconds_sum", stage=stage, **labels) > 0


def test_a_request_id_is_returned_and_logged(server):
    assert (
        server.http.get("/languages", headers={"x-request-id": "mine-1"}).headers["x-request-id"] == "mine-1"
    )
    made = server.http.get("/languages", headers={"x-request-id": "a b"}).headers["x-request-id"]
    server.http.get("/health")
    assert [line["request_id"] for line in server.events("request")[-2:]] == ["mine-1", made]
    assert made.isalnum()
