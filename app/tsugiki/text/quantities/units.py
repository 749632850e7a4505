"""Units that a model adds to a number out of habit, as in 200歳以上の人 for "over 200 people"."""

import re

from tsugiki.text.markers import NUMBER
from tsugiki.text.writing.enclosing import Word

_AGE = re.compile(r"\b(?:aged?|ages|old|older|years?|birthday)\b|[年岁歲歳才]", re.IGNORECASE)
_YEARS = re.compile(
    rf"(?i:\b(?:years?|annual|anniversary)\b|\b(?:in|since|until) {NUMBER})"
    rf"|{NUMBER}s\b|\b(?:B\.?C|A\.?D|CE)|年"
)
_GROUNDS = {"歳": _AGE, "才": _AGE, "年": _YEARS}


def without_invented_units(source: str, words: list[Word]) -> list[Word]:
    """Markers must have been placed, so that each has its offset in `source` as its origin."""

    def is_invented(before: Word, word: Word) -> bool:
        follows_number = before.verbatim and source[before.origins[0][0]] == NUMBER
        return follows_number and word.text in _GROUNDS and not _GROUNDS[word.text].search(source)

    return [word for at, word in enumerate(words) if not (at and is_invented(words[at - 1], word))]
