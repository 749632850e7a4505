"""English that is written in capitals, which the models must see as it would be in small letters."""

import re

# Short names that would be other words, or no word that a model knows, in small letters.
_ACRONYMS = frozenset(
    """
    AI AIDS AM API ASAP ASCII BIOS CAD CEO CIA CPU DNA DOS EU FAQ FBI GPU GUI HDMI ID IO IP ISO JPEG JSON
    LAN LED NASA NATO OK OS PIN PM RAID RAM ROM SIM UAE UFO UI UK UN UNESCO UNIX URI URL USA USB
    UTC UUID VAT VIP WAN XML
    """.split()  # noqa: SIM905
)
_SHORT_WORDS = frozenset(
    "ADD ALL AND BUY BYE DAY END GO HI HOT NEW NO NOW OFF ON OR OUT RUN SET TOP WHY WIN YES YOU".split()  # noqa: SIM905
)
_TITLES = frozenset(["MR", "MRS", "MS", "DR"])
_TWO_CAPITALS = re.compile("[A-Z]{2}")
_WORD = re.compile(r"(?<![^\W\d_])(?<![A-Z][.&])[A-ZÀ-ÖØ-Þ]++(?:'[A-Z]{1,2}+)?(?![^\W\d_]|[.&][A-Z])")
_VOWEL = re.compile("[AEIOUYÀ-Ý]")
# Among small letters, capitals are mostly names and keywords. These are emphasis.
_EMPHASIS = re.compile(
    r"(?<![\w'])[A-Z][A-Z']{0,30}+(?:,? [A-Z][A-Z']{0,30}+(?!\w)){3,}+"
    r"|\b(?:(?:DO|MUST|SHALL|SHOULD|WILL) NOT|DON'T|CANNOT|MUST|SHOULD|NEVER|ALWAYS|PLEASE|VERY|REALLY)\b"
    r"|(?:(?<=\b[Dd]o )|(?<=\b(?:did|are|may|can) )"
    r"|(?<=\b(?:does|will|must) )|(?<=ould )|(?<=\bis ))NOT(?= [a-z])"
    r"|^(?:WARNING|CAUTION|DANGER|NOTE|NOTICE|IMPORTANT|ERROR|ATTENTION|TIP)(?=[:!])"
)
_PROSE = re.compile(r"\b(?:THE|THIS|THAT|YOUR?|WE|OUR|OF|ARE|BE|ANY|PLEASE|MY|IT|AN?|AT|FOR|DO)\b")


def _small(found: re.Match[str]) -> str:
    word, text, (start, end) = found[0], found.string, found.span()
    if word in _TITLES:
        return word.title()
    if len(word) == 1:
        return "a" if word == "A" and text[end : end + 1] == " " else word
    if word.startswith("I'"):
        return word.capitalize()
    is_name = word in ("US", "IT", "WHO") and text.endswith("THE ", 0, start)
    is_verb = word == "AM" and (text.endswith("I ", 0, start) or text.startswith(" I", end))
    stays = is_name or (word in _ACRONYMS and not is_verb) or not _VOWEL.search(word)
    return word if stays else word.lower()


def in_small_letters(sentence: str) -> str:
    """Return a sentence as it would usually be written, one character for one."""
    if not _TWO_CAPITALS.search(sentence):
        return sentence
    if sentence.isupper():
        words = _WORD.findall(sentence)
        if len(words) == 1 and len(words[0]) < 4 and words[0] not in _SHORT_WORDS:
            return sentence
        small = _WORD.sub(_small, sentence)
    else:
        small = _EMPHASIS.sub(
            lambda run: (
                _WORD.sub(_small, run[0]) if run[0].count(" ") < 3 or _PROSE.search(run[0]) else run[0]
            ),
            sentence,
        )
    return sentence[0] + small[1:]
