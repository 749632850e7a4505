"""Reviewing text and files, sentence by sentence."""

import io

import docx
from playwright.sync_api import expect

from service.harness import eventually
from service.page.driving import FIELD, RESULT, alert, download, enter, pasted, press, settle, show, upload

BOOK, MINE = "The teacher read the book in the morning.", "先生は朝、本に目を通しました。"
SIMILAR, ODD = "The student read the book in the morning.", "My zorblatt sleeps."


def units(site):
    found = site.http.get("/memories/default/units")
    return [(unit["text"], unit["translation"]) for unit in found.json()] if found.is_success else []


def row(page, number):
    return page.locator(".row").nth(number - 1)


def correct(page, text):
    page.fill(FIELD, text)
    page.keyboard.press("Enter")


def test_a_confirmed_correction_is_stored_and_the_sentences_below_follow(page, site):
    enter(page, f"{BOOK} {ODD}\n\n- {SIMILAR}\n{BOOK}")
    press(page, "Review")
    expect(page.locator(FIELD)).to_be_focused()
    expect(row(page, 2).locator("mark")).to_contain_text(["zorblatt"])
    expect(row(page, 2).locator(".mark")).to_have_text("Check")
    odd = row(page, 2).locator(".target").inner_text()
    correct(page, MINE)
    expect(page.locator("#review-status")).to_have_text("Stored. 2 sentences below followed.")
    assert units(site) == [(BOOK, MINE)]
    expect(row(page, 3).locator("del, ins")).to_have_text(["teacher", "student"])
    expect(row(page, 3).locator(".mark")).to_contain_text("88% match")
    expect(row(page, 4).locator(".mark")).to_have_text("100% match")
    similar = row(page, 3).locator(".target").inner_text()
    assert "目を通しました" in similar != MINE

    press(page, "Copy translation")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert pasted(page) == f"{MINE}{odd}\n\n- {similar}\n{MINE}"
    show(page, "← Back")
    assert page.text_content(RESULT) == pasted(page)


def test_it_all_works_by_keyboard(page, site):
    enter(page, f"He is a teacher. They read a book. {ODD}")
    page.get_by_role("button", name="Review").press("Enter")
    page.keyboard.press("ArrowDown")
    expect(row(page, 2).locator(FIELD)).to_be_focused()
    other = row(page, 2).locator("li").first.inner_text()
    page.keyboard.type("!")
    typed = page.input_value(FIELD)
    page.keyboard.press("Control+1")
    expect(page.locator(FIELD)).to_have_value(other)
    expect(row(page, 2).locator("li").last).to_have_text(f"{typed}as you typed it")
    page.locator(FIELD).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    expect(row(page, 2).locator(".mark")).to_have_text("Edited")
    for key, number in (("Enter", 3), ("ArrowUp", 2), ("F8", 3)):
        page.keyboard.press(key)
        expect(row(page, number).locator(FIELD)).to_be_focused()
    assert eventually(lambda: units(site)) == [("They read a book.", other)]
    page.keyboard.press("Escape")
    expect(page.locator("#copy-reviewed")).to_be_focused()
    page.get_by_label("Sentences to list").select_option("Not confirmed")
    expect(page.locator(".row .number")).to_have_text(["1", "3"])
    page.get_by_label("Search the sentences").fill("TEACHER")
    expect(page.locator(".row .number")).to_have_text(["1"])


def test_a_correction_outlasts_a_change_to_the_text_and_a_failure_to_store_it(page, site):
    enter(page, f"{ODD} {BOOK}")
    page.locator(f"{RESULT} span").last.click()
    page.route("**/suggest", lambda route: route.fulfill(status=400, json={"error": "The memory is full."}))
    correct(page, MINE)
    expect(alert(page)).to_contain_text(
        "Sentence 2 keeps your wording, but was not stored in the memory. The memory is"
    )
    page.go_back()
    enter(page, f"{BOOK} He is a teacher.")
    expect(page.locator(f"{RESULT} span").first).to_have_text(MINE)
    assert units(site) == []


def test_a_word_file_downloads_with_the_wording_on_the_page_and_its_formatting(page, site):
    document = docx.Document()
    paragraph = document.add_paragraph("He is a teacher. They read a ")
    paragraph.add_run("book").bold = True
    paragraph.add_run(".")
    document.add_paragraph(ODD)
    document.save(content := io.BytesIO())
    press(upload(page, "a.docx", content.getvalue()), "Review")
    expect(page.locator(".source")).to_have_text(["He is a teacher.", "They read a <1>book</1>.", ODD])
    first, last = page.input_value(FIELD), row(page, 3).locator(".target").inner_text()
    row(page, 2).click()
    correct(page, "</1>彼らは<1>書物 & <b>")
    expect(page.locator("#review-status")).to_have_text("Stored.")
    press(page, "Download")
    expect(alert(page)).to_contain_text("Sentence 2 must open each tag before it closes it")
    correct(page, "彼らは<1>書物")
    press(page, "Insert </1>")
    page.keyboard.type(" & <b>")
    page.keyboard.press("Enter")
    eventually(lambda: ("They read a book.", "彼らは書物 & <b>") in units(site))
    site.http.post("/suggest", json={"q": ODD, "s": "別の訳。", "source": "en", "target": "ja"})

    page.reload()
    expect(row(page, 2).locator(".mark")).to_have_text("✓ Confirmed")
    name, content = download(page, page)
    one, other = docx.Document(io.BytesIO(content)).paragraphs
    assert (name, one.text, other.text) == ("a.ja.docx", f"{first}彼らは書物 & <b>", last)
    assert [run.text for run in one.runs if run.bold] == ["書物"]


def test_a_sentence_that_a_web_page_wraps_is_stored_on_one_line(page, site):
    press(upload(page, "a.html", f"<p>{BOOK}</p>".replace(" in ", "\n  in ")), "Review")
    correct(page, MINE)
    assert eventually(lambda: units(site)) == [(BOOK, MINE)]


def test_a_read_only_key_corrects_a_file_and_stores_nothing(visit, strict):
    page = visit(strict.url, key="reader")
    entry = upload(page, "a.txt", f"{BOOK}\n\n{BOOK}\n")
    press(entry, "Review")
    expect(page.locator("#review-storing")).to_contain_text("this API key is read-only")
    correct(page, MINE)
    show(page, "← Back")
    expect(entry).to_contain_text("2 corrected")
    assert download(page, entry)[1].decode() == f"{MINE}\n\n{MINE}\n"
    show(page, "Memories")
    settle(page)
    expect(page.locator("#memories")).to_contain_text("This memory is empty.")
    expect(page.get_by_role("button", name="Add")).to_be_hidden()


def test_a_long_review_lays_out_only_what_is_in_sight(page):
    press(upload(page, "long.txt", "He is a teacher.\n\n" * 999 + ODD), "Review")
    expect(page.locator("#review-count")).to_contain_text("0 of 1,000 sentences")
    is_laid_out = "row => row.checkVisibility({ contentVisibilityAuto: true })"
    assert not row(page, 500).evaluate(is_laid_out)
    correct(page, "彼は教員です。")
    page.keyboard.press("F8")
    expect(row(page, 1000).locator(FIELD)).to_be_in_viewport()
    assert download(page, page)[1].decode().count("彼は教員です。") == 999
