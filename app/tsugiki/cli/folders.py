"""`tsugiki translate` for a folder: a progress bar, and a word on each file that was not translated."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tsugiki.errors import TsugikiError

if TYPE_CHECKING:
    from tsugiki.translator import Translator


def translate_folder(translator: "Translator", folder: Path, out: Path, asked: dict[str, Any]) -> None:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Translating", total=1)
        results = translator.translate_folder(
            folder, out, progress=lambda _, share: bar.update(task, completed=share), **asked
        )
    # Failures come last, where they are seen.
    ordered = sorted(results, key=lambda result: result.status == "failed")
    for line in dict.fromkeys(f"{result.status}: {result.message or result.out}" for result in ordered):
        print(" ".join(line.splitlines()), file=sys.stderr)
    counts = Counter(result.status for result in results)
    summary = "Files: " + ", ".join(f"{count:,} {status}" for status, count in counts.items()) + "."
    if counts["failed"]:
        raise TsugikiError(summary)
    print(summary, file=sys.stderr)
