"""The share of the time for an app's strings that reading and writing take: python benchmarks/apps.py DATA"""

import gc
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated
from xml.sax.saxutils import escape

import typer

from tsugiki import Translator
from tsugiki.corpus.reading import read_corpus
from tsugiki.formats.reading import read_file

SIZES = (5_000, 50_000)
SAMPLE = 1_000  # strings that are really translated

# By file name: its start, one entry, what stands between two, and its end.
LAYOUTS: dict[str, tuple[str, Callable[[int, str], str], str, str]] = {
    "strings.xml": (
        "<resources>\n",
        lambda key, text: f'  <string name="k{key}">{escape(json.dumps(text))}</string>',
        "\n",
        "\n</resources>",
    ),
    "en.strings": ("", lambda key, text: f'/* A note */\n"k{key}" = {json.dumps(text)};', "\n", ""),
    "en.stringsdict": (
        "<plist><dict>\n",
        lambda key, text: (
            f"<key>k{key}</key><dict><key>NSStringLocalizedFormatKey</key><string>{escape(text)}</string></dict>"
        ),
        "\n",
        "</dict></plist>",
    ),
    "en.xcstrings": (
        '{"sourceLanguage": "en", "strings": {\n',
        lambda key, text: (
            f'"k{key}": '
            + json.dumps({"localizations": {"en": {"stringUnit": {"state": "new", "value": text}}}})
        ),
        ",\n",
        "}}",
    ),
    "en.json": ("{\n", lambda key, text: f'  "k{key}": {json.dumps(text)}', ",\n", "\n}"),
    "en.yml": ("en:\n", lambda key, text: f"  k{key}: {json.dumps(text)}", "\n", "\n"),
    "en.properties": ("", lambda key, text: f"k{key}={text}", "\n", "\n"),
    "en.resx": (
        "<root>\n",
        lambda key, text: f'  <data name="k{key}"><value>{escape(text)}</value></data>',
        "\n",
        "\n</root>",
    ),
    "app.ts": (
        "<TS><context>\n",
        lambda _, text: f'<message><source>{escape(text)}</source><translation type="unfinished"/></message>',
        "\n",
        "</context></TS>",
    ),
}


def _read_and_write(name: str, texts: list[str]) -> float:
    start, entry, between, end = LAYOUTS[name]
    content = (start + between.join(map(entry, range(len(texts)), texts)) + end).encode()
    gc.collect()
    started = time.process_time()
    contents = read_file(name, content, "en", "ja")
    contents.write([f"{text.text}。" for text in contents.texts])  # an unchanged text would not be written
    return time.process_time() - started


def main(
    data: Annotated[Path, typer.Argument(help="The folder that holds en-ja/.")], quality: str = "default"
) -> None:
    """The time to translate every string is estimated from that of a sample."""
    pairs = read_corpus([data / "en-ja/tatoeba.train.tsv.xz"], "en", "ja").pairs
    texts = [text for text in dict(pairs) if text.isascii()][: max(SIZES)]
    translator = Translator()
    translator.translate(texts[1:21], "en", "ja", quality=quality)
    started = time.process_time()
    translator.translate(texts[:: len(texts) // SAMPLE][:SAMPLE], "en", "ja", quality=quality)
    each = (time.process_time() - started) / SAMPLE
    print(f"Translating a string takes {each * 1e3:.2f} ms.\n")
    print("| File |", " | ".join(f"{size:,} strings" for size in SIZES), "|\n|---|" + "---|" * len(SIZES))
    for name in LAYOUTS:
        _read_and_write(name, texts[:10])
        seconds = {size: _read_and_write(name, texts[:size]) for size in SIZES}
        cells = (f"{own:.2f} s, {own / (own + each * size):.1%}" for size, own in seconds.items())
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    typer.run(main)
