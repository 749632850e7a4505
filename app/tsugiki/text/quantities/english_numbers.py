"""English numbers, in figures or spelled out."""

import re
from decimal import Decimal

from tsugiki.text.quantities import amounts
from tsugiki.text.quantities.amounts import DECIMAL, Number, Place
from tsugiki.text.reading.edits import Edit

_CARDINALS = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
).split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SCALES = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
_MONEY_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}
_IRREGULAR_ORDINALS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth"},
    **{"eight": "eighth", "nine": "ninth", "twelve": "twelfth"},
}

CARDINALS = {word: value for value, word in enumerate(_CARDINALS)}
CARDINALS |= {word: 20 + 10 * at for at, word in enumerate(_TENS)} | _SCALES
ORDINALS = {
    _IRREGULAR_ORDINALS.get(word) or re.sub("y$", "ie", word) + "th": value
    for word, value in CARDINALS.items()
}
_DECADES = {word[:-1] + "ies": CARDINALS[word] for word in _TENS}
_VALUES = CARDINALS | ORDINALS | _DECADES


def words_for(low: int, high: int, among: dict[str, int] = CARDINALS | ORDINALS) -> str:
    return rf"(?:{'|'.join(word for word, value in among.items() if low <= value <= high)})\b"


# A number may go on only after a cardinal, and never into a part that belongs to the next number.
_ON = r"(?<!st|nd|rd|th)[ -]"
_UNIT = rf"(?!(?<= )second\b(?! (?:of|century|floor|birthday))){words_for(1, 9)}"
_TENS_AND_UNIT = rf"{words_for(20, 90)}(?:{_ON}{_UNIT}(?!(?<= [a-z]{{3}})-|(?<= [a-z]{{4}})-))?"
_BELOW_100 = rf"(?:{_TENS_AND_UNIT}|{words_for(1, 19)})"
_HUNDREDS = rf"(?:{_ON}hundred(?:th)?\b(?: (?:and )?(?>{_BELOW_100})(?![ -]hundred))?)"
_GROUP = rf"(?>{_BELOW_100}{_HUNDREDS}?)"
_SCALE = words_for(1000, 10**12)
_DIGIT = words_for(0, 9, CARDINALS)
_HEAD = (
    rf"(?:half an?|(?:a )?quarter of a|an?|{_BELOW_100} and a half)(?= {_SCALE})"
    rf"|(?:{_BELOW_100}|zero) point(?: {_DIGIT}){{1,6}}|{_GROUP}|(?:a|{DECIMAL}){_HUNDREDS}|{DECIMAL}"
)
_FIRST_GROUP = re.compile(rf"(?:{_HEAD})(?:[ -](?P<scale>{_SCALE}))?", re.I | re.A)
_NEXT_GROUP = re.compile(rf"(?<!th),? (?:and )?{_GROUP}(?:[ -](?P<scale>{_SCALE}))?", re.I | re.A)
_YEAR = re.compile(
    rf"(eighteen|nineteen|twenty)[ -]({_TENS_AND_UNIT}|{words_for(10, 19)}|oh[ -]{_DIGIT})"
    r"(?![-\w]| (?:hundred|thousand|\w+illion|dollar|cent|year))",
    re.I | re.A,
)
_FIRST_MODERN_YEAR, _CUE_LETTERS = 1800, 24
_YEAR_CUES = r"in|since|until|till|year|circa|ca?\.|AD|A\.D\."
_BEFORE_A_YEAR = re.compile(rf"\b(?:{_YEAR_CUES}) \Z", re.I)
_BEFORE_A_LONG_YEAR = re.compile(
    rf"(?:\b(?:{_YEAR_CUES}|by|before|after|around|fiscal|(?:from|between)(?: \d{{4}} (?:to|and))?) |\()\Z",
    re.I,
)
_ERA = re.compile(r" (?:AD|BCE?|CE|A\.D|B\.C)\b")
_RANGE_END = re.compile(
    rf"(?: to | or | and | ?[-–] ?)[$£€¥]?({DECIMAL}|{words_for(1, 90, CARDINALS)})"
    rf" ({words_for(100, 10**12)})",
    re.I | re.A,
)
_RANGE = re.compile(rf"({DECIMAL})[-–]({DECIMAL}) ({_SCALE})", re.I | re.A)
_ENDING = re.compile(r"(?:(?P<th>st|nd|rd|th|ST|ND|RD|TH)|(?<=0)'?s)(?![A-Za-z0-9])")
_MONEY_SCALE = re.compile(rf" ?({'|'.join(_MONEY_SCALES)})\b", re.I | re.A)
_SIGNED = re.compile(rf"([-−+±]?)({DECIMAL}|\.[0-9]{{1,9}}(?![0-9]))")
_ENDS_SENTENCE = re.compile(
    r"\.(?:\s*$|[\"”]| +[\"“]?(?![A-Z]{2,4}\b|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
    r"|Eastern|Pacific|Central|(?:[A-Z][a-z]+ ){1,2}[Tt]ime\b"
    r"|(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? [0-9])[A-Z])"
)
_AND_A_HALF = re.compile(r"[ -]and[ -]a[ -]half\b", re.I)
_PARTS = re.compile(r"[a-z]+|[0-9][0-9,.]*")

# Where a spelled number may start. A scale word alone, as in "a few hundred", is no exact number.
SPELLED_START = (
    rf"(?=[A-Za-z]++\b)(?i:{words_for(0, 90, _VALUES)}"
    rf"|(?:half an?|(?:a )?quarter of a|a) {words_for(100, 10**12)})"
)


def value_of(phrase: str) -> Decimal:
    """The value of one group, such as "two hundred and five thousand"."""
    value, place = Decimal(0), Decimal(1)
    for part in _PARTS.findall(phrase.lower()):
        if part in ("half", "quarter"):
            value += Decimal("0.5" if part == "half" else "0.25")
        elif part == "point":
            place /= 10
        elif part[0].isdigit():
            value = Decimal(part.replace(",", ""))
        elif _VALUES.get(part, 0) >= 100:
            value = (value or Decimal(phrase[0] in "aA")) * _VALUES[part]
        elif part in _VALUES:
            value += _VALUES[part] * place
            place = place / 10 if place < 1 else place
    return value


def _read_groups(text: str, start: int) -> tuple[Decimal, int] | None:
    group = _FIRST_GROUP.match(text, start)
    if not group:
        return None
    value = value_of(group[0])
    while group["scale"] and (following := _NEXT_GROUP.match(text, group.end())):
        is_list = following[0].startswith(",") and "hundred" not in following[0] and not following["scale"]
        if is_list or value_of(following[0]) >= _VALUES[group["scale"].lower()]:
            break
        group = following
        value += value_of(group[0])
    if group["scale"] and text.startswith(" and a half", group.end()):
        return value + _VALUES[group["scale"].lower()] // 2, group.end() + len(" and a half")
    return value, group.end()


def _shared_scale(text: str, end: int, value: Decimal) -> int:
    """The scale that the 5 of "5 to 10 million" takes from the range's other end."""
    other = _RANGE_END.match(text, end)
    return _VALUES[other[2].lower()] if other and value < value_of(other[1]) <= value * 10 else 1


def after_stop(text: str, end: int) -> int:
    """Where an abbreviation that reaches `end` ends: after its full stop, unless the sentence needs that."""
    return end + (
        text.startswith(".", end) and not text.startswith("..", end) and not _ENDS_SENTENCE.match(text, end)
    )


def number_at(text: str, start: int, target: str, is_money: bool = False) -> Number | None:
    """Read a cardinal number of any size, with its scale word. After a currency sign, 5m is five million."""
    figures = _SIGNED.match(text, start)
    sign = figures[1] if figures else ""
    if figures and figures[2][0] == ".":
        return Number(figures.end(), Decimal(figures[2]), figures[2], sign)
    if not (read := _read_groups(text, start + len(sign))):
        return None
    value, end = read
    if not figures and _PARTS.findall(text[start:end].lower())[-1] in ORDINALS:
        return None
    if value < 100 and (half := _AND_A_HALF.match(text, end)):
        value, end = value + Decimal("0.5"), half.end()
    if is_money and (short := _MONEY_SCALE.match(text, end)):
        value, end = value * _MONEY_SCALES[short[1].lower()], short.end()
    scale = _shared_scale(text, end, value)
    if figures and end == figures.end() and scale == 1:
        return Number(end, value, figures[2], sign)
    return Number(end, value * scale, amounts.write_amount(value * scale, target), sign)


def read_spelled(place: Place) -> Edit | None:
    """Read the spelled number at `place`; None if it stays a word."""
    text, start, _, target, _ = place
    if year := _YEAR.match(text, start):
        figures = amounts.plain(value_of(year[1]) * 100 + value_of(year[2]))
        return amounts.year(amounts.number(start, year.end(), figures, figures))
    if read := _read_groups(text, start):
        value, end = read
        value *= _shared_scale(text, end, value)
    else:
        word = _PARTS.findall(text[start : start + 12].lower())[0]
        if word not in _VALUES:
            return None
        value, end = value_of(word), start + len(word)
    if amounts.is_small(amounts.plain(value)):
        return None
    last = _PARTS.findall(text[start:end].lower())[-1]
    edit = amounts.amounts(start, end, [value], target)
    return edit._replace(text=edit.text + ("th" if last in ORDINALS else "s" if last in _DECADES else ""))


def read_figures(place: Place, figures: str) -> Edit:
    """Read `figures` with its scale word. Every ordinal ending becomes "th", a word of its own."""
    text, start, _, target, _ = place
    end = start + len(figures)
    sign = figures[0] if figures[0] in "-−+±" else ""
    if scaled := _RANGE.match(text, start):
        ends = [value_of(f"{scaled[side]} {scaled[3]}") for side in (1, 2)]
        return amounts.amounts(start, scaled.end(), ends, target)
    if (value := amounts.decimal_value(figures[len(sign) :])) is not None:
        if (read := _read_groups(text, start + len(sign))) and read[1] > end:
            return amounts.amounts(start, read[1], [read[0]], target, sign)
        if (scale := _shared_scale(text, end, value)) > 1:
            return amounts.amounts(start, end, [value * scale], target, sign)
    edit = amounts.copied_figures(start, figures)
    if ending := _ENDING.match(text, end):
        suffix = ending[0] if edit.span is None else "th" if ending["th"] else "s"
        return edit._replace(end=ending.end(), text=edit.text + suffix)
    if text[end : end + 1].isalpha():
        return edit._replace(text=edit.text + " ")  # 50km, 5pm
    return amounts.year(edit) if _is_year(text, start, figures) else edit


def _is_year(text: str, start: int, figures: str) -> bool:
    """Only the words around an early year tell it from a port, a size or a code, such as 587 or 1024."""
    if not amounts.looks_like_year(figures):
        return False
    if not figures.isdigit() or (int(figures) >= _FIRST_MODERN_YEAR and int(figures) % 1000):
        return True
    cue = _BEFORE_A_LONG_YEAR if int(figures) >= 1000 else _BEFORE_A_YEAR
    return bool(
        cue.search(text, max(0, start - _CUE_LETTERS), start) or _ERA.match(text, start + len(figures))
    )
