"""LibreTranslate's clients, unchanged. Each is given our loopback address in place of its public default."""

import asyncio

import pytest
from deep_translator import LibreTranslator
from libretranslate_aio import AsyncLibreTranslate
from libretranslatepy import LibreTranslateAPI

APPLE, RINGO = "She ate an apple.", "彼女はりんごを食べました。"


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_libretranslatepy(server):
    client = LibreTranslateAPI(server.url)
    assert client.translate(APPLE, "en", "ja") == RINGO
    assert client.detect(RINGO)[0]["language"] == "ja"
    assert {"en", "ja"} <= {language["code"] for language in client.languages()}


def test_deep_translator(server):
    client = LibreTranslator("ja", "en", api_key="any", custom_url=f"{server.url}/")
    assert client.translate_batch([RINGO, RINGO]) == [APPLE, APPLE]


def test_libretranslate_aio(server, tmp_path):
    (file := tmp_path / "a.txt").write_text(APPLE)

    async def use():
        async with AsyncLibreTranslate(base_url=server.url) as client:
            found = await client.translate(APPLE, source="auto", target="ja", alternatives=2)
            assert found.translated_text == RINGO and found.alternatives
            assert found.detected_language.language == "en"
            assert (await client.detect(RINGO))[0].language == "ja"
            assert ["ja"] in [language.targets for language in await client.languages()]
            assert not (await client.frontend_settings()).key_required
            assert await client.health()
            assert ".srt" in (await client.frontend_settings()).supported_files_format
            url = (await client.translate_file(file, "en", "ja")).translated_file_url
            assert server.http.get(url).text == RINGO

    asyncio.run(use())
