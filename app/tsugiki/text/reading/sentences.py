"""Where sentences end, in text whose spans are markers and whose marks have their usual form."""

import re
from collections.abc import Iterator

from tsugiki.text.markers import MARKERS
from tsugiki.text.reading.quotes import OPENING, is_quote
from tsugiki.text.scripts import HAN, HIRAGANA, KATAKANA

# While sentences are being found, these tell apart the literal spans that bear on where they end.
ORNAMENT, EMOJI, DIVIDER = "\ue0f0", "\ue0f1", "\ue0f2"

MAX_TOKENS = 100
MAX_CHARACTERS = {"en": 600, "ja": 160, "zh": 120}
STOPS = ".!?。！？‼⁉"
LETTER = re.compile(r"[^\W\d_]")
PARTICLE = "(?:[がをはにのもへ]|と(?!ても)|で(?!も)|です|[的了是和吗])"

_OPENER = re.escape(OPENING)
_EVENT = {
    "en": re.compile(rf"[.!?…]++|[{_OPENER}{DIVIDER}]|{EMOJI}"),
    "ja": re.compile(rf"[。！？‼⁉]++|(?<=[A-Za-z]{{2}})\.(?= )|[{_OPENER}{DIVIDER}]|{EMOJI}"),
}
_EVENT["zh"] = _EVENT["ja"]
_TITLES = re.compile(
    r"(?i:\b(?:mrs?|ms|dr|prof|mt|messrs|rev|capt|lt|col|sgt|gov|sen|e\.g|i\.e|cf|vs|viz|approx))\Z"
)
_BEFORE_NUMBER = re.compile(
    r"(?i:\b(?:nos?|figs?|vol|pp?|ch|sec|art|eq|ext|tel|ca|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec))\Z"
)
_ABBREVIATION = re.compile(
    r"(?:(?i:\b(?:etc|inc|ltd|co|corp|jr|sr|st|ave|blvd|rd|dept|univ|al|bros|ph\.d|ft|lbs?|oz|min|hrs?|esp"
    r"|jan|feb|apr|aug|sept?|oct|nov|dec|tues?|thur?s?|fri|(?:[a-z]\.)+[a-z]))"
    r"|(?<![\w'])[A-HJ-Z]|\b(?:Gen|Rep|Mon|v))\Z"
)
_STARTER = re.compile(
    r" \"?(?:I|He|She|It|We|You|They|The|This|That|These|Those|There|Then|But|And|So|An?|My|His"
    r"|Her|Our|Your|Their|What|When|Where|Who|Why|How|If|In"
    r"|Please|Do|Don't|Did|Is|Are|Can|Let|However|After|See)\b(?!\.)"
)
_REPORTED = re.compile(
    r" (?:[\w.]{1,20} ){1,3}"
    r"(?:said|says|asked|asks|cried|shouted|yelled|replied|answered|exclaimed|whispered)\b"
)
_QUOTATIVE = re.compile("って|と(?:[、言思聞尋叫訊]|い[うっいわ]|は|か)|なんて[言思]")
_GOES_ON = {"ja": re.compile(f" ?[{HIRAGANA}、。！？]"), "zh": re.compile(" ?[的，、。！？]")}
_PARTICLE = re.compile(f" ?(?:{PARTICLE}|[、，。！？])")
# A colon that brings in what someone said is part of the sentence.
_COLON = {
    "en": re.compile(r'(?<!said)(?<!says)(?<!asked):(?= (?!"[A-Z]))'),
    "ja": re.compile("(?<![0-9])：|：(?![0-9])"),
}
_COLON["zh"] = re.compile("(?<![0-9说說道问問])：")
_LABEL = {
    "en": re.compile(r"\S+(?: \S+){0,4} ?"),
    "ja": re.compile("[^、]{1,16}"),
    "zh": re.compile("[^，]{1,12}"),
}
_TOKEN = re.compile(r"\w+|\S")
# Places to cut an overlong sentence, best first.
_CUTS = [
    re.compile(pattern)
    for pattern in (
        "[;:；：…—]",
        "[,、，]",
        " (?=(?:and|but|or|so|because|which|when|while|then) )|(?:ます|ました|です|でした)(?![がかのねよ])",
        f" |(?:て|から|ので|けど)(?=[{HAN}{KATAKANA}]|そ[しれ])",
        f"[{HIRAGANA}](?=[{HAN}{KATAKANA}])|了",
        r"\W",
    )
]


def _stop_ends_english(text: str, start: int, end: int) -> bool:
    following = text[end : end + 2]
    if following[:1] in (ORNAMENT, EMOJI):
        return True
    if following[:1] != " " or following[1:] in (".", ",", "!", "?"):
        return False
    if text[start:end] != ".":
        return not text.startswith(("..", "…"), start) or (
            following[1:].isupper() and text[end : end + 3] != " I "
        )
    before = text[max(0, start - 12) : start]
    if _TITLES.search(before):
        return False
    if (following[1:].isdigit() or following[1:] in MARKERS) and _BEFORE_NUMBER.search(before):
        return False
    return not _ABBREVIATION.search(before) or bool(_STARTER.match(text, end))


def _pair_ends(text: str, opening: int, closing: int, alone: bool, language: str) -> bool:
    """Whether a sentence ends with this pair; `alone` says that it also began with it."""
    last, after = text[closing - 1], closing + 1
    if not (alone or is_quote(text[opening])):
        return False
    following = text[after : after + 2].lstrip()[:1]
    if language == "en":
        if last not in STOPS or text[after : after + 1] != " " or following.islower():
            return False
        return last == "." or following == '"' or not _REPORTED.match(text, after)
    if last in STOPS:
        return not _GOES_ON[language].match(text, after)
    return alone and following == text[opening] == "「" and ("ぁ" <= last <= "ゖ" or last in "ー～…")


def _emoji_ends(text: str, at: int, language: str) -> bool:
    following = text[at + 1 : at + 3]
    if language == "en":
        return following.lstrip()[:1].isupper() and text[max(0, at - 2) : at] != "I "
    return not _PARTICLE.match(text, at + 1) and text[at - 1 : at] not in "がをはにのとへ的我个"


def _ends(text: str, start: int, end: int, pairs: dict[int, int], language: str) -> Iterator[int]:
    search, at, began = _EVENT[language].search, start, start
    while event := search(text, at, end):
        first, at = event.span()
        if event[0] == DIVIDER:
            yield first
            ends = True
        elif event[0] == EMOJI:
            ends = _emoji_ends(text, first, language)
        elif first in pairs:
            at = pairs[first] + 1
            ends = _pair_ends(
                text, first, at - 1, first - began <= 1 and not text[began:first].strip(), language
            )
        elif event[0] in OPENING:
            ends = False
        elif language == "en" or event[0] == ".":
            ends = _stop_ends_english(text, first, at)
        else:
            ends = event[0] == "。" or not _QUOTATIVE.match(text, at)
        if ends:
            yield at
            began = at
    yield end


def _cut(text: str, start: int, end: int, pairs: dict[int, int], language: str) -> int:
    """Where the first piece of `start:end` ends: at `end`, unless that is too long to translate."""
    limit = min(end, start + MAX_CHARACTERS[language])
    if language == "en" and limit - start > MAX_TOKENS:
        tokens = list(_TOKEN.finditer(text, start, limit))
        limit = tokens[MAX_TOKENS].start() if len(tokens) > MAX_TOKENS else limit
    if limit == end:
        return end
    cut = limit
    for pattern in _CUTS:
        if places := [found.end() for found in pattern.finditer(text, (2 * start + limit) // 3, limit)]:
            cut = places[-1]
            break
    # Never inside a pair: before it, or after it if it comes first.
    opening = next((at for at in range(start, cut) if pairs.get(at, 0) >= cut), None)
    return cut if opening is None else opening if opening > start else pairs[opening] + 1


def label_end(text: str, start: int, end: int, pairs: dict[int, int], language: str) -> int | None:
    """Where the label of "Error: no file" or "Last changed by: %s" ends. Its colon must not move."""
    colon = _COLON[language].search(text, start + 1, end)
    if (
        not colon
        or colon.end() == end
        or any(pairs.get(at, 0) > colon.start() for at in range(start, colon.start()))
    ):
        return None
    is_short = bool(_LABEL[language].fullmatch(text, start, colon.start()))
    return colon.end() if is_short or not LETTER.search(text, colon.end(), end) else None


def sentence_ranges(
    text: str, start: int, end: int, pairs: dict[int, int], language: str
) -> list[tuple[int, int]]:
    """Cut `start:end` into sentences, without the spaces between. No cut falls inside one of `pairs`."""
    ranges = []
    for stop in _ends(text, start, end, pairs, language):
        while start < stop:
            if text[start] == " ":
                start += 1
                continue
            cut = _cut(text, start, stop, pairs, language)
            ranges.append((start, start + len(text[start:cut].rstrip(" "))))
            start = cut
    return ranges
