"""Strings that hold a count: the forms that each language needs, and English that agrees with its number."""

import re
from collections.abc import Iterable

# CLDR's plural categories, in its order.
CATEGORIES = ("zero", "one", "two", "few", "many", "other")
CARDINALS = {"en": ("one", "other"), "ja": ("other",)}
ORDINALS = {"en": ("one", "two", "few", "other"), "ja": ("other",)}
_ORDINAL_ENDINGS = {"one": "st", "two": "nd", "few": "rd", "other": "th"}

# None of these is a day, a month or an hour, and each ends in "th" as an ordinal.
_NUMERALS = ("47", "84", "68", "95", "76", "59")
_NUMERAL = re.compile("|".join(_NUMERALS))
# Beside these, a numeral would be read as part of a larger value, and written in other figures.
_BEFORE = r"(?<![A-Za-z0-9%}])(?<![0-9][.,:/-])"
_AFTER = (
    r"(?![0-9%{百千万億亿兆割折成]|[.,:/-][0-9%{]|(?!(?:st|nd|rd|th)\b)[A-Za-z]"
    r"| (?:hundred|thousand|[mbt]r?illion|dozen))"
)

_IRREGULAR = dict(
    pair.split(":")
    for pair in re.findall(
        r"\S+",
        """person:people child:children man:men woman:women foot:feet tooth:teeth mouse:mice life:lives
        leaf:leaves half:halves shelf:shelves knife:knives wife:wives hero:heroes potato:potatoes
        tomato:tomatoes movie:movies cookie:cookies calorie:calories tie:ties pie:pies cache:caches
        quiz:quizzes bus:buses status:statuses virus:viruses bonus:bonuses alias:aliases index:indices
        analysis:analyses criterion:criteria vertex:vertices menu:menus""",
    )
)
_SINGULARS = {plural: singular for singular, plural in _IRREGULAR.items()}
_UNCHANGING = re.compile(
    "news|series|species|data|media|information|feedback|software|staff|sheep|fish|yen|yuan|percent|sec|min"
)
_ADJECTIVE = re.compile("new|unread|more|other|last|old|free|open|total|active|[a-z]{3,}(?:ed|ing|al|able)")
_COUNTED_NOUN = re.compile(
    "(?:warn|meet|sett|rat|book|record|list|build|draw|greet)ing|approval|(?:vari)?able"
)
_ENDS_PHRASE = re.compile(
    "an?|the|of|in|on|at|to|for|from|with|by|per|and|or|but|that|which|who|is|are|was|were|ha(?:s|ve|d)|do|does"
    "|did|will|would|can|cannot|could|may|must|should|not|ago|left|later|before|after|since|until|out|up|as|if"
    "|than|it|you|we|i|they|this|these|now|today|yesterday|here|there|found|sent|read|remains?|exists?|needs?"
    "|wants?|likes?|each|every|about|over|into|so|away|ahead|long|back|[a-z]{3,}ly(?<!reply)(?<!family)"
)
_VERBS = {"are": "is", "were": "was", "have": "has", "do": "does", "remain": "remains", "exist": "exists"}
_VERBS |= {"need": "needs", "want": "wants", "like": "likes"}
_LEADS = {"there are": "there is", "there were": "there was", "these": "this", "those": "that"}
_PHRASE = r"(?: [A-Za-z][a-z]*\b(?!['’-])){1,5}"


def _singular(word: str) -> str:
    if word in _SINGULARS or word in _IRREGULAR or _UNCHANGING.fullmatch(word) or len(word) < 3:
        return _SINGULARS.get(word, word)
    return re.sub("(?:(?<=ss|[cs]h|zz)|(?<=x))es$|(?<![sui])s$", "", re.sub("ies$", "y", word))


def _plural(word: str) -> str:
    if word in _IRREGULAR or _UNCHANGING.fullmatch(word) or len(word) < 3:
        return _IRREGULAR.get(word, word)
    if re.search("[^aeiou]y$", word):
        return word[:-1] + "ies"
    return word + ("es" if re.search("(?:[sxz]|[cs]h)$", word) else "s")


def _counted_noun(words: list[str]) -> int | None:
    """Find the noun among the words after a number: the first plural, or else the last before a verb."""
    noun = None
    for at, word in enumerate(words):
        is_adjective = _ADJECTIVE.fullmatch(word) and not _COUNTED_NOUN.fullmatch(word)
        if (_ENDS_PHRASE.fullmatch(word) and (at or word not in ("like", "likes"))) or (
            is_adjective and noun is not None
        ):
            break
        if _singular(word) != word:
            return at
        noun = noun if is_adjective else at
    return noun


def _cased(word: str, like: str) -> str:
    return word.capitalize() if like[0].isupper() else word


def agree(english: str, count: str, is_one: bool) -> str:
    """Give the noun after the placeholder `count`, and a verb beside them, the number that it stands for."""
    verbs, leads = (table if is_one else {b: a for a, b in table.items()} for table in (_VERBS, _LEADS))

    def agreeing(found: re.Match[str]) -> str:
        words = found[3].split()
        lower = [word.lower() for word in words]
        if (at := _counted_noun(lower)) is None:
            return found[0]
        singular = _singular(lower[at])
        noun = singular if is_one else _plural(singular) if singular == lower[at] else lower[at]
        words[at] = _cased(noun, words[at])
        words[at + 1 : at + 2] = [verbs.get(verb, verb) for verb in words[at + 1 : at + 2]]
        lead = _cased(leads[found[1].lower()], found[1]) + " " if found[1] else ""
        return f"{lead}{found[2]} {' '.join(words)}"

    pattern = rf"(?:\b((?i:{'|'.join(leads)})) )?({re.escape(count)}(?:</\w+>)?)({_PHRASE})"
    return re.sub(pattern, agreeing, english)


def with_ending(english: str, count: str, category: str) -> str:
    """Give the ordinal whose placeholder is `count` the ending of its category, as "nd" for `two`."""
    ending = _ORDINAL_ENDINGS[category]
    return re.sub(rf"(?<={re.escape(count)})(?:st|nd|rd|th)\b", ending, english)


class Counted:
    """`text` has a numeral for each placeholder of a count, and `restore` puts the placeholders back.

    A model knows that 47件 is "47 items", but takes a placeholder for a name, and translates its counter.
    """

    def __init__(self, text: str, counts: Iterable[str]) -> None:
        self.text = text
        self._counts: dict[str, str] = {}
        spare = (numeral for numeral in _NUMERALS if numeral not in text)
        for count, numeral in zip(counts, spare, strict=False):
            self.text, uses = re.subn(_BEFORE + re.escape(count) + _AFTER, numeral, self.text)
            if uses:
                self._counts[numeral] = count

    def restore(self, translation: str) -> str | None:
        """Return None if a numeral has been rewritten, so that its place cannot be found."""
        if not all(numeral in translation for numeral in self._counts):
            return None
        return _NUMERAL.sub(lambda found: self._counts.get(found[0], found[0]), translation)
