"""English dates and times on the clock."""

import re

from tsugiki.text.quantities.amounts import Place
from tsugiki.text.quantities.english_numbers import CARDINALS, ORDINALS, after_stop, value_of, words_for
from tsugiki.text.quantities.times import (
    AM,
    EVENING,
    MONTHS,
    MORNING,
    NIGHT,
    PM,
    WEEKDAYS,
    Clock,
    Date,
    clock_edit,
    written_clocks,
)
from tsugiki.text.reading.edits import Edit

_MONTH_NUMBERS = {name[:3].lower(): number for number, name in enumerate(MONTHS, 1)}
_WEEKDAY_NUMBERS = {name[:3].lower(): number for number, name in enumerate(WEEKDAYS, 1)}
_MONTH = rf"(?P<month>(?:{'|'.join(MONTHS)}|sept|{'|'.join(_MONTH_NUMBERS)})\b)"
_STOP = r"(?:(?<=\b[a-z]{3})(?<!may)\.|(?<=sept)\.)?"  # of an abbreviation
_WEEKDAY = rf"(?:\b(?P<weekday>{'|'.join(WEEKDAYS)}|(?-i:Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)\.?),? )?"
_FIGURES = r"(?:[12][0-9]|3[01]|0?[1-9])(?:st|nd|rd|th)?\b"
_DAYS = (
    rf"(?P<day>{_FIGURES}|(?:(?:twenty|thirty)[ -])?{words_for(1, 30, ORDINALS)})"
    rf"(?: ?[-–] ?(?P<last>{_FIGURES})(?!:| ?[ap]\.?m\b| {_MONTH.replace('?P<month>', '')} [0-9]{{1,2}}\b))?"
)
_ENDS = r"(?![\w%°]|[.,:/-][0-9])"
_YEAR = rf"(?P<year>[12][0-9]{{3}}|[5-9][0-9]{{2}}(?! [a-z]+s\b)){_ENDS}"
_FLAGS = re.I | re.A

_MONTH_BEFORE = re.compile(
    rf"(?P<in>\bin )?(?P<date>{_WEEKDAY}\b{_MONTH}{_STOP}(?P<joint> the | of |,? ))\Z", _FLAGS
)
_MAY_BE_MONTH = re.compile("|".join(_MONTH_NUMBERS), _FLAGS)
_AFTER_MONTH = re.compile(
    rf"{_DAYS}(?:(?:, ?| | of ){_YEAR}|{_ENDS}(?! ?[ap]\.?m\b| (?:percent|\w+illion)))", _FLAGS
)
_YEAR_ALONE = re.compile(_YEAR)
_DAY_FIRST = re.compile(
    rf"{_DAYS}(?P<joint> of |[ -]){_MONTH}(?:{_STOP}(?:,? |-){_YEAR}"
    r"|(?!\.? [0-9]{1,2}\b(?!:)| (?:be|not|have|I)\b))",
    _FLAGS,
)
_BEFORE_DAY = re.compile(rf"{_WEEKDAY}(?:\bthe )?\Z", _FLAGS)
_OBJECT = re.compile(r" (?!(?:is|was|marks)\b)(?:people|[a-z]+s)\b")

_HOUR = rf"(?:[01]?[0-9]|2[0-4])(?![0-9])|{words_for(1, 12, CARDINALS)}"
_MINUTES = (
    rf"{words_for(20, 50, CARDINALS)}(?:[ -]{words_for(1, 9, CARDINALS)})?|{words_for(10, 19, CARDINALS)}"
)
_PARTS = {"a": AM, "p": PM, "morning": MORNING, "afternoon": PM, "evening": EVENING, "night": NIGHT}
_CLOCK = re.compile(
    rf"(?P<hour>{_HOUR})(?:(?P<colon>:|\.(?=[0-9]{{2}} ?[ap]\.?m\b))(?P<minute>[0-5][0-9])"
    rf"|(?<=[a-z])[ -](?P<spoken>{_MINUTES}|oh[ -]{words_for(1, 9, CARDINALS)}))?(?![0-9]|[.,:/][0-9])"
    r"(?P<sharp> o'clock)?"
    r"(?: ?(?P<half>[ap])(?:\. ?)?m\b"
    r"| (?:in the|at(?= night)) (?P<part>morning|afternoon|evening|night)\b(?! [a-z]+s\b))?",
    _FLAGS,
)
_OFFSET = re.compile(
    rf"(?P<minutes>{_MINUTES}|{words_for(1, 9, CARDINALS)}|[1-5]?[0-9]|quarter)(?P<named> minutes?)?"
    r"[ -](?P<way>past|after|to|till|before)[ -]",
    _FLAGS,
)
_HALF_PAST = re.compile(r"\bhalf[ -]past[ -]\Z", _FLAGS)
_ARTICLE = re.compile(r"(?:\ba )?\Z", _FLAGS)
_SAYS_WHEN = re.compile(
    r"(?:\b(?:at|by|until|till|around|about|before|after|is|was|now|from|to)|'s) \Z", _FLAGS
)
_SAYS_TIME = re.compile(r"\b(?:at|until|it is|it was|it's) \Z", _FLAGS)
_COUNTS_NOTHING = re.compile(
    r"\s*(?:$|[.,;:!?)\"](?![0-9]))| (?:on|in|at|and|or|but|so|to|every|this|that"
    r"|tomorrow|today|tonight|yesterday"
    r"|last|next|now|sharp|when|by|for|from|the|as|with|already|train|bus)\b",
    _FLAGS,
)
_STARTS_SPAN = re.compile(r"\b(?:from|between|at) \Z", _FLAGS)
_DASH = re.compile(" ?[-–—~] ?")
_TO = re.compile(" (?:to|and|or|until|till) ", _FLAGS)


def _number(words: str | None) -> int:
    return int(value_of(re.sub("(?<=[0-9])[A-Za-z]+", "", words))) if words else 0


def _date(start: int, end: int, parts: dict[str, str | None], target: str) -> Edit | None:
    month, weekday = ((parts.get(name) or "")[:3].lower() for name in ("month", "weekday"))
    year, day, last = (_number(parts.get(name)) for name in ("year", "day", "last"))
    date = Date(year, _MONTH_NUMBERS[month], day, last, _WEEKDAY_NUMBERS.get(weekday, 0))
    # In small letters, these are other words unless the rest is unmistakable.
    is_word = parts["month"] in ("may", "march", "mar", "august", "dec", "oct", "sep") and not (
        year or re.fullmatch("[0-9]+[a-z]+", parts.get("day") or "") or parts.get("joint") == " of "
    )
    return date.edit(start, end, date.written(target)) if date.exists and not is_word else None


def _read_after_month(place: Place) -> Edit | None:
    text, start = place.text, place.start
    before = place.before(_MAY_BE_MONTH, 14) and place.before(_MONTH_BEFORE, 32)
    if not before:
        return None
    parts = before.groupdict() | {"joint": None}
    if before["joint"] in (" ", " the ") and (found := _AFTER_MONTH.match(text, start)):
        is_bare = not found["year"] and found["day"].isdigit()
        is_verb = before["month"] in ("May", "March") and not text[
            max(0, before.start("month") - 2) : before.start("month")
        ].strip(" .!?")
        counts = is_bare and (before["in"] or is_verb) and _OBJECT.match(text, found.end())
        is_adjective = found["day"][0].isalpha() and not _COUNTS_NOTHING.match(text, found.end())
        if not (counts or (is_adjective and not found["year"] and before["in"])):
            return _date(before.start("date"), found.end(), parts | found.groupdict(), place.target)
    elif before["joint"] != " the " and (found := _YEAR_ALONE.match(text, start)):
        parts |= {"year": found[0], "weekday": None}
        return _date(before.start("month"), found.end(), parts, place.target)
    return None


def read_date(place: Place) -> Edit | None:
    found = _DAY_FIRST.match(place.text, place.start)
    if found and (found["joint"] == " of " or found["day"][0].isdigit()):
        is_share = found["joint"] == " of " and found["day"].isdigit() and not found["year"]
        if not is_share and (before := place.before(_BEFORE_DAY, 16)):
            return _date(before.start(), found.end(), before.groupdict() | found.groupdict(), place.target)
    return _read_after_month(place)


def _clock_at(text: str, start: int) -> tuple[Clock, re.Match[str], int] | None:
    """Any hour that could be a time, with the match and where it ends."""
    found = _CLOCK.match(text, start)
    if not found:
        return None
    minute = found["minute"] or found["spoken"]
    part = _PARTS.get((found["half"] or found["part"] or "").lower(), "")
    clock = Clock(
        _number(found["hour"]), _number(minute) if minute else None, part, False, bool(found["colon"])
    )
    return clock, found, after_stop(text, found.end()) if found["half"] else found.end()


def _is_certain(clock: Clock, found: re.Match[str]) -> bool:
    """A bare "six" or "six o'clock" stays in words, as 6時 does."""
    if found["part"]:
        return clock.hour <= 12 and (clock.hour > 1 or found["hour"] == "1" or clock.minute is not None)
    return bool(found["half"] or clock.has_colon or (found["sharp"] and clock.hour > 12))


def _read_offset(place: Place) -> Edit | None:
    """Read "half past seven", "a quarter to six" and "ten minutes past two"."""
    text = place.text
    half, offset = place.before(_HALF_PAST, 10), _OFFSET.match(text, place.start)
    read = _clock_at(text, offset.end() if offset and not half else place.start) if half or offset else None
    if not read or read[0].minute is not None or not 1 <= read[0].hour <= 12:
        return None
    clock, found, end = read
    start = place.start
    if half:
        start, clock = half.start(), clock._replace(minute=30, is_half=True)
    elif offset:
        way, is_quarter = offset["way"].lower(), offset["minutes"].lower() == "quarter"
        minutes = 15 if is_quarter else _number(offset["minutes"])
        ends = clock.part or found["sharp"] or _COUNTS_NOTHING.match(text, end)
        # "Five to six" is a range, and "ten to one" gives odds.
        is_time = (
            is_quarter or way == "past" or (offset["named"] and (way != "to" or place.before(_SAYS_TIME, 8)))
        )
        is_time = is_time or (
            minutes in (5, 10, 20, 25) and clock.hour not in (1, minutes + 1) and place.before(_SAYS_TIME, 8)
        )
        if not (ends and is_time and minutes):
            return None
        if is_quarter and (article := place.before(_ARTICLE, 2)):
            start = article.start()
        if way in ("past", "after"):
            clock = clock._replace(minute=minutes)
        else:
            part = {AM: PM, PM: AM}.get(clock.part, clock.part) if clock.hour == 12 else clock.part
            clock = Clock(clock.hour - 1 or 12, 60 - minutes, part)
    return clock_edit(start, end, [clock], clock.written(place.target))


def read_clock(place: Place) -> Edit | None:
    text, start, target = place.text, place.start, place.target
    if edit := _read_offset(place):
        return edit
    if not (read := _clock_at(text, start)):
        return None
    clock, found, end = read
    clocks, is_time = [clock], _is_certain(clock, found)
    if found["spoken"] and not is_time:
        is_time = bool(place.before(_SAYS_WHEN, 8) and _COUNTS_NOTHING.match(text, end))
    joint = _DASH.match(text, end) or _TO.match(text, end)
    if joint and (other := _clock_at(text, joint.end())) and _is_certain(*other[:2]):
        last, is_dash = other[0], joint.re is _DASH
        if is_time or (last.part and (is_dash or place.before(_STARTS_SPAN, 8))):
            is_time = True
            # 3 to 5 p.m. starts in the afternoon, and 9 to 5 p.m. in the morning.
            if not clock.part and last.part and clock.hour <= 12 and joint[0] != " or ":
                other_half = AM if last.is_after_noon else PM
                clocks = [clock._replace(part=last.part if clock.hour % 12 <= last.hour % 12 else other_half)]
            if is_dash:
                clocks, end = [*clocks, last], other[2]
    if not is_time or text[end : end + 1].isalnum():
        return None
    is_copied = len(clocks) == 1 and clock.has_colon and not clocks[0].part
    return clock_edit(start, end, clocks, text[start:end] if is_copied else written_clocks(clocks, target))
