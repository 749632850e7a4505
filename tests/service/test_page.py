"""The web page in a real Chromium, against a real server."""

import re
import shutil
import zipfile

import pytest
from playwright.sync_api import expect, sync_playwright

from service.harness import Server, eventually, new_sentence
from tsugiki.memory.building import build_memory
from tsugiki.model.manifest import file_checksum, part_path, read_manifest, write_manifest
from tsugiki.model.parts import MEMORY, write_part

expect.set_options(timeout=30_000)

PBMT, T2S, BEST = (f"[data-backend={backend}] output" for backend in ("pbmt", "t2s", "auto"))
UNIT = ["Copied 3 files.", "3 件コピーしました。"]
ROW = "[role=group][aria-label={}] .word"
SOURCE, PREORDERED, OUTPUT = map(ROW.format, ("Source", "Preordered", "Output"))


@pytest.fixture(scope="module")
def browser(require):
    require(path := shutil.which("chromium"), "chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def tab(browser):
    """Tests share it, since a new one takes longer than most of them."""
    return browser.new_page(has_touch=True)


@pytest.fixture
def visit(tab):
    """Load a page. No test may make it throw, break its policy or ask another host."""
    faults, hosts = [], []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: "Content Security Policy" in line.text and faults.append(line.text),
        "request": lambda sent: sent.url.startswith(tuple(hosts)) or faults.append(sent.url),
    }

    def load(server, path="/", width=1280, color_scheme="light"):
        hosts.append(server.url)
        tab.set_viewport_size({"width": width, "height": 720})
        tab.emulate_media(color_scheme=color_scheme)
        tab.goto(server.url + path)
        if path == "/":
            expect(tab.locator("#explanation")).not_to_be_empty()
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield load
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


@pytest.fixture
def page(visit, server):
    return visit(server)


def enter(page, text, source="en"):
    page.select_option("#source", source)
    page.fill("#text", text)
    settle(page)


def settle(page):
    expect(page.locator("[aria-busy=true]:visible")).to_have_count(0)


def watch_requests(page):
    sent = []
    page.on("request", lambda each: each.url.endswith("/translate") and sent.append(each.post_data_json))
    return sent


def texts(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(word => word.children[1].textContent)")


def test_both_backends_follow_the_text_and_the_languages_swap(page, server):
    text = "He is a teacher."
    enter(page, text, "auto")
    for backend in ("pbmt", "t2s"):
        reply = server.translate(text, backend=backend, alternatives=3)
        card = page.locator(f"[data-backend={backend}]")
        expect(card.locator("output[lang=ja]")).to_have_text(reply["translatedText"])
        expect(card.locator("li")).to_have_text(reply["alternatives"])
    expect(page.locator("#source :checked")).to_have_text("English (auto)")

    page.get_by_label("Swap languages").press("Enter")
    japanese = server.translate(text)["translatedText"]
    expect(page.locator("#text[lang=ja]")).to_have_value(japanese)
    english = server.translate(japanese, "ja", "en", backend="t2s")["translatedText"]
    expect(page.locator(f"{T2S}[lang=en]")).to_have_text(english)

    page.fill("#text", "")
    expect(page.locator(T2S)).to_be_empty()
    expect(page.locator(".word")).to_have_count(0)


def test_a_model_can_be_picked_only_where_several_serve_the_pair(page):
    enter(page, "They read a book.")
    page.get_by_label("Model").select_option("mine")
    expect(page.locator("[data-backend=t2s] .note")).to_contain_text("mine")
    enter(page, "彼は先生です。", "ja")
    expect(page.get_by_label("Model")).to_be_hidden()
    expect(page.locator("[data-backend=t2s] .note")).to_contain_text("ja-en")


def test_nothing_is_sent_between_keystrokes_or_during_a_composition(page):
    page.select_option("#source", "ja")
    settle(page)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    sent, keyboard = watch_requests(page), page.context.new_cdp_session(page)
    page.locator("#text").press_sequentially("彼は")
    keyboard.send("Input.imeSetComposition", {"text": "せんせい", "selectionStart": 4, "selectionEnd": 4})
    page.clock.run_for(5000)
    keyboard.send("Input.insertText", {"text": "先生です。"})
    page.clock.resume()
    settle(page)
    assert [each["q"] for each in sent] == ["彼は先生です。"] * 2


def test_a_late_reply_does_not_replace_a_newer_one(page, server):
    page.select_option("#source", "en")
    newer = "Where is the book?"
    enter(page, newer)  # now it is cached, and needs no worker
    expected, held = page.locator(T2S).inner_text(), new_sentence("held")
    with server.notes.holding():
        page.fill("#text", held)
        eventually(lambda: server.notes.jobs(held))
        enter(page, newer)
    server.translate(held, backend="t2s", alternatives=3)
    server.translate(held, backend="pbmt", alternatives=3, explain=True)
    assert page.locator(T2S).inner_text() == expected != ""
    assert texts(page, SOURCE)[0] == "Where" and page.locator("#problem").is_hidden()


@pytest.mark.parametrize("backend", ["pbmt", "t2s"])
def test_each_word_lights_its_counterpart_and_its_rule(page, server, backend):
    text = "They read a book."
    (sentence,) = server.translate(text, backend=backend, explain=True)["sentences"]
    page.check(f"[name=explained][value={backend}]")
    enter(page, text)
    words = [token["word"] for token in sentence["tokens"]]
    assert texts(page, SOURCE) == words and texts(page, OUTPUT) == sentence["target_tokens"]
    assert texts(page, PREORDERED) == (sentence["preordered"] or [])
    labels = re.findall(r"\((\S+)", sentence["tree"])
    assert sorted(page.locator(".tree text").all_text_contents()) == sorted(labels)
    products = page.locator(".features td:nth-child(4)").all_text_contents()
    assert sum(float(each.replace("−", "-")) for each in products) == pytest.approx(
        sentence["score"], abs=0.1
    )

    page.locator(OUTPUT).first.focus()
    for at in range(len(sentence["target_tokens"])):
        aligned = [words[source] for source, target in sorted(sentence["alignment"]) if target == at]
        (rule,) = (rule for rule in sentence["rules"] if at in rule["target_tokens"])
        assert texts(page, f"{SOURCE}.lit") == aligned
        assert page.locator(".rules .lit td").all_text_contents() == [
            rule["source"],
            rule["target"],
            rule["kind"],
        ]
        page.keyboard.press("ArrowRight")

    page.locator(SOURCE, has_text="book").hover()
    assert "本" in texts(page, f"{OUTPUT}.lit")
    assert texts(page, f"{PREORDERED}.lit") == (["book"] if backend == "pbmt" else [])
    page.keyboard.press("Tab")
    expect(page.locator(".rules tbody tr").first).to_be_focused()


def test_repeated_and_inserted_words_are_traced_through_the_preordering(page, server):
    text = "The teacher read the book, and the student read the book."
    page.select_option("#source", "en")
    page.select_option("#preorder", "head-final")
    enter(page, text)
    (sentence,) = server.translate(text, backend="pbmt", preorder="head-final", explain=True)["sentences"]
    traced = page.evaluate("async s => (await import('./static/words.js')).preorderedWords(s)", sentence)
    particles = [word["text"] for word in traced if word["token"] is None]
    assert particles and all(text.startswith("_va") for text in particles)
    assert texts(page, ".inserted") == particles
    tokens = {word["token"]: word["text"] for word in traced if word["token"] is not None}
    assert len(tokens) + len(particles) == len(traced)
    assert all(sentence["tokens"][at]["word"] == text for at, text in tokens.items())


def test_empty_categories_are_drawn_for_the_chosen_sentence(page, server):
    enter(page, "彼は先生です。本を読みました。", "ja")
    page.get_by_label("Sentence to explain").select_option(index=1)
    (found,) = server.translate("本を読みました。", "ja", "en", explain=True)["sentences"][0][
        "empty_categories"
    ]
    drawn = page.locator(f"{SOURCE}.empty").text_content()
    assert drawn.startswith("*pro*dropped subject")
    assert int(re.search(r"(\d+)%", drawn)[1]) == pytest.approx(100 * found["confidence"], abs=0.51)


@pytest.mark.parametrize(("person", "note"), [("1sg", "1sg · 87%"), (None, "87%")])
def test_an_empty_categorys_person_is_drawn_if_it_has_one(page, server, person, note):
    (sentence,) = server.translate("本を読みました。", "ja", "en", explain=True)["sentences"]
    sentence["empty_categories"][0] |= {"person": person, "confidence": 0.87}
    page.evaluate("async s => (await import('./static/explanation.js')).showSentences([s])", sentence)
    expect(page.locator(f"{SOURCE}.empty .tag")).to_have_text(["dropped subject", note])


def test_a_backend_that_the_page_has_never_heard_of_gets_a_card_and_an_explanation(visit, server, tab):
    text = "They read a book."
    models, reply = server.http.get("/models").json(), server.translate(text, backend="t2s", explain=True)
    for model in models:
        model["systems"] = [{"backend": "novel", "preorder": None, "scores": {}}]
    for key in ("rules", "features", "weights", "preordered", "preordered_links"):
        del reply["sentences"][0][key]
    tab.route("**/models", lambda route: route.fulfill(json=models))
    tab.route("**/translate", lambda route: route.fulfill(json=reply))
    page, sent = visit(server), watch_requests(tab)
    enter(page, text)
    page.unroute_all()
    expect(page.locator(".result h2")).to_have_text(["novel"])
    expect(page.locator(".result output")).to_have_text(reply["translatedText"])
    assert {each["backend"] for each in sent} == {"novel"} and page.locator("#why table").count() == 0
    page.locator(SOURCE, has_text="book").hover()
    assert "本" in texts(page, f"{OUTPUT}.lit")
    expect(page.locator(".caption")).not_to_contain_text("rule")


def test_text_stays_text(page):
    markup = '<img src="x" id="made"><b id="bold">'
    enter(page, f"He likes {markup} dogs. It is <i>big</i>.")
    expect(page.locator(T2S)).to_contain_text(markup)
    expect(page.locator("#made, #bold, main i")).to_have_count(0)
    assert not re.search("[\ue000-\ue002]", page.locator("#why").text_content())


def test_a_dark_phone_needs_no_sideways_scrolling(visit, server):
    page = visit(server, width=340, color_scheme="dark")
    enter(
        page, f"They read a book and he drank milk at https://example.com/{'a' * 90} today. He is a teacher."
    )
    page.locator(SOURCE, has_text="milk").tap()
    expect(page.locator(".rules .lit")).to_contain_text("milk")
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 60


def test_a_glossary_is_obeyed_and_a_bad_line_is_named(page):
    enter(page, "They read a book.")
    page.locator("summary", has_text="Glossary").press("Enter")
    page.fill("#glossary", "milk\tミルク\n\nbook = <b>書物</b>")
    for output in (PBMT, T2S):
        expect(page.locator(output)).to_contain_text("<b>書物</b>")
    page.fill("#glossary", "book = 書物\nmilk")
    expect(page.get_by_role("alert")).to_contain_text("Line 2 of the glossary")


def test_best_quality_adds_a_card_that_can_be_explained(page, server):
    text, sent = "Did he drink milk?", watch_requests(page)
    reply = server.translate(text, quality="best", explain=True)
    page.get_by_role("switch").check()
    page.get_by_role("radio", name="Best quality").check()
    enter(page, text)
    expect(page.locator(BEST)).to_have_text(reply["translatedText"])
    assert texts(page, OUTPUT) == reply["sentences"][0]["target_tokens"]
    assert {each["quality"] for each in sent} == {"best"}


def upload(page, name, text):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def test_an_earlier_translation_is_completed(page):
    page.locator("summary", has_text="Translate a file").click()
    earlier = {"name": "ja.json", "mimeType": "text/plain", "buffer": '{"a": "ねこ"}'.encode()}
    page.set_input_files("#update", earlier)
    upload(page, "en.json", '{"a": "Cat", "b": "They read a book."}')
    with page.expect_download() as download:
        page.get_by_role("link", name="Download en.json in Japanese").click()
    assert download.value.path().read_text("utf-8").startswith('{"a": "ねこ","b": "彼らは')


def test_a_file_is_translated_with_the_glossary(page):
    for summary in ("Glossary", "Translate a file"):
        page.locator("summary", has_text=summary).click()
    page.fill("#glossary", "book = 書物")
    upload(page, "<i>notes.md", "# They read a book.\n")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download <i>notes.md in Japanese").click()
    assert download.value.suggested_filename.endswith("notes.ja.md")
    assert re.fullmatch("# 彼らは書物を.+\n", download.value.path().read_text("utf-8"))
    upload(page, "notes.exe", "They read a book.")
    expect(page.locator("#file-status.problem")).to_contain_text(".md")


@pytest.fixture(scope="module")
def strict(tiny_models, new_notes, tmp_path_factory):
    """A server with a key, low limits, and a model that has a memory."""
    folder = shutil.copytree(tiny_models / "en-ja", tmp_path_factory.mktemp("page") / "en-ja")
    write_part(part_path(folder, MEMORY), build_memory([UNIT], "en", "ja"), zipfile.ZIP_DEFLATED)
    manifest = read_manifest(folder)
    manifest.checksums[MEMORY] = file_checksum(part_path(folder, MEMORY))
    write_manifest(manifest, folder)
    limits = {"max_characters": 40, "max_alternatives": 1, "max_file_megabytes": 0.01}
    with Server(new_notes(), models=folder, workers=1, api_keys="secret", **limits) as server:
        yield server


def test_a_key_is_asked_for_and_an_exact_match_is_explained(visit, strict):
    page = visit(strict)
    key, problem = page.get_by_label("API key"), page.get_by_role("alert")
    expect(key).to_be_focused()
    page.fill("#text", "Copied 12 files.")
    expect(problem).to_contain_text("Enter an API key")
    key.fill("wrong")
    expect(problem).to_have_text("The API key is not valid.")
    key.fill("secret")
    expect(page.locator(T2S)).to_have_text("12 件コピーしました。")
    expect(page.locator(".match [lang]")).to_have_text(UNIT)
    expect(problem).to_be_hidden()


def test_limits_and_a_lost_connection_are_named(visit, strict):
    page = visit(strict)
    page.fill("#key", "secret")
    enter(page, UNIT[0])
    page.fill("#text", "𠮷" * 41)
    expect(page.get_by_role("alert")).to_contain_text("has 41 characters, and this server takes 40")
    expect(page.locator(T2S)).to_be_empty()
    upload(page, "big.txt", "a" * 20_000)
    expect(page.locator("#file-status")).to_contain_text("big.txt has 20,000 bytes")
    page.route("**/translate", lambda route: route.abort())
    page.fill("#text", UNIT[0])
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.unroute_all()


def test_the_api_page_works_offline_and_its_example_runs(visit, server):
    page = visit(server, "/docs")
    page.locator(".opblock-summary-path[data-path='/translate']").click()
    page.locator(".try-out__btn").click()
    page.locator("button.execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("translatedText")


def test_only_the_pages_files_are_served(server):
    for path in ("/", "/docs"):
        assert server.http.get(path).headers["content-security-policy"].startswith("default-src 'none'")
    for name in ("routes.py", "..%2Froutes.py", "index.html"):
        reply = server.http.get(f"/static/{name}")
        assert reply.status_code == 404 and "error" in reply.json()
