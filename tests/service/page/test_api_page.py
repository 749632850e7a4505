"""The page at /docs, and the files that are served."""

import pytest
from playwright.sync_api import expect

from service.page.driving import as_file


@pytest.mark.parametrize(
    ("route", "kind", "expected"),
    [
        ("/translate", "application/json", "translatedText"),
        ("/translate", "application/x-www-form-urlencoded", "translatedText"),
        ("/translate", "multipart/form-data", "translatedText"),
        ("/suggest", "application/x-www-form-urlencoded", "success"),
        ("/translate_file", "multipart/form-data", "translatedFileUrl"),
    ],
)
def test_the_examples_run_offline(visit, site, route, kind, expected):
    page = visit(site.url, "/docs")
    page.locator(f".opblock-summary-path[data-path='{route}']").click()
    page.locator(".try-out__btn").click()
    page.get_by_label("Request content type").select_option(kind)
    if route == "/translate_file":
        page.locator("[data-property-name=file] input").set_input_files(as_file("a.txt", "I like dogs."))
    page.locator("button.execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(expected)


def test_only_the_pages_files_are_served(site):
    for path in ("/", "/docs"):
        assert site.http.get(path).headers["content-security-policy"].startswith("default-src 'none'")
    for name in ("routes.py", "..%2Froutes.py", "common/..%2F..%2Froutes.py", "index.html"):
        reply = site.http.get(f"/static/{name}")
        assert reply.status_code == 404 and "error" in reply.json()
