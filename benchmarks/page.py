"""How quick the page is with a long review, and the pictures in docs/page.md. It needs `chromium`."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

from experiments import publish

IMAGES = Path(__file__).parents[1] / "docs" / "images"
FIELD = ".editor textarea"
LETTER = """Thank you for your order. We will send the package tomorrow.
Please check the address before Friday. We will send the invoice tomorrow.
The Zorblatt adapter is sold separately. If you have any questions, please contact us."""


@contextmanager
def opened(scale: float = 1) -> Iterator[Page]:
    """Yield the page of a new server, with an empty database."""
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        settings = {"DATABASE_URL": f"sqlite:///{folder}/page.db", "PORT": "0", "ACCESS_LOG": "false"}
        server = subprocess.Popen(
            [sys.executable, "-m", "tsugiki.cli", "serve", "--workers", "1"],
            env=os.environ | {f"TSUGIKI_{name}": value for name, value in settings.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        try:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-gpu"]
            )
            page = browser.new_page(viewport={"width": 1360, "height": 720}, device_scale_factor=scale)
            page.set_default_timeout(3_600_000)
            expect.set_options(timeout=3_600_000)
            page.goto(json.loads(next(iter(server.stdout or [])))["url"])
            yield page
        finally:
            server.terminate()
            server.wait()


def settle(page: Page) -> None:
    expect(page.locator("[aria-busy=true]:visible")).to_have_count(0)


def take_screenshots() -> None:
    with opened(1.5) as page:
        page.set_viewport_size({"width": 1360, "height": 1150})
        page.fill("#text", "昨日買った本を読みました。")
        page.click("#why summary")
        page.locator("[aria-label=Source] .word", has_text="本").focus()
        page.screenshot(path=IMAGES / "page.png", full_page=True)
        page.set_viewport_size({"width": 1360, "height": 720})
        page.fill("#text", LETTER)
        settle(page)
        page.locator("#translation [data-row='1']").click()
        page.fill(FIELD, "荷物は明日発送いたします。")
        page.keyboard.press("Enter")
        expect(page.locator("#review-status")).to_contain_text("Stored")
        page.locator(".editor li").first.wait_for()
        page.mouse.move(0, 0)
        page.screenshot(path=IMAGES / "review.png", full_page=True)


def timed(page: Page, act: Callable[[], object], times: int = 1) -> list[str]:
    """Return the median milliseconds until the result is drawn, and those that the page's thread worked."""
    tools, waits, works = page.context.new_cdp_session(page), [], []
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def worked() -> float:
        return next(
            m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration"
        )

    for _ in range(times):
        before, started = worked(), time.perf_counter()
        act()
        page.evaluate("new Promise(drawn => requestAnimationFrame(() => setTimeout(drawn)))")
        waits.append(time.perf_counter() - started)
        works.append(worked() - before)
    tools.detach()
    return [f"{1000 * statistics.median(seconds):,.0f}" for seconds in (waits, works)]


def measure(corpus: Path, count: int) -> None:
    with corpus.open(encoding="utf-8") as lines:
        texts = list(dict.fromkeys(line.partition("\t")[0].strip() for line in lines))[:count]

    def review() -> None:
        page.evaluate("document.querySelector('[data-part=review]').click()")
        page.wait_for_selector(FIELD)

    def download() -> None:
        with page.expect_download():
            page.evaluate("document.querySelector('#download-reviewed').click()")

    with opened() as page:
        page.click("nav >> text=Files")
        page.select_option("#quality", "fast")
        content = "\n\n".join(texts).encode()
        page.set_input_files("#file", {"name": "long.txt", "mimeType": "text/plain", "buffer": content})
        page.wait_for_selector("[data-part=review]")
        rows = [["Opening the review", *timed(page, review)]]
        print(page.inner_text("#review-count"), f"in {len(content):,} bytes")
        for name, key in (
            ("Typing a character", "a"),
            ("Moving to the next sentence", "Alt+ArrowDown"),
            ("Confirming", "Enter"),
        ):
            rows.append([name, *timed(page, partial(page.keyboard.press, key), 21)])
        filters = iter(["doubtful", "all"] * 3)
        rows.append(
            ["Changing the filter", *timed(page, lambda: page.select_option("#row-filter", next(filters)), 6)]
        )
        rows.append(["Downloading with the corrections", *timed(page, download)])
    publish(
        "page.md", "speed", ["Action", "Until it is drawn, in ms", "The page's own CPU time, in ms"], rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("screenshots")
    speed = commands.add_parser("speed")
    speed.add_argument(
        "corpus", type=Path, help="English sentences, one a line or in a TSV file's first column"
    )
    speed.add_argument("--sentences", type=int, default=5000)
    asked = parser.parse_args()
    if asked.command == "speed":
        measure(asked.corpus, asked.sentences)
    else:
        take_screenshots()


if __name__ == "__main__":
    main()
