"""DeepL's API, mostly through its own client. That is always given our loopback address."""

import io
import re
from xml.etree import ElementTree

import deepl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from service.harness import Server, eventually, new_sentence
from tsugiki.service.protocols.deepl.schemas import TranslateRequest
from tsugiki.service.protocols.deepl.tags import Tagged
from tsugiki.text.document import read_document

APPLE, RINGO = "She ate an apple.", "彼女はりんごを食べました。"
DOGS = "I like dogs."


@pytest.fixture(scope="module")
def keyed(tiny_models, new_notes, postgres):
    keys = {"api_keys": "ann,bob,viewer", "read_only_keys": "viewer", "document_megabytes": 1}
    with Server(
        new_notes(), models=tiny_models, workers=1, database_url=postgres.new_url(), **keys
    ) as server:
        server.http.headers["authorization"] = "DeepL-Auth-Key ann"
        yield server.wait_for_workers(1)


@pytest.fixture
def client_of(keyed, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return lambda key: deepl.DeepLClient(key, server_url=keyed.url)


@pytest.fixture
def client(client_of):
    return client_of("ann")


@pytest.fixture
def say(client):
    return lambda text, **options: (
        client.translate_text(text, **{"source_lang": "EN", "target_lang": "JA"} | options).text
    )


def test_texts_are_translated_as_by_the_other_protocol(keyed, client):
    used = client.get_usage().character.count
    first, second = client.translate_text([APPLE, DOGS], target_lang="ja", model_type="latency_optimized")
    assert (first.text, first.detected_source_lang, first.billed_characters) == (RINGO, "EN", len(APPLE))
    assert client.get_usage().character.count == used + len(APPLE + DOGS)
    assert second.text == keyed.translate(DOGS, api_key="ann", quality="fast")["translatedText"]
    assert second.model_type_used == "latency_optimized"
    assert client.translate_text(RINGO, target_lang="EN-GB", formality="prefer_more").text == APPLE
    assert client.translate_text(APPLE, target_lang="JA", formality="less").text == "彼女はりんごを食べた。"
    form = keyed.http.post("/v2/translate", data={"text": [APPLE, ""], "target_lang": "JA"})
    assert [each["text"] for each in form.json()["translations"]] == [RINGO, ""]


def test_languages(keyed, client):
    assert [each.code for each in client.get_source_languages()] == ["EN", "JA", "ZH"]
    targets = {each.code: each.supports_formality for each in client.get_target_languages()}
    assert targets == {"EN-GB": False, "EN-US": False, "JA": True}
    assert ("zh", "ja") in [(each.source_lang, each.target_lang) for each in client.get_glossary_languages()]
    listed = {each["lang"]: each for each in keyed.http.get("/v3/languages?resource=translate_text").json()}
    assert "formality" in listed["ja"]["features"] and not listed["zh"]["usable_as_target"]
    assert keyed.http.get("/v3/languages?resource=write").json() == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target_lang": "DE"}, "target_lang.*not supported"),
        ({"source_lang": "FR"}, "source_lang.*not supported"),
        ({"source_lang": "JA", "target_lang": "EN-US", "formality": "more"}, "Target language.*formality"),
        ({"split_sentences": "maybe"}, "split_sentences"),
        ({"custom_instructions": ["Rhyme."]}, "custom_instructions"),
        ({"glossary": "terms"}, "not a glossary's id"),
        ({"glossary": "00000000-0000-0000-0000-000000000000"}, "Bad request.*no stored glossary"),
    ],
)
def test_what_cannot_be_honoured_is_refused(say, options, message):
    with pytest.raises(deepl.DeepLException, match=message):
        say(APPLE, **options)


def test_a_wrong_or_missing_key_is_forbidden(keyed, client_of):
    with pytest.raises(deepl.AuthorizationException):
        client_of("eve").get_usage()
    with pytest.raises(deepl.AuthorizationException, match="read-only"):
        client_of("viewer").create_glossary("a", "EN", "JA", {"a": "b"})
    reply = keyed.http.get("/v2/usage", headers={"authorization": ""})
    assert reply.status_code == 403 and "DeepL-Auth-Key" in reply.json()["message"]
    assert keyed.http.get("/v2/usage?auth_key=ann", headers={"authorization": ""}).status_code == 200


def test_only_weblates_probe_may_ask_for_german(keyed):
    def both(text, source, target, key="ann"):
        theirs = {"text": [text], "source_lang": source.upper(), "target_lang": target.upper()}
        headers = {"authorization": f"DeepL-Auth-Key {key}"}
        return keyed.http.post("/v2/translate", json=theirs, headers=headers), keyed.post(
            [text], source, target, api_key=key
        )

    one, other = both("test", "en", "de")
    assert one.json()["translations"][0]["text"] == "" and other.json()["translatedText"] == [""]
    for asked in ("Test", "en", "de"), ("test", "ja", "de"), ("test", "en", "fr"):
        assert [reply.status_code for reply in both(*asked)] == [400, 400]
    assert [reply.status_code for reply in both("test", "en", "de", "eve")] == [403, 403]


def test_xml_is_not_read_as_html(say):
    text = (
        f"<doc><meta><code>{APPLE}</code><source>{APPLE}</source></meta><Raw a='>'>{APPLE}<Raw/></Raw></doc>"
    )
    assert say(text, tag_handling="xml", ignore_tags="Raw") == text.replace(APPLE, RINGO, 2)
    assert say(text, tag_handling="xml", ignore_tags="raw") == text.replace(APPLE, RINGO)
    assert "<fruit>りんご</fruit>" in say("She ate an <fruit>apple</fruit>.", tag_handling="xml")
    assert say("She ate &fruit; &amp; <m/>.", tag_handling="xml").count("&fruit;") == 1
    with pytest.raises(deepl.DeepLException, match="<x> is among 'ignore_tags', but is never closed"):
        say("She <x>ate.", tag_handling="xml", ignore_tags=["x"])


def test_weblates_placeholders_and_line_ends_come_back_as_they_were_sent(say):
    one, other = '<x id="8"></x>', '<x id="20"></x>'
    text = f"She ate {one}.\n\n{other}\n{APPLE}"
    translated = say(text, tag_handling="xml", ignore_tags=["x"])
    assert re.fullmatch(f"彼女は{one} ?を食べ\\w+。\n\n{other}\n{RINGO}", translated)
    translated = say(f"She ate an {one}apple{other}.{one}", tag_handling="xml", ignore_tags=["x"])
    assert translated == RINGO.replace("りんご", f"{one}りんご{other}") + one


def test_html_keeps_its_own_rules_and_the_ignored_tags(say):
    text = f'<h1>{APPLE}</h1><p translate="no">{APPLE}</p><ASIDE>{APPLE}</ASIDE>'
    assert say(text, tag_handling="html", ignore_tags=["aside"]) == text.replace(APPLE, RINGO, 1)
    assert say("<p>She ate\nan apple.</p>", tag_handling="html") == f"<p>{RINGO}</p>"


def test_lines_are_joined_only_when_that_is_asked_for(say):
    assert say("She ate\nan apple.").count("\n") == 1
    for mode in ("0", "nonewlines"):
        assert say(f"She ate\nan apple.\n\n{APPLE}", split_sentences=mode) == f"{RINGO}\n\n{RINGO}"


def _sentences(text, **options):
    asked = TranslateRequest(text=[text], target_lang="JA", tag_handling="xml", **options)
    return read_document(Tagged(text, asked).html, "en", "ja", "html").sentences


def test_tags_split_sentences_as_they_are_told_to():
    parts = "<a>She ate</a> <a>an apple.</a>"
    assert (
        _sentences(parts)
        == _sentences(parts, outline_detection=False, splitting_tags="a")
        == ["She ate", "an apple."]
    )
    assert (
        _sentences(parts, non_splitting_tags="a,b") == _sentences(parts, outline_detection=False) == [APPLE]
    )


_ELEMENTS = st.recursive(
    st.sampled_from(
        [APPLE, "dogs", " ", "\n", "&lt;", "z-id=0 ", "<br/>", "<x/>", "<!-- a -->", "<![CDATA[<]]>"]
    ),
    lambda inner: st.builds(
        lambda name, parts: f"<{name} k='{len(parts)}'>{''.join(parts)}</{name}>",
        st.sampled_from(["p", "x", "b", "script", "title", "n:s"]),
        st.lists(inner, max_size=4),
    ),
    max_leaves=12,
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(_ELEMENTS, st.sampled_from(["ignore_tags", "splitting_tags", "non_splitting_tags"]))
def test_well_formed_xml_keeps_all_its_elements(keyed, text, role):
    def names(xml):
        return sorted(each.tag for each in ElementTree.fromstring(f"<r xmlns:n='n'>{xml}</r>").iter())

    fields = {"text": [text], "source_lang": "EN", "target_lang": "JA", "tag_handling": "xml", role: ["x"]}
    assert names(keyed.http.post("/v2/translate", json=fields).json()["translations"][0]["text"]) == names(
        text
    )


def test_a_glossary_is_a_stored_one(keyed, client, client_of, say):
    made = client.create_glossary("fruit", "EN", "JA", {"apple": "林檎"})
    twin = client.create_glossary_from_csv("fruit", "EN", "JA", '"apple","ふじ,赤",en,ja\nShe,Sie,en,de\n')
    assert (made.entry_count, twin.name, made.ready) == (1, "fruit", True)
    assert "林檎" in say(APPLE, glossary=made) and "ふじ,赤" in say(APPLE, glossary_ids=[twin, made])
    assert "林檎" in keyed.translate(APPLE, api_key="ann", glossary="fruit")["translatedText"]
    assert client.get_glossary_entries(twin) == {"apple": "ふじ,赤"}
    assert client_of("bob").list_glossaries() == []
    for attempt in (client_of("bob").get_glossary, client_of("bob").delete_glossary):
        with pytest.raises(deepl.GlossaryNotFoundException):
            attempt(made.glossary_id)
    with pytest.raises(deepl.DeepLException, match="No dictionary found for language pair ja-en"):
        say(RINGO, source_lang="JA", target_lang="EN-US", glossary=made.glossary_id)
    client.create_glossary("default", "EN", "JA", {"apple": "林檎"})
    assert say(APPLE) == RINGO  # a title does not make it the default
    for glossary in client.list_glossaries():
        client.delete_glossary(glossary)
    assert client.list_glossaries() == []


def test_a_glossary_of_several_pairs_is_changed_in_place(keyed, client, say):
    entries = deepl.api_data.MultilingualGlossaryDictionaryEntries
    made = client.create_multilingual_glossary("weblate:1:EN:JA:a", [entries("en", "ja", {"apple": "林檎"})])
    client.update_multilingual_glossary_dictionary(made, entries("en", "ja", {"dog": "狗"}))
    # The Node client sends a form.
    form = {"source_lang": "ja", "target_lang": "en", "entries": "犬\thound", "entries_format": "tsv"}
    keyed.http.patch(
        f"/v3/glossaries/{made.glossary_id}", data={f"dictionaries[0].{k}": v for k, v in form.items()}
    )
    renamed = client.update_multilingual_glossary_name(made, "weblate:1:EN:JA:b")
    assert [each.entry_count for each in renamed.dictionaries] == [2, 1] and renamed.name.endswith(":b")
    client.replace_multilingual_glossary_dictionary(made, entries("en", "ja", {"apple": "ふじ"}))
    assert client.get_multilingual_glossary_entries(made, "en", "ja").dictionaries[0].entries == "apple\tふじ"
    assert "ふじ" in say(APPLE, glossary=made)
    broken = keyed.http.put(
        f"/v3/glossaries/{made.glossary_id}/dictionaries", json=form | {"entries": "a\tb\nc"}
    )
    assert broken.status_code == 400 and "Line 2" in broken.json()["message"]
    client.delete_multilingual_glossary_dictionary(made, source_lang="en", target_lang="ja")
    assert client.get_glossary_entries(made.glossary_id) == {"犬": "hound"}
    client.delete_multilingual_glossary(made)


def test_a_stored_memory_can_be_named(keyed, client, say):
    unit = {"q": (text := new_sentence()), "s": "直した。", "source": "en", "target": "ja", "api_key": "ann"}
    keyed.http.post("/memories/manuals/units", json=unit)
    (memory,) = client.list_translation_memories()
    assert say(text, translation_memory=memory) == "直した。" != say(text)


def test_documents(keyed, client, client_of):
    def translated(text, **options):
        handle = client.translate_document_upload(
            text, **{"target_lang": "JA", "filename": "a.txt"} | options
        )
        return handle, eventually(
            lambda: ((s := client.translate_document_get_status(handle)).done or not s.ok) and s
        )

    handle, status = translated(APPLE, formality="less")
    assert re.fullmatch("[0-9A-F]{32} [0-9A-F]{64}", f"{handle.document_id} {handle.document_key}")
    client.translate_document_download(handle, output := io.BytesIO())
    assert (output.getvalue().decode(), status.billed_characters) == ("彼女はりんごを食べた。", len(APPLE))
    for asker, asked in (
        (client_of("bob"), handle),
        (client, deepl.DocumentHandle(handle.document_id, "0" * 64)),
    ):
        with pytest.raises(deepl.DeepLException, match="Not found"):
            asker.translate_document_get_status(asked)
    assert "Source and target language" in translated(RINGO)[1].error_message
    for options, message in (
        ({"filename": "a.pdf"}, "file extension"),
        ({"output_format": "pdf"}, "output_format"),
    ):
        with pytest.raises(deepl.DeepLException, match=message):
            translated(APPLE, **options)
    with pytest.raises(deepl.QuotaExceededException):
        translated(APPLE * 100_000)
