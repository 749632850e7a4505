"""Translating typed text."""

import re

import pytest
from playwright.sync_api import expect

from service.harness import eventually, new_sentence
from service.page.driving import RESULT, alert, enter, pasted, press, settle, toggle, watch_requests

TEACHER, BOOK = "He is a teacher.", "They read a book."


def test_one_translation_comes_first_and_the_backends_are_a_click_away(page, site):
    sent = watch_requests(page)
    enter(page, TEACHER, "auto")
    expect(page.locator("output:visible")).to_have_text([site.translate(TEACHER)["translatedText"]])
    expect(page.locator("#source :checked")).to_have_text("English (auto)")
    assert [each.get("backend") for each in sent] == [None]
    toggle(page, "Compare backends")
    for backend in ("pbmt", "t2s"):
        reply = site.translate(TEACHER, backend=backend, alternatives=3)
        card = page.locator(f"[data-backend={backend}]")
        expect(card.locator("output[lang=ja]")).to_have_text(reply["translatedText"])
        expect(card.locator("li")).to_have_text(reply["alternatives"])


def test_an_alternative_can_be_chosen_and_copied(page, site):
    enter(page, BOOK)
    other = site.translate(BOOK, alternatives=3)["alternatives"][0]
    press(page, other)
    press(page, "Copy")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.inner_text(RESULT) == pasted(page) == other
    page.get_by_label("Politeness").select_option("Plain")
    expect(page.locator(RESULT)).to_have_text(site.translate(BOOK, formality="less")["translatedText"])


def test_copy_and_swap_wait_for_the_translation_and_the_text_can_be_had_back(page, site):
    enter(page, TEACHER)
    with site.notes.holding():
        page.fill("#text", text := new_sentence("held"))
        press(page, "Copy")
        press(page, "Swap languages")
        eventually(lambda: site.notes.jobs(text))
        assert page.input_value("#text") == text
    japanese = site.translate(text)["translatedText"]
    expect(page.locator("#text[lang=ja]")).to_have_value(japanese)
    expect(page.locator(f"{RESULT}[lang=en]")).to_have_text(
        site.translate(japanese, "ja", "en")["translatedText"]
    )
    assert pasted(page) == japanese
    page.click("#unswap")
    expect(page.locator("#text[lang=en]")).to_have_value(text)


def test_text_in_the_target_language_is_translated_after_a_swap_and_else_explained(page, site):
    enter(page, TEACHER)
    press(page, "Swap languages")
    expect(page.locator("#source")).to_have_value("ja")
    page.fill("#text", BOOK)
    expect(page.locator(RESULT)).to_have_text(japanese := site.translate(BOOK)["translatedText"])

    enter(page, BOOK, "ja")
    expect(alert(page)).to_contain_text("This looks like English, not Japanese.")
    expect(page.locator(RESULT)).to_be_empty()
    press(page, "Translate from English")
    expect(page.locator(RESULT)).to_have_text(japanese)


def test_a_chosen_target_stays(page):
    page.select_option("#target", "en")
    for text, target in (("2024", "en"), ("It is", "ja"), ("2024年我们很喜欢这个城市。", "en")):
        enter(page, text, "auto")
        assert page.input_value("#target") == target
        assert ("English already" in page.inner_text("#remark")) == (target == "ja")
    expect(page.locator("#translation .footing")).to_contain_text("through Japanese")


def test_a_chosen_model_stays(page):
    toggle(page, "Memory, glossary and model")
    expect(page.get_by_label("Model for Japanese → English")).to_be_hidden()
    page.get_by_label("Model for English → Japanese").select_option("mine")
    for text, model in ((BOOK, "mine"), ("", ""), ("彼は先生です。", "ja-en"), (TEACHER, "mine")):
        enter(page, text, "auto")
        expect(page.locator("#translation .footing .note")).to_have_text(
            re.compile(f"^Model {model}" if model else "^$")
        )


def test_politeness_and_quality_are_asked_for(page, site):
    sent = watch_requests(page)
    page.get_by_label("Quality").select_option("Best")
    results = set()
    for label, formality in (("Plain", "less"), ("Polite", "more")):
        page.get_by_label("Politeness").select_option(label)
        enter(page, BOOK)
        results.add(expected := site.translate(BOOK, formality=formality, quality="best")["translatedText"])
        expect(page.locator(RESULT)).to_have_text(expected)
    assert len(results) == 2 and {each["quality"] for each in sent} == {"best"}
    enter(page, "彼は先生です。", "ja")
    expect(page.get_by_label("Politeness")).to_be_disabled()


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
    assert [each["q"] for each in sent] == ["彼は先生です。"]


def test_a_late_reply_does_not_replace_a_newer_one(page, site):
    enter(page, BOOK)  # now it is cached, and needs no worker
    expected, held = page.inner_text(RESULT), new_sentence("held")
    with site.notes.holding():
        page.fill("#text", held)
        eventually(lambda: site.notes.jobs(held))
        enter(page, BOOK)
    site.translate(held, alternatives=3, review=True)
    assert page.inner_text(RESULT) == expected != "" and alert(page).count() == 0


def test_a_panel_that_is_opened_again_shows_nothing_of_an_earlier_text(page, site):
    enter(page, BOOK)
    for panel in ("Compare backends", "Why this translation"):
        toggle(page, panel)
    expect(page.locator("[data-backend=t2s] output")).not_to_be_empty()
    expect(page.locator(".diagram")).to_contain_text("book")
    for panel in ("Compare backends", "Why this translation"):
        toggle(page, panel)
    with site.notes.holding():
        page.fill("#text", new_sentence("held"))
        for panel in ("Compare backends", "Why this translation"):
            toggle(page, panel)
        assert not any(page.locator("#backends output, .diagram").all_text_contents())
    expect(page.locator(".diagram")).to_contain_text("held")


def test_a_long_text_shows_progress_can_be_cancelled_and_scrolls_by_keyboard(page, site):
    text = "\n".join([*[BOOK] * 100, new_sentence("held")])
    with site.notes.holding():
        page.fill("#text", text)
        expect(page.locator("#translation .progress")).to_contain_text(re.compile(r"[1-9]\d%"))
        expect(page.locator(RESULT)).not_to_be_empty()
        press(page, "Cancel")
        expect(alert(page)).to_contain_text("Cancelled.")
        expect(page.locator(RESULT)).to_be_empty()
    press(page, "Try again")
    settle(page)
    assert page.text_content(RESULT) == site.translate(text)["translatedText"]
    page.press("#text", "Tab")
    page.keyboard.press("End")
    eventually(lambda: page.locator(RESULT).evaluate("output => output.scrollTop"))


def test_text_stays_text(page):
    markup = '<img src="x" id="made"><b id="bold">'
    for panel in ("Compare backends", "Why this translation"):
        toggle(page, panel)
    enter(page, f"He likes {markup} dogs at 10:30. It is <i>big</i>.")
    expect(page.locator(RESULT)).to_contain_text(markup)
    expect(page.locator(".diagram")).to_contain_text("‹kept›")
    assert not re.search("[\ue000-\ue009]", page.text_content("#why"))
    press(page, "Review")
    expect(page.locator(".source").first).to_contain_text(markup)
    expect(page.locator("#made, #bold, main i")).to_have_count(0)


def test_typed_and_pasted_terms_are_obeyed_and_a_bad_line_is_shown(page):
    enter(page, BOOK)
    toggle(page, "Memory, glossary and model")
    page.fill("#terms", "milk\tミルク\n\nbook = <b>書物</b>")
    expect(page.locator(RESULT)).to_contain_text("<b>書物</b>")
    page.fill("#terms", "tea = 茶\nbook = 書物milk\tミルク\ndog\t犬")
    expect(alert(page)).to_contain_text("Line 2 of the terms joins a typed term and a pasted row")
    press(page, "Show the line")
    assert page.evaluate("getSelection().toString()") == "book = 書物milk\tミルク"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '"a ""big"" dog"\t"大きな\n犬"\n"x = y"\t式\n5" disk\t円盤\t\n',
            {'a "big" dog': "大きな 犬", "x = y": "式", '5" disk': "円盤"},
        ),
        ('"a\nb"\tc\nmilk', "Line 3 of the terms should read"),
        ("book\t本milk\tミルク", "Line 1 of the terms should read"),
        ("book=本\nbook＝書物", "Line 2 of the terms gives “book” a second"),
    ],
)
def test_reading_terms(page, text, expected):
    read = "text => import('./static/settings/terms.js').then(m => m.readTerms(text)).catch(e => e.message)"
    found = page.evaluate(read, text)
    assert found == expected or found.startswith(expected)
