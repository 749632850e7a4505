"""Keys, limits, and a server that does not answer."""

from playwright.sync_api import expect

from service.harness import eventually, new_sentence
from service.page.driving import RESULT, alert, download, enter, toggle, upload

BOOK = "They read a book."


def test_a_key_is_asked_for_and_the_right_one_clears_every_error(visit, strict):
    page = visit(strict.url)
    key = page.get_by_label("API key")
    expect(key).to_be_focused()
    page.fill("#text", BOOK)
    expect(alert(page)).to_have_text("Enter your API key above.")
    entry = upload(page, "a.txt", BOOK)
    expect(alert(entry)).to_have_text("Enter your API key above.")
    key.fill("wrong")
    expect(alert(entry)).to_have_text("The API key is not valid. Check the key above.")
    key.fill("secret")
    expected = strict.translate(BOOK, api_key="secret")["translatedText"]
    assert download(page, entry) == ("a.ja.txt", expected.encode())
    page.go_back()
    expect(page.locator(RESULT)).to_have_text(expected)
    expect(alert(page)).to_have_count(0)


def test_limits_are_named_in_units_that_people_use(visit, strict):
    page = visit(strict.url, key="secret")
    enter(page, BOOK)
    page.fill("#text", "𠮷" * 41)
    expect(alert(page)).to_contain_text("has 41 characters, and this server takes 40")
    expect(page.locator(RESULT)).to_be_empty()
    entry = upload(page, "big.txt", "a" * 20_000)
    expect(alert(entry)).to_contain_text("big.txt is 19.5 kB, and this server takes up to 10.2 kB")


def test_a_request_that_hangs_is_given_up(page, site):
    page.clock.install()
    with site.notes.holding():
        page.fill("#text", text := new_sentence("held"))
        eventually(lambda: site.notes.jobs(text))
        page.clock.fast_forward(20_000)
        expect(page.locator("#translation .progress")).to_contain_text("slow to answer")
        page.clock.fast_forward(80_000)
        expect(alert(page)).to_contain_text("has not answered in 90 seconds")


def test_one_backends_failure_leaves_the_other_cards(page):
    def fail_one(route):
        if route.request.post_data_json.get("backend") == "pbmt":
            route.fulfill(status=500, json={"error": "Two workers failed."})
        else:
            route.continue_()

    page.route("**/translate", fail_one)
    toggle(page, "Compare backends")
    enter(page, BOOK)
    expect(alert(page.locator("[data-backend=pbmt]"))).to_contain_text("Two workers failed.")
    for output in (RESULT, "[data-backend=t2s] output"):
        expect(page.locator(output)).to_contain_text("本")


def test_an_error_is_in_sight_on_a_phone(visit, site):
    page = visit(site.url, width=340)
    toggle(page, "Why this translation")
    enter(page, BOOK)
    page.locator(".ranking").scroll_into_view_if_needed()
    page.route("**/translate", lambda route: route.abort())
    page.locator("#quality").evaluate("select => select.dispatchEvent(new Event('change'))")
    expect(page.locator("#problem")).to_contain_text("cannot be reached")
    expect(page.locator("#problem")).to_be_in_viewport(ratio=1)

    page.set_viewport_size({"width": 340, "height": 300})  # as with the keyboard open
    toggle(page, "Memory, glossary and model")
    page.fill("#terms", "milk")
    expect(page.locator("#problem")).to_contain_text("Line 1")
    expect(page.locator("#problem")).to_be_in_viewport(ratio=1)
