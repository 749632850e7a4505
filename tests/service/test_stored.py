"""Stored memories and glossaries through HTTP, the command line and Python."""

import time

import pytest

from service.harness import Server, new_sentence, refusal, tsugiki
from tsugiki import Translator
from tsugiki.errors import InputError
from tsugiki.service.settings import read_settings

KEYS = {
    "api_keys": "ann,amy,viewer,bob,cat",
    "key_owners": "team:ann,team:amy,team:viewer",
    "read_only_keys": "viewer",
}


@pytest.fixture(scope="module")
def shared_url(postgres):
    return postgres.new_url()


@pytest.fixture(scope="module")
def keyed(tiny_models, new_notes, shared_url):
    """A server with keys, on PostgreSQL."""
    with Server(new_notes(), models=tiny_models, workers=1, database_url=shared_url, **KEYS) as server:
        yield server.wait_for_workers(1)


@pytest.fixture(scope="module")
def translator(tiny_models, shared_url):
    """It shares nothing with the server but the database, as another front end would."""
    return Translator(models=tiny_models, database_url=shared_url, owner="team")


def suggest(server, q, s, key="ann", headers=None, **fields):
    fields = {"q": q, "s": s, "source": "en", "target": "ja", "api_key": key} | fields
    return server.http.post("/suggest", data=fields, headers=headers)


def call(server, method, path, key="ann", **options):
    return server.http.request(method, path, headers={"authorization": f"Bearer {key}"}, **options)


def said(server, q, key="ann", **fields):
    return server.translate(q, api_key=key, **fields)["translatedText"]


def test_no_cache_hides_a_correction_or_its_deletion(keyed, translator):
    text = new_sentence()
    suggest(keyed, "Something else.", "別のもの。")
    (machine,) = {said(keyed, text) for _ in range(3)} | {translator.translate(text, "en", "ja")}
    assert suggest(keyed, text, "直した。").json() == {"success": True}
    assert said(keyed, text) == said(keyed, text, "amy") == said(keyed, text, "viewer") == "直した。"
    assert said(keyed, text, memory="none") == said(keyed, text, exact_matches=False) == machine
    time.sleep(0.6)
    assert translator.translate(text, "en", "ja") == "直した。"
    (unit,) = call(keyed, "GET", "/memories/default/units", params={"q": text}).json()
    assert call(keyed, "DELETE", f"/memories/default/units/{unit['id']}").status_code == 200
    assert {said(keyed, text) for _ in range(3)} == {machine}
    translator.suggest(text, "また直した。", "en", "ja")
    time.sleep(0.6)
    assert said(keyed, text) == "また直した。"


def test_a_large_file_gets_the_memory_too(keyed):
    suggest(keyed, "Page 3 is blank.", "3ページは白紙。", memory="files", source="auto")
    page = f"<!--{' ' * 260_000}--><p>Page 12 is blank.</p>".encode()
    assert (
        "<p>12ページは白紙。</p>" in keyed.translate_file("a.html", page, api_key="ann", memory="files").text
    )


def test_a_correction_holds_through_a_pivot(keyed):
    suggest(keyed, "我喜欢苹果。", "Apples are my thing.", source="zh-Hans", target="en", memory="pivot")
    found = said(keyed, "我喜欢苹果。\n我喜欢苹果。我喜欢狗。", source="zh", target="en", memory="pivot")
    assert found.startswith("Apples are my thing.\nApples are my thing. ")


def test_owners_see_nothing_of_each_other(keyed):
    text, other = new_sentence(), new_sentence()
    suggest(keyed, text, "内緒。", "cat")
    suggest(keyed, text, "内緒。", "cat", memory="private")
    assert "内緒" not in keyed.post(text, api_key="bob", explain=True).text
    assert [keyed.translate(other, api_key="cat")["cached"] for _ in range(3)] == [False, True, True]
    assert not keyed.translate(other, api_key="bob")["cached"]
    assert call(keyed, "GET", "/memories", "bob").json() == []
    for method, end in (("GET", ""), ("GET", "/units"), ("GET", "/export"), ("DELETE", "/units/1")):
        assert call(keyed, method, f"/memories/private{end}", "bob").status_code == 404
    assert keyed.post(text, api_key="bob", memory="private").status_code == 400
    # Databases hold this name, so no release may give the key another.
    assert call(keyed, "GET", "/account", "cat").json() == {
        "owner": "key-7bed3070ca3c40f064c6297d59dc85f6",
        "readOnly": False,
    }


def test_a_read_only_key_is_refused_by_every_route_that_writes(keyed):
    paths = keyed.http.get("/openapi.json").json()["paths"]
    writes = [
        (method, path.format(name="default", id=1))
        for path, methods in paths.items()
        for method in methods.keys() - {"get"}
        if path.startswith(("/suggest", "/memories", "/glossaries"))
    ]
    assert len(writes) == 13
    assert {call(keyed, *write, "viewer").json()["error"] for write in writes} == {
        "This API key is read-only."
    }


def test_a_glossary_is_imported_edited_used_and_exported(keyed):
    upload = {"files": {"file": ("terms.csv", "apple,ふじ\n".encode())}}
    refused = call(keyed, "POST", "/glossaries/fruit/import", **upload).json()["error"]
    assert refused.endswith("from terms.csv.")
    reply = call(keyed, "POST", "/glossaries/fruit/import?source=en&target=ja", **upload)
    assert reply.json() == {"added": 1, "unchanged": 0, "skipped": {}}
    text = "I like apples."
    assert all("ふじ" in said(keyed, text, glossary="fruit") for _ in range(3))
    edit = {"text": "apple", "translation": "紅玉", "source": "en", "target": "ja"}
    assert call(keyed, "PUT", "/glossaries/fruit/units/1", json=edit).json()[0].items() >= edit.items()
    assert "紅玉" in said(keyed, text, glossary="fruit") and "紅玉" not in said(keyed, text)
    content = call(keyed, "GET", "/glossaries/fruit/export").content
    call(keyed, "POST", "/glossaries/default/import", files={"file": ("fruit.tbx", content)})
    assert "紅玉" in said(keyed, text) and "紅玉" not in said(keyed, text, glossary="none")
    assert [each["units"] for each in call(keyed, "GET", "/glossaries").json()] == [1, 1]
    call(keyed, "DELETE", "/glossaries/default")
    assert "紅玉" not in said(keyed, text)


def test_without_its_database_a_server_says_so_and_recovers(keyed, postgres):
    suggest(keyed, "Kept.", "残る。")
    postgres.crash()
    try:
        assert keyed.post("Kept.", api_key="ann").status_code == suggest(keyed, "a", "あ").status_code == 503
    finally:
        postgres.start()
    assert said(keyed, "Kept.") == "残る。" and suggest(keyed, "a", "あ").status_code == 200
    assert "secret" not in keyed.log and "Kept" not in keyed.log


def test_without_keys_other_sites_cannot_write_and_a_write_survives_a_kill(tiny_models, new_notes, tmp_path):
    url = f"sqlite:///{tmp_path}/tsugiki.db"
    settings = {"no_auth": True, "cors_origins": "*,http://ours.test", "public_url": "https://tm.test/mt"}
    with Server(new_notes(), models=tiny_models, workers=1, database_url=url, **settings) as server:
        for headers in (
            {"origin": "http://other.test"},
            {"origin": "http://localhost:1", "sec-fetch-site": "same-site"},
            {"origin": "null"},
            {"origin": "https://tm.tes"},
            {"sec-fetch-site": "cross-site"},
            {"origin": "http://rebound.test", "host": "rebound.test"},
        ):
            assert suggest(server, "Refused", "否", headers=headers).status_code == 403
        assert not list(tmp_path.iterdir())
        for origin in (server.url, "http://ours.test", "https://tm.test"):
            assert suggest(server, "Stored", "可", headers={"origin": origin}).status_code == 200
        assert suggest(server, "Last", "最後").status_code == 200
        for host, status in {
            "rebound.test:80": 403,
            "tm.test": 200,
            "api:8000": 200,
            "[::1]:80": 200,
        }.items():
            assert server.http.get("/memories", headers={"host": host}).status_code == status
    found = Translator(models=tiny_models, database_url=url).translate(["Stored", "Last"], "en", "ja")
    assert found == ["可", "最後"]


def test_the_commands(tiny_models, tmp_path):
    def run(*arguments, **options):
        done = tsugiki(*arguments, settings={"database_url": f"sqlite:///{tmp_path}/a.db"}, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    (corpus := tmp_path / "ui.tsv").write_text("Step 1\t手順1\nQuit\t終了\n")
    assert "2 added" in run("memory", "import", "ui", corpus, "-s", "en", "-t", "ja")
    assert run("memory", "add", "ui", "Quit", "やめる", "-s", "en", "-t", "ja") == "3\ten-ja\tQuit\tやめる\n"
    run("memory", "delete", "ui", 2)
    assert run("memory", "search", "ui", "quit") == "3\ten-ja\tQuit\tやめる\n"
    run("memory", "export", "ui", "-o", exported := tmp_path / "ui.csv")
    assert run("memory", "list") == "ui\t2 en-ja\n"
    for memory in ("ui", exported):
        options = "--model", tiny_models / "en-ja", "--memory", memory
        assert run("translate", *options, stdin="Step 9\nQuit\n") == "手順9\nやめる\n"
    assert "--all" in refusal("glossary", "delete", "ui")


def test_a_memory_of_two_files(translator, tmp_path):
    (tmp_path / "a.en").write_text("Quit\n")
    (tmp_path / "a.ja").write_text("終わる\n")
    assert translator.translate("Quit", "en", "ja", memory=sorted(tmp_path.iterdir())) == "終わる"
    with pytest.raises(InputError, match=r"missing\.tmx"):
        translator.translate("Quit", "en", "ja", memory="missing.tmx")


@pytest.mark.parametrize(
    "wrong", [{"key_owners": "secret"}, {"key_owners": "a:key,b:key"}, {"read_only_keys": "secret"}]
)
def test_a_mistyped_key_stops_the_server(wrong):
    with pytest.raises(InputError, match="TSUGIKI_API_KEYS") as refused:
        read_settings(api_keys="key", **wrong)
    assert "secret" not in str(refused.value)


def test_every_file_of_a_folder_gets_the_memory_that_was_asked_for(translator, tmp_path):
    translator.suggest("Filed.", "既定。", "en", "ja")
    translator.suggest("Filed.", "指名。", "en", "ja", memory="named")
    (folder := tmp_path / "in").mkdir()
    (folder / "a.md").write_text("Filed.")
    found = {}
    for memory in (None, "named", "none"):
        translator.translate_folder(folder, out := tmp_path / f"out{len(found)}", "en", "ja", memory=memory)
        found[memory] = next(out.iterdir()).read_text("utf-8")
    assert found[None] == "既定。" and found["named"] == "指名。" and len(set(found.values())) == 3
