"""The language of a file. It has only one, or a heading in kanji would pass for Chinese."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from tsugiki.formats.common.parts import Text
from tsugiki.text.detection import SAMPLE, detect_language, visible_text
from tsugiki.text.reading.markup import split_markup
from tsugiki.text.scripts import HAN, HIRAGANA, KATAKANA

_KANA = re.compile(f"(?![ー・])[{HIRAGANA}{KATAKANA}]")
_HAN = re.compile(f"[{HAN}]")
_ENGLISH = re.compile(r"[A-Za-z]{2},? [a-z]+ [a-z]{2}")
_FIRST_LOOK = 20_000  # characters
# A file may have this share of its lines in the source language, and still be in the target language.
# Japanese has names in Latin letters and headings in kanji alone, but English has no use for either script.
_TOLERATED = {"en": 0.05, "zh": 0.2, "ja": 0.0}


def detect_source(texts: Sequence[Text], max_depth: int) -> str:
    sample = (visible_text(text.text, text.format, max_depth) for text in islice(texts, SAMPLE // 10))
    return detect_language(" ".join(sample))[0][0]


def _lines(text: Text, max_depth: int) -> Iterator[str]:
    if text.format == "html":
        return (run.text for run in split_markup(text.text, max_depth) if not isinstance(run, str))
    return iter(text.text.splitlines())


def _language(line: str) -> str:
    return (
        "ja" if _KANA.search(line) else "zh" if _HAN.search(line) else "en" if _ENGLISH.search(line) else ""
    )


def is_in_target(texts: Sequence[Text], source: str, target: str, max_depth: int) -> bool:
    """Whether the text is in the target language already, whatever its source was said to be."""
    if source == target:
        return True
    # Most files are settled by their raw characters, with no need to read their markup.
    if target == "en" and any(_KANA.search(text.text) or _HAN.search(text.text) for text in texts):
        return False
    if target == "ja" and not any(_KANA.search(text.text, 0, _FIRST_LOOK) for text in texts):
        return False
    sizes: Counter[str] = Counter()
    for text in texts:
        for line in _lines(text, max_depth):
            sizes[_language(line)] += len(line)
        if sizes[source] > _FIRST_LOOK > sizes[target]:
            return False
    return sizes[target] > 0 and sizes[source] <= _TOLERATED[source] * sizes[target]
