"""Stored memories and glossaries."""

from playwright.sync_api import expect

from service.page.driving import RESULT, alert, as_file, download, enter, press, settle, show, toggle


def test_a_memory_is_imported_searched_edited_and_exported(page):
    enter(page, "They read a book.")
    show(page, "Memories")
    shelf = page.locator("#memories")
    rows = "They read a book.\t<b>読書</b>です。\n" + "".join(
        f"Go to step {'x' * n}.\t手順{n}へ。\n" for n in range(1, 60)
    )
    shelf.locator("[type=file]").set_input_files(as_file("units.tsv", rows))
    expect(shelf.get_by_role("status")).to_have_text("Added 60 sentences from units.tsv.")
    expect(shelf.locator("li")).to_have_count(50)
    press(shelf, "Show more")
    expect(shelf.locator("li")).to_have_count(60)

    shelf.get_by_role("searchbox").fill("読書")
    expect(shelf.locator("li")).to_have_count(1)
    field = shelf.get_by_label("Translation", exact=True)
    expect(field).to_have_value("<b>読書</b>です。")
    field.fill("読書をしました。")
    shelf.get_by_role("searchbox").fill("book")
    settle(page)
    field.press("Enter")
    expect(shelf.get_by_role("status")).to_have_text("Saved.")
    shelf.get_by_label("Format to export").select_option("CSV")
    name, content = download(page, shelf, "Export")
    assert name == "default.csv" and '"They read a book.","読書をしました。"' in content.decode()
    show(page, "Text")
    expect(page.locator(f"{RESULT} .memory")).to_have_text("読書をしました。")


def test_a_glossary_is_made_filled_chosen_and_deleted(page, site):
    show(page, "Glossaries")
    shelf = page.locator("#glossaries")
    press(shelf, "New glossary")
    expect(shelf.get_by_role("status")).to_contain_text("acme")
    shelf.get_by_label("New term").fill("book")
    shelf.get_by_label("Its translation").fill("書" * 201)
    press(shelf, "Add")
    expect(alert(shelf)).to_contain_text("200")
    shelf.get_by_label("Its translation").fill("書物")
    page.keyboard.press("Enter")
    press(shelf, "Delete")
    expect(shelf.locator("li")).to_have_count(0)
    press(shelf, "Undo")
    expect(shelf.locator("li")).to_have_count(1)

    show(page, "Text")
    toggle(page, "Memory, glossary and model")
    page.select_option("#glossary", "acme")
    enter(page, "They read a book.")
    expect(page.locator(RESULT)).to_contain_text("書物")
    show(page, "Glossaries")
    press(shelf, "Delete…")
    expect(shelf.get_by_role("status")).to_contain_text("Deleted the glossary")
    assert site.http.get("/glossaries").json() == []
    show(page, "Text")
    expect(page.locator(RESULT)).to_contain_text("本")
