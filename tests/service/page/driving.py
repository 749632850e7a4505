"""What a user does on the page."""

from playwright.sync_api import expect

expect.set_options(timeout=30_000)

OTHER_HOST = "tsugiki.internal"  # the browser takes it for 127.0.0.1, but does not trust it as it does that
RESULT, FIELD = "#translation output", ".editor textarea"


def settle(page):
    expect(page.locator("[aria-busy=true]:visible")).to_have_count(0)


def enter(page, text, source="en"):
    page.select_option("#source", source)
    page.fill("#text", text)
    settle(page)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def toggle(page, summary):
    page.locator("summary", has_text=summary).click()


def show(page, view):
    """The browser tells the page of its new address only some time after the click."""
    page.get_by_role("link", name=view, exact=True).click()
    name = page.evaluate("location.hash").split("/")[1]
    expect(page.locator(f"section[data-views={name}]")).to_be_visible()


def alert(within):
    return within.get_by_role("alert")


def watch_requests(page):
    sent = []
    page.on("request", lambda each: each.url.endswith("/translate") and sent.append(each.post_data_json))
    return sent


def as_file(name, content):
    return {
        "name": name,
        "mimeType": "text/plain",
        "buffer": content.encode() if isinstance(content, str) else content,
    }


def upload(page, name, content):
    """Return the file's entry in the list."""
    show(page, "Files")
    page.set_input_files("#file", as_file(name, content))
    return page.get_by_role("listitem", name=name, exact=True)


def download(page, within, button="Download"):
    """Return the name and the bytes."""
    with page.expect_download() as saved:
        press(within, button)
    return saved.value.suggested_filename, saved.value.path().read_bytes()


def pasted(page):
    """Return what the clipboard holds."""
    page.evaluate("document.body.appendChild(document.createElement('textarea')).id = 'pasted'")
    page.press("#pasted", "Control+V")
    return page.locator("#pasted").evaluate("field => (field.remove(), field.value)")
