"""How often each formality gives です・ます, written into docs/politeness.md."""

import re
from pathlib import Path

from experiments import argument_parser, publish
from tsugiki import Translator

SENTENCES = 200  # from each file
SETS = {
    "Everyday": ("en", "en-ja/tatoeba.dev.tsv"),
    "Manuals": ("en", "en-ja/manuals.dev.tsv"),
    "Applications": ("en", "en-ja/ui.dev.tsv"),
    "News": ("en", "en-ja/news.dev.tsv"),
    "Business mail": ("en", "written/mail.dev.tsv"),
    "Everyday, from Chinese": ("zh", "zh-ja/tatoeba.dev.tsv"),
}
# This goes by letters alone, so that it shares no mistake with the rules that it checks.
_POLITE = re.compile(
    r"(?:です|ます|ません|ました|でした|ましょう|でしょう|ください|下さい)(?:[かねよが]|けど|から|ので){0,2}"
    r"\W*(?:[（(][^（(]*[)）]\W*)?\Z"
)


def sentences(path: Path) -> list[str]:
    """Return sources that end in a stop, as labels and quotations do not."""
    texts = [line.partition("\t")[0] for line in path.read_text(encoding="utf-8").splitlines()]
    return [text for text in texts if text[-1] in ".?!。？！" and not text.endswith("..")][:SENTENCES]


def main() -> None:
    data, translator, rows = argument_parser(__doc__).parse_args().data, Translator(), []
    for name, (source, file) in SETS.items():
        texts, shares = sentences(data / file), []
        for formality in ("default", "more", "less"):
            outputs = translator.translate(texts, source, "ja", formality=formality)
            shares.append(f"{sum(bool(_POLITE.search(output)) for output in outputs) / len(texts):.1%}")
        rows.append([name, len(texts), *shares])
    publish("politeness.md", "shares", ["Text", "Sentences", "`default`", "`more`", "`less`"], rows)


if __name__ == "__main__":
    main()
