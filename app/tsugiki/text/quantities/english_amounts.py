"""English amounts: money, measures, percentages, fractions and ranges."""

import re
from math import gcd

from tsugiki.text.markers import MONEY
from tsugiki.text.quantities import amounts, measures
from tsugiki.text.quantities.amounts import Number, Place, any_of
from tsugiki.text.quantities.english_numbers import (
    CARDINALS,
    ORDINALS,
    after_stop,
    number_at,
    words_for,
)
from tsugiki.text.quantities.measures import Unit
from tsugiki.text.reading.edits import Edit, literal

_FLAGS = re.I | re.A
_WORDS = {word.lower(): unit for word, unit in measures.WORDS["en"].items()}
_SIGN = rf"(?<![A-Za-z$])(?P<sign>{any_of(measures.SIGNS)}) ?"
_SIGN_BEFORE = re.compile(rf"(?P<minus>(?<![^ (])[-−+])?{_SIGN}\Z")
_SIGN_AFTER = re.compile(_SIGN)
_UNIT = re.compile(
    rf"[ -]?(?:(?P<word>(?i:{any_of(_WORDS)}))(?i:s)?"
    rf"|(?P<symbol>{measures.SYMBOL})(?![-'&][A-Za-z]|\.[A-Za-z])"
    r"|(?P<percent>%%|%(?![sd@]\b|[0-9]\$)|(?i:per ?cent))"
    r"(?P<off>(?i: off\b(?! (?:target|course|its|their|from)\b)))?"
    r"|(?P<won>(?<=illion )won|(?<=000 )won))(?:(?<=%)|(?![A-Za-z0-9_]))"
)
_ABBREVIATED = ("s", "min", "h", "ft", "lb", "oz")
_ARTICLE = re.compile(r" [A-Za-z]")
_BEFORE_AMOUNT = re.compile(r"\b(?:an?|at|of|to|and|is|than|draws?) \Z", _FLAGS)

_JOINT = re.compile(r"(?P<dash>[-–~]| [–~] )|[ -](?P<word>to|and|or)[ -]", _FLAGS)
_TWO_ENDS = re.compile(r"\b(?:from|between) (?:about |around )?\Z", _FLAGS)
# In "set pin 3 to 5 V" and "rose by 3 to 5%", the numbers are no range.
_CHANGE = re.compile(
    r"\b(?:(?:(?:re)?set|chang|conver|adjust|increas|decreas|reduc|rais|lower|mov|assign|limit|resiz|scal|round"
    r"|connect|cop[yi]|renam|upgrad|updat)[a-z]* (?:\w+ ){0,3}"
    r"(?<! is )(?<! are )(?<! was )(?<! be )(?<! of )(?<! at )(?<!takes )(?<!took )(?<!needs )"
    r"(?<! by )(?<! in )(?<!for )(?<!about )(?<!within )(?<!every )(?<! to )|(?:rose|fell|up|down) by )\Z",
    _FLAGS,
)
_COUNTED = re.compile(
    r"[ -](?!(?:in|on|at|of|for|and|or|to|by|with|the|when|if|but)\b)(?:[a-z]+ )?"
    r"(?:people|children|men|women|feet|(?!(?:is|as|was|has|this|its|his|wins|loss|plus)\b)[a-z]+s)\b"
    r"|[ -](?:second|minute|hour|day|week|month|year)\b",
    _FLAGS,
)
_NUMBERED = re.compile(
    r"\b(?:pages|steps|lines|rows|columns|chapters|grades|ages|aged|levels|items) \Z", _FLAGS
)
_POSITION = re.compile(
    r"([0-9]{1,4}(?:\.[0-9])?) (?:out )?of ([0-9]{1,4})(?![\w%]|[.,][0-9]| [a-z]+s\b)", _FLAGS
)
_HAS_POSITION = re.compile(
    r"\b(?:step|page|part|slide|question|item|photo|image|file|attempt|rated|rating:?|scored?:?) \Z", _FLAGS
)
_LIST = re.compile(r"[0-9]{1,4}(?:, [0-9]{1,4}){1,20}(?![\w%]|[-.,:/][0-9])")

_FRACTION = re.compile(
    rf"(?:(?P<above>{words_for(1, 9, CARDINALS)})(?P<joint>[ -]))?"
    rf"(?P<below>quarter|{'|'.join(word for word, value in ORDINALS.items() if 3 <= value <= 10)})"
    r"(?P<plural>s)?\b",
    _FLAGS,
)
_A = re.compile(r"(?P<by>\b(?:by|about|nearly|almost|than|over|only) )?\b(?P<a>a) \Z", _FLAGS)
_OF_A_WHOLE = re.compile(
    r" of\b(?! an? (?:hundred|thousand|\w+illion|century|hour)| (?:growth|decline|losses))", _FLAGS
)
_STANDS_ALONE = re.compile(
    r"$|[.,;:!?)]| (?:the|as|that|full|empty|are|were|is|was|have|said|in|to|and|or)\b", _FLAGS
)
_PERIODS = re.compile(r"\b(?:first|last|past|next|previous|for|in|the) \Z", _FLAGS)


def _unit_at(place: Place, number: Number) -> tuple[Unit | None, int]:
    """The unit after a number, and where it ends."""
    text = place.text
    found = _UNIT.match(text, number.end)
    if not found:
        return None, number.end
    if found["word"]:
        unit = _WORDS[found["word"].lower()]
        if unit.name == "min" and "max" in text[max(0, number.end - 30) : number.end + 30].lower():
            return None, number.end
        return unit, after_stop(text, found.end()) if unit.name in _ABBREVIATED else found.end()
    if found["won"]:
        return measures.BY_NAME["KRW"], found.end()
    if sign := found["percent"]:
        unit = {"%": measures.PERCENT, "%%": measures.DOUBLED_PERCENT}.get(sign, measures.SPELLED_PERCENT)
        if found["off"]:
            unit = measures.DISCOUNT._replace(japanese=unit.japanese + "オフ")
        return unit, found.end()
    is_article = (
        found[0] == " A" and _ARTICLE.match(text, found.end()) and not place.before(_BEFORE_AMOUNT, 8)
    )
    is_name = found[0][0] == "-" and len(found["symbol"]) == 1 and found["symbol"].isupper()
    if (
        is_article
        or is_name
        or (len(found["symbol"]) == 1 and text[number.end - 1].isalpha() and found["symbol"].isalpha())
    ):
        return None, number.end
    return measures.symbol_unit(found["symbol"]), found.end()


def _amount_at(place: Place, start: int, sign: str | None) -> tuple[Number, Unit | None, int] | None:
    """A number with the unit that its sign or the words after it give, and where all that ends."""
    number = number_at(place.text, start, place.target, is_money=bool(sign))
    if not number:
        return None
    unit, end = _unit_at(place, number)
    if not sign:
        return number, unit, end
    if unit and unit.marker == MONEY:  # $5 USD
        return number, unit if sign in "$¥" else measures.SIGNS[sign], end
    return number, measures.SIGNS[sign], number.end


def read_amount(place: Place) -> Edit | None:
    text, target = place.text, place.target
    before = place.before(_SIGN_BEFORE, 8)
    if not (read := _amount_at(place, place.start, before and before["sign"])):
        return None
    low, unit, end = read
    start = before.start() if before else place.start
    if before and before["minus"]:
        low = low._replace(sign=before["minus"])
    lead = place._replace(start=start)
    joint = _JOINT.match(text, end)
    sign = joint and _SIGN_AFTER.match(text, joint.end())
    other = joint and _amount_at(place, (sign or joint).end(), sign["sign"] if sign else None)
    if joint and other and not amounts.goes_on(text, other[2]):
        high, last_unit, last = other
        word, has_two_ends = (joint["word"] or "").lower(), lead.before(_TWO_ENDS, 16)
        is_year = not unit and amounts.looks_like_year(text[start:end]) and not (last_unit and joint["dash"])
        may_be_range = amounts.is_range(low, high) and not is_year and (not unit or last_unit in (unit, None))
        if joint["dash"]:
            is_range = may_be_range and bool(unit or last_unit or _is_counted(lead, high))
        else:
            is_range = may_be_range and word == "to" and not has_two_ends and not lead.before(_CHANGE, 50)
            # "Up 2% to 5%" may be a change and its result.
            is_range = (
                is_range
                and (bool(before and last_unit) or not unit)
                and bool(last_unit or _is_counted(lead, high))
            )
        if is_range and (shared := unit or last_unit):
            return measures.measured(start, last, [low, high], shared, target)
        if is_range:
            return amounts.number(
                start, last, amounts.joined([low, high], target), amounts.key_of([low, high])
            )
        if (
            not unit
            and not sign
            and not is_year
            and word
            and (has_two_ends or (word == "or" and may_be_range))
        ):
            unit = last_unit  # between 2 and 8 °C
    if not unit or (end == low.end and amounts.goes_on(text, end)):
        return None
    if amounts.is_argument(text, start, end):
        return literal(start, end, text[start:end])
    return measures.measured(start, end, [low], unit, target)


def _is_counted(place: Place, high: Number) -> bool:
    """Whether something is counted by the pair of numbers, which might otherwise be a score or a code."""
    has_scale = not high.written[-1].isdigit()
    return has_scale or bool(_COUNTED.match(place.text, high.end) or place.before(_NUMBERED, 10))


def read_position(place: Place) -> Edit | None:
    """Read the numbers of "Step 2 of 5" and "pages 3, 12", which a model would take for a date or reorder."""
    found = _POSITION.match(place.text, place.start)
    if found and float(found[1]) <= int(found[2]) and place.before(_HAS_POSITION, 10):
        return amounts.number(*found.span(), f"{found[1]}/{found[2]}", f"{found[1]}/{found[2]}")
    if (found := _LIST.match(place.text, place.start)) and place.before(_NUMBERED, 10):
        output = found[0] if place.target == "en" else found[0].replace(", ", "、")
        return amounts.number(*found.span(), output, found[0].replace(" ", ""))
    return None


def read_fraction(place: Place) -> Edit | None:
    text = place.text
    if not (found := _FRACTION.match(text, place.start)):
        return None
    start, end = found.span()
    above, below = CARDINALS[(found["above"] or "one").lower()], ORDINALS.get(found["below"].lower(), 4)
    is_part, stands_alone = _OF_A_WHOLE.match(text, end), _STANDS_ALONE.match(text, end)
    is_quarter = found["below"].lower() == "quarter"
    if not found["above"]:
        article = place.before(_A, 10)
        is_fraction = bool(article and (is_part or (article["by"] and stands_alone)))
        start = article.start("a") if article else start
    elif found["joint"] == "-":
        is_fraction = True
    elif is_quarter:
        is_fraction = bool(is_part and not place.before(_PERIODS, 10))
    else:
        is_fraction = bool(is_part or stands_alone or found["plural"])
    if not is_fraction or above >= below or gcd(above, below) > 1 or (above > 1) != bool(found["plural"]):
        return None
    return amounts.fraction(start, end, above, below, place.target)
