"""Japanese and Chinese dates, years of an era and times on the clock."""

import re

from tsugiki.text.markers import DATE, TIME
from tsugiki.text.quantities import amounts
from tsugiki.text.quantities.amounts import Place
from tsugiki.text.quantities.han_numbers import UP_TO_99, integer
from tsugiki.text.quantities.times import (
    AM,
    EVENING,
    JAPANESE_WEEKDAYS,
    MORNING,
    NIGHT,
    PM,
    Clock,
    Date,
    clock_edit,
    written_clocks,
)
from tsugiki.text.reading.edits import Edit

# Each era's first year, and the last number that is used with it.
_ERAS = {"明治": (1868, 45), "大正": (1912, 15), "昭和": (1926, 64), "平成": (1989, 40), "令和": (2019, 99)}
_ERAS |= {"民国": (1912, 199), "民國": (1912, 199)}
_ERA = f"(?P<era>{'|'.join(_ERAS)}) ?"
_ERA_YEAR = f"(?:元|1[0-9]{{2}}|{UP_TO_99})"
_YEAR = "(?:[12][0-9]{3}|[5-9][0-9]{2}|[一二][〇零一二三四五六七八九]{3})"
_DASH = " ?[-–~～〜] ?"
_ERA_BEFORE = re.compile(rf"{_ERA}\Z")
# The era of 昭和45年から50年まで goes for both years.
_ERA_EARLIER = re.compile(
    rf"{_ERA}(?P<first>{_ERA_YEAR})年度?(?:{UP_TO_99}月)?(?:{UP_TO_99}日)?(?:(?P<dash>{_DASH})|から|より)\Z"
)
_UNTIL = re.compile(f"{_ERA_YEAR}年度?(?:まで|にかけ|{UP_TO_99}月)")
_IN_ERA = re.compile(
    rf"(?P<year>{_ERA_YEAR})(?:{_DASH}(?P<last>{_ERA_YEAR}))?(?: ?[(（]{_YEAR}[)）])? ?"
    rf"(?P<unit>年)(?P<decade>代)?(?!間)(?: ?[(（](?:西暦)?{_YEAR}年?[)）])?"
)
_IN_FIGURES = re.compile(rf"(?P<year>{_YEAR}) ?(?P<unit>年)(?P<gloss> ?[(（]{_ERA}{_ERA_YEAR}年?[)）])?")
_WEEKDAY = f"(?P<weekday>[{JAPANESE_WEEKDAYS}](?:曜日?|(?=[)）]))|(?:星期|周|週|礼拜)[一二三四五六日天])"
_MONTH_AND_DAY = re.compile(
    rf"[ の]?(?P<month>{UP_TO_99}) ?月(?:[ の]?(?P<day>{UP_TO_99})"
    rf"(?:(?: ?[日号號])?{_DASH}(?P<last>{UP_TO_99}))?"
    rf" ?(?:日(?![間间分元])|(?P<chinese>[号號]))(?: ?(?P<open>[(（])?{_WEEKDAY}(?(open)[)）]))?|份)?"
)

_PARTS = {
    "ja": {"午前": AM, "午後": PM, "朝": MORNING, "早朝": MORNING, "夕方": EVENING, "夜": NIGHT, "晩": NIGHT}
    | {"深夜": NIGHT, "夜中": NIGHT, "AM": AM, "PM": PM},
    "zh": {"上午": AM, "凌晨": AM, "下午": PM, "早上": MORNING, "早晨": MORNING, "清晨": MORNING}
    | {"傍晚": EVENING, "晚上": NIGHT, "夜里": NIGHT, "夜裡": NIGHT, "深夜": NIGHT, "半夜": NIGHT},
}
# 毎朝 and 今夜 are words of their own.
_NO_PART = {"ja": "(?<![毎今昨明翌一前同徹真])(?!(?<=[A-Z])[AP])", "zh": ""}
_PART = {name: f"{_NO_PART[name]}(?P<part>{'|'.join(parts)})[ の]?" for name, parts in _PARTS.items()}
_PART_BEFORE = {language: re.compile(rf"{part}\Z") for language, part in _PART.items()}
_HOURS = {
    "ja": "時(?![間限代点期的系])",
    "zh": "(?:[点點](?:[钟鐘]|(?![儿兒点點]|(?<=一.)[也都]))|[时時](?![间間候代期区]))",
}
_CLOCK = {
    language: re.compile(
        rf"(?:{_PART[language]})?(?P<hour>{UP_TO_99})(?::(?P<figures>[0-5][0-9])(?![0-9]|[:.][0-9])| ?{hours}"
        rf"(?:(?P<half>半(?!ば))|(?P<quarters>[一三])刻"
        rf"| ?(?P<minute>零?{UP_TO_99}) ?分(?![間钟鐘之]|の[0-9])"
        rf"(?: ?(?P<second>{UP_TO_99}) ?秒|(?P<before>前(?!後)))?"
        r"|(?<=[点點])(?P<bare>[0-5][0-9]|[二三四五]十[一二三四五六七八九]?|十[一二三四五六七八九])(?![0-9百千万个個]))?)"
        r"(?: ?(?P<latin>[AP]M|[ap]m)(?![A-Za-z]))?"
    )
    for language, hours in _HOURS.items()
}
_FIRST_HOUR = re.compile(f"({UP_TO_99})(?:{_DASH}|[到至])")
_JOINT = re.compile(f"(?P<dash>{_DASH})|から|より|[到至]")
# In Chinese, 15点 may be 15 points and 为15时 "when it is 15".
_CHINESE_WHEN = re.compile(
    r"(?:(?<![等大小高低多少])于|(?<![达達涨跌升降加])[到至]|[在从從日天午晚早]|截至) ?\Z"
)
_CHINESE_EVENT = re.compile("[开開关關结結起整到至出发發]|[以之]?[前后後]|左右|准时|[-–~～〜]")


def _read_year(place: Place) -> tuple[list[int], int, int, int] | None:
    """Read a year, or two, by the Western count: with its start, that of its 年, and its end."""
    text = place.text
    era = place.before(_ERA_BEFORE, 3)
    earlier = not era and _ERA_EARLIER.search(text, max(0, place.start - 20), place.start)
    if earlier and not (earlier["dash"] or _UNTIL.match(text, place.start)):
        earlier = None
    if (named := era or earlier) and (found := _IN_ERA.match(text, place.start)):
        first, most = _ERAS[named["era"]]
        counts = [1 if count == "元" else integer(count) for count in (found["year"], found["last"]) if count]
        if 0 < counts[0] <= counts[-1] <= most:
            counts = [counts[0], min(counts[-1] + 9, most)] if found["decade"] else counts
            years = [first + count - 1 for count in counts]
            return years, era.start() if era else place.start, found.start("unit"), found.end()
    if found := _IN_FIGURES.match(text, place.start):
        return [integer(found["year"])], place.start, found.start("unit"), found.end()
    return None


def read_date(place: Place) -> Edit | None:
    text = place.text
    if text[place.start] == "-":  # the hyphen of 東京-3月5日 is no minus sign
        place = place._replace(start=place.start + 1)
    years, start, unit, end = _read_year(place) or ([0], place.start, place.start, place.start)
    found = _MONTH_AND_DAY.match(text, end) if len(years) == 1 else None
    if found and (years[0] or found["day"]) and not (found["chinese"] and place.language == "ja"):
        name = found["weekday"] or " "
        weekday = (
            JAPANESE_WEEKDAYS.find(name[0]) + 1 or "一二三四五六日".find(name[-1].replace("天", "日")) + 1
        )
        month, day, last = (integer(found[part] or "0") for part in ("month", "day", "last"))
        date = Date(years[0], month, day, last, weekday)
        if date.exists and (day or not found["day"]):
            return date.edit(start, found.end(), date.written(place.target))
    if not years[0] or (end == unit + 1 and text[start:unit].strip() == str(years[0])):
        return None  # a plain year is read as any number is
    output = ("-" if place.target == "en" else "～").join(map(str, years))
    edit = amounts.year(amounts.number(start, end, output, "-".join(map(str, years))))
    return edit._replace(text=edit.text + "年")


def _clock(found: re.Match[str], language: str) -> Clock | None:
    hour, part = integer(found["hour"]), _PARTS[language].get(found["part"] or "", "")
    part = part or {"A": AM, "P": PM}.get((found["latin"] or " ")[0].upper(), "")
    minutes = found["figures"] or found["minute"] or found["bare"]
    minute = integer(minutes) if minutes else 15 * integer(found["quarters"]) if found["quarters"] else None
    if found["half"]:
        minute = 30
    if hour > (24 if language == "zh" or found["figures"] else 29) or (minute or 0) > 59:
        return None
    if _is_early(found):
        hour, minute = (hour - 1 or 12) if hour else 23, 60 - (minute or 0)
        part = {AM: PM, PM: AM}.get(part, part) if hour == 11 else part
    return Clock(hour, minute, part, bool(found["half"]), bool(found["figures"]))


def _is_early(found: re.Match[str]) -> bool:
    """6時10分前 is ten to six, but 6時40分前 is some time before 6:40."""
    return bool(found["before"]) and "時" in found[0] and 0 < integer(found["minute"]) <= 15


def _is_certain(place: Place, clock: Clock, found: re.Match[str]) -> bool:
    """A bare 6時 stays in words, as "six" does."""
    if clock.part or clock.minute is not None:
        return True
    if 1 <= clock.hour <= 12:
        return False
    return place.language == "ja" or bool(
        found[0][-1] in "钟鐘"
        or place.before(_CHINESE_WHEN, 3)
        or _CHINESE_EVENT.match(place.text, found.end())
    )


def _read_hours(place: Place, part: re.Match[str] | None) -> Edit | None:
    """Read 午後3～5時, where the first hour has no 時 of its own."""
    first = _FIRST_HOUR.match(place.text, place.start)
    found = first and _CLOCK[place.language].match(place.text, first.end())
    if not (first and found and (last := _clock(found, place.language))) or found["part"] or found["figures"]:
        return None
    if integer(first[1]) >= last.hour or (place.language == "zh" and not part):
        return None
    name = _PARTS[place.language][part["part"]] if part else ""
    clocks = [Clock(integer(first[1]), None, name), last._replace(part=name)]
    return clock_edit(
        part.start() if part else place.start, found.end(), clocks, written_clocks(clocks, place.target)
    )


def read_clock(place: Place) -> Edit | None:
    text, language, target = place.text, place.language, place.target
    part = place.before(_PART_BEFORE[language], 3)
    if edit := _read_hours(place, part):
        return edit
    found = _CLOCK[language].match(text, part.start() if part else place.start)
    if not found or not (clock := _clock(found, language)):
        return None
    start, end = found.start(), found.end() - bool(found["before"] and not _is_early(found))
    clocks, is_time = [clock], _is_certain(place, clock, found)
    joint = _JOINT.match(text, end)
    other = joint and _CLOCK[language].match(text, joint.end())
    if joint and other and (last := _clock(other, language)) and not (other["before"] or other["second"]):
        is_time = is_time or _is_certain(place._replace(start=other.start()), last, other)
        if joint["dash"]:
            clocks, end, is_time = [clock, last], other.end(), is_time or language == "ja"
    if previous := place.previous:  # the second of two times, or one on a given day
        is_time = is_time or (previous.text == TIME and bool(_JOINT.fullmatch(text, previous.end, start)))
        is_time = is_time or (previous.text == DATE and previous.end == start and clock.hour > 12)
    if not is_time or amounts.goes_on(text, end):
        return None
    output = written_clocks(clocks, target)
    if found["second"]:
        second = integer(found["second"])
        with_minutes = clock._replace(has_colon=True).written(target)
        output = (
            re.sub(":..", rf"\g<0>:{second:02}", with_minutes) if target == "en" else f"{output}{second}秒"
        )
    elif len(clocks) == 1 and clock.has_colon and not clock.part:
        output = text[start:end]
    return clock_edit(start, end, clocks, output)
