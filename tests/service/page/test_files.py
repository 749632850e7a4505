"""Translating files."""

import io
import json
import re

import openpyxl
from playwright.sync_api import expect

from service.harness import eventually, new_sentence
from service.page.driving import FIELD, alert, as_file, download, enter, press, show, toggle, upload

BOOK = "They read a book."


def test_a_file_has_the_terms_and_the_model_but_not_the_language_of_the_box(page):
    toggle(page, "Memory, glossary and model")
    page.get_by_label("Model for English → Japanese").select_option("mine")
    page.fill("#terms", "book = 書物")
    enter(page, BOOK)
    english = upload(page, "<i>notes.md", f"# {BOOK}\n")
    chinese, japanese = (
        upload(page, "zh.txt", "我们很喜欢这个城市。"),
        upload(page, "b.txt", "彼は先生です。"),
    )
    expect(english).to_contain_text("English → Japanese · model mine · 1 sentence translated")
    expect(chinese).to_contain_text("Chinese → Japanese · model zh-ja")
    expect(japanese).to_contain_text("Japanese → English · model ja-en")
    page.get_by_label("Files from").select_option("Chinese")
    expect(upload(page, "named.txt", "我们很喜欢这个城市。")).to_contain_text("Chinese → Japanese")
    name, content = download(page, english)
    assert name.endswith("notes.ja.md") and re.fullmatch("# 彼らは書物を.+\n", content.decode())


def test_a_file_that_cannot_be_translated_says_why_and_can_be_sent_again(page):
    expect(alert(upload(page, "notes.exe", BOOK))).to_contain_text(".md")
    page.get_by_label("Files into").select_option("en")
    entry = upload(page, "a.txt", BOOK)
    expect(alert(entry)).to_contain_text("already in the target language")
    page.get_by_label("Files into").select_option("ja")
    press(entry, "Try again")
    assert "本" in download(page, entry)[1].decode()


def test_an_earlier_translation_is_completed(page):
    show(page, "Files")
    page.set_input_files("#update", as_file("ja.json", '{"a": "ねこ"}'))
    name, content = download(page, upload(page, "en.json", f'{{"a": "Cat", "b": "{BOOK}"}}'))
    assert name == "ja.json" and json.loads(content)["a"] == "ねこ" and "本" in json.loads(content)["b"]


def test_files_go_on_side_by_side_outlast_a_reload_and_can_be_cancelled(page, site):
    with site.notes.holding():
        first = upload(page, "first.txt", held := new_sentence("held"))
        eventually(lambda: page.title() and site.notes.jobs(held))
        assert download(page, upload(page, "second.txt", BOOK))[0] == "second.ja.txt"
        third = upload(page, "third.txt", new_sentence("held"))
        expect(third).to_contain_text("Translating")
        with page.expect_response(lambda reply: reply.request.method == "DELETE" and reply.ok):
            press(third, "Cancel")
        expect(alert(third)).to_contain_text("Cancelled.")
        page.reload()
        expect(first.get_by_role("progressbar")).to_be_visible()
    assert download(page, first)[1].decode() == site.translate(held)["translatedText"]


def test_a_file_that_is_gone_gives_the_servers_message(page, site):
    with page.expect_response("**/documents") as sent:
        entry = upload(page, "a.txt", BOOK)
    expect(entry).to_contain_text("1 sentence translated")
    site.http.delete(f"/documents/{sent.value.json()['id']}")
    press(entry, "Download")
    expect(alert(entry)).to_contain_text("It may have expired")


def test_a_workbook_dropped_on_the_text_view_is_corrected_and_then_removed(page, site):
    workbook = openpyxl.Workbook()
    workbook.active.append([BOOK, 7])
    workbook.save(content := io.BytesIO())
    holding = """bytes => {
        const files = new DataTransfer();
        files.items.add(new File([new Uint8Array(bytes)], "a.xlsx"));
        return files;
    }"""
    with page.expect_response("**/documents") as sent:
        page.dispatch_event(
            "#text", "drop", {"dataTransfer": page.evaluate_handle(holding, [*content.getvalue()])}
        )
    press(page.locator("#entries"), "Review")
    page.locator(".row", has_text=BOOK).click()
    page.fill(FIELD, "=1+1")
    cells = next(openpyxl.load_workbook(io.BytesIO(download(page, page)[1])).active.rows)
    assert [(cell.value, cell.data_type) for cell in cells] == [("=1+1", "s"), (7, "n")]
    page.go_back()
    with page.expect_response(lambda reply: reply.request.method == "DELETE"):
        press(page, "Remove")
    assert site.http.get(f"/documents/{sent.value.json()['id']}").status_code == 404
