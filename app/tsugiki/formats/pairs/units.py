"""What every reader yields: a sentence pair, or the reason that a unit gave none."""

from enum import Enum


class Skip(Enum):
    UNTRANSLATED = "untranslated"
    COPIED = "the translation is a copy of the source"
    FUZZY = "fuzzy or awaiting review"
    OBSOLETE = "obsolete"
    NOT_FOR_TRANSLATION = "marked as not to be translated"
    OTHER_LANGUAGES = "not in both languages"
    HEADER = "title or header row"
    EXTRA_CELLS = "more cells than the other rows"
    OTHER_SHEET = "on a sheet without both languages"


Pair = tuple[str, str]
Unit = Pair | Skip
