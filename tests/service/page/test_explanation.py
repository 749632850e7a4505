"""The panel "Why this translation"."""

import re

import pytest
from playwright.sync_api import expect

from service.page.driving import enter, settle, toggle, watch_requests

ROW = "[role=group][aria-label={}] .word"
SOURCE, PREORDERED, OUTPUT = map(ROW.format, ("Source", "Preordered", "Output"))


@pytest.fixture
def page(page):
    toggle(page, "Why this translation")
    return page


def texts(page, selector):
    return page.locator(selector).evaluate_all("all => all.map(word => word.children[1].textContent)")


@pytest.mark.parametrize("backend", ["pbmt", "t2s"])
def test_each_word_lights_its_counterpart_and_its_rule(page, site, backend):
    text = "They read a book."
    (sentence,) = site.translate(text, backend=backend, explain=True)["sentences"]
    enter(page, text)
    page.check(f"[name=explained][value={backend}]")
    settle(page)
    words = [token["word"] for token in sentence["tokens"]]
    assert texts(page, SOURCE) == words and texts(page, OUTPUT) == sentence["target_tokens"]
    assert texts(page, PREORDERED) == (sentence["preordered"] or [])
    labels = re.findall(r"\((\S+)", sentence["tree"])
    assert sorted(page.locator(".tree text").all_text_contents()) == sorted(labels)
    products = page.locator(".tables > .features td:nth-child(4)").all_text_contents()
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


def test_repeated_and_inserted_words_are_traced_through_the_preordering(page, site):
    text = "The teacher read the book, and the student read the book."
    enter(page, text)
    toggle(page, "Compare backends")
    page.select_option("#preorder", "head-final")
    page.get_by_role("radio", name="Phrase-based").check()
    settle(page)
    (sentence,) = site.translate(text, backend="pbmt", preorder="head-final", explain=True)["sentences"]
    traced = page.evaluate(
        "async s => (await import('./static/explanation/words.js')).preorderedWords(s)", sentence
    )
    particles = [word["text"] for word in traced if word["token"] is None]
    assert particles and all(text.startswith("_va") for text in particles)
    assert texts(page, ".inserted") == particles
    tokens = {word["token"]: word["text"] for word in traced if word["token"] is not None}
    assert len(tokens) + len(particles) == len(traced)
    assert all(sentence["tokens"][at]["word"] == text for at, text in tokens.items())


def test_empty_categories_are_drawn_for_the_chosen_sentence(page, site):
    enter(page, "彼は先生です。本を読みました。", "ja")
    page.get_by_label("Sentence to explain").select_option(index=1)
    settle(page)
    (found,) = site.translate("本を読みました。", "ja", "en", explain=True)["sentences"][0][
        "empty_categories"
    ]
    drawn = page.locator(f"{SOURCE}.empty").text_content()
    assert drawn.startswith("*pro*dropped subject")
    assert int(re.search(r"(\d+)%", drawn)[1]) == pytest.approx(100 * found["confidence"], abs=0.51)


@pytest.mark.parametrize(("person", "note"), [("1sg", "1sg · 87%"), (None, "87%")])
def test_an_empty_categorys_person_is_drawn_if_it_has_one(page, site, person, note):
    reply = site.translate(text := "本を読みました。", "ja", "en", explain=True, pieces=True)
    reply["sentences"][0]["empty_categories"][0] |= {"person": person, "confidence": 0.87}
    page.route("**/translate", lambda route: route.fulfill(json=reply))
    enter(page, text, "ja")
    expect(page.locator(f"{SOURCE}.empty .tag")).to_have_text(["dropped subject", note])


def test_a_backend_that_the_page_has_never_heard_of_gets_a_card_and_an_explanation(visit, site, tab):
    text = "They read a book."
    models, reply = (
        site.http.get("/models").json(),
        site.translate(text, backend="t2s", explain=True, pieces=True),
    )
    for model in models:
        model["systems"] = [{"backend": "novel", "preorder": None, "scores": {}}]
    for key in ("rules", "features", "weights", "preordered", "preordered_links", "rescoring"):
        del reply["sentences"][0][key]
    tab.route("**/models", lambda route: route.fulfill(json=models))
    tab.route("**/translate", lambda route: route.fulfill(json=reply))
    page, sent = visit(site.url), watch_requests(tab)
    for panel in ("Compare backends", "Why this translation"):
        toggle(page, panel)
    enter(page, text)
    page.get_by_role("radio", name="novel").check()
    settle(page)
    expect(page.locator(".result h3")).to_have_text(["novel"])
    expect(page.locator("#backends output")).to_have_text(reply["translatedText"])
    assert {each.get("backend", "auto") for each in sent} == {"auto", "novel"} and page.locator(
        "#why table"
    ).count() == 0
    page.locator(SOURCE, has_text="book").hover()
    assert "本" in texts(page, f"{OUTPUT}.lit")
    expect(page.locator(".caption")).not_to_contain_text("rule")


def test_the_first_translation_is_explained_with_its_ranking_and_a_match_with_its_unit(page, site):
    (sentence,) = site.translate(text := "Did he drink milk?", explain=True)["sentences"]
    enter(page, text)
    assert texts(page, OUTPUT) == sentence["target_tokens"]
    score = float(page.text_content(".ranking caption").split()[-1].replace("−", "-"))
    assert score == pytest.approx(sentence["rescoring"]["score"], abs=0.01)
    unit = {"q": "Copied 3 files.", "s": "3 件コピーしました。"}
    site.http.post("/suggest", json=unit | {"source": "en", "target": "ja"})
    enter(page, "Copied 12 files.")
    expect(page.locator(".match [lang]")).to_have_text(list(unit.values()))


def test_a_long_sentence_is_readable_on_a_dark_phone(visit, site):
    page = visit(site.url, width=340, color_scheme="dark")
    toggle(page, "Why this translation")
    enter(
        page,
        f"{'They read a book in the morning, and ' * 4}he drank milk at http://a.example/{'a' * 90}.",
    )
    page.locator("[data-row=Source] .word", has_text="milk").tap()
    expect(page.locator(".rules .lit")).to_contain_text("milk")
    counterpart = page.locator("[data-row=Output] .lit").first.inner_text()
    expect(page.locator(".caption")).to_contain_text(f"milk → {counterpart}")
    expect(page.locator(".caption")).to_be_in_viewport(ratio=1)
    heights = page.locator(".diagram text").evaluate_all(
        "all => all.map(text => text.getBoundingClientRect().height)"
    )
    assert min(heights) >= 12 and page.evaluate("document.documentElement.scrollWidth") <= 340
    background = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", background))) < 60
