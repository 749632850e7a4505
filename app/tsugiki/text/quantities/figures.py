"""Dates, times and sizes in figures alone, which are copied in every language."""

import re

from tsugiki.text.markers import MEASURE, NUMBER
from tsugiki.text.quantities.amounts import DECIMAL, Place, goes_on
from tsugiki.text.quantities.measures import SYMBOL
from tsugiki.text.quantities.times import Clock, Date, clock_edit
from tsugiki.text.reading.edits import Edit, quantity

_YEAR_FIRST = re.compile(r"([12][0-9]{3})([-/])([0-9]{1,2})\2([0-9]{1,2})")
_YEAR_LAST = re.compile(r"([0-9]{1,2})/([0-9]{1,2})/([12][0-9]{3})")
_CLOCK = re.compile(r"([01]?[0-9]|2[0-4]):([0-5][0-9]):[0-5][0-9]")
_SIDE = rf"{DECIMAL}(?: ?{SYMBOL}(?![A-Za-wyz]))?"
_SIZE = re.compile(rf"(?!0x){_SIDE}(?: ?[x×] ?{_SIDE}){{1,2}}(?![A-Za-z0-9_]|[-+.][0-9]| ?[x×=])")


def _read_size(place: Place) -> Edit | None:
    """Read 1920 x 1080 or 5cm×10cm, whose sides must stay in their order."""
    if not (found := _SIZE.match(place.text, place.start)):
        return None
    marker = NUMBER if found[0][-1].isdigit() else MEASURE
    return quantity(*found.span(), marker, found[0], "x".join(re.findall(DECIMAL, found[0])))


def _read_time(text: str, start: int) -> Edit | None:
    """Read 2021-03-05, 3/5/2021 or 10:30:15. Nothing says whether 3/5 is a date, so it is none."""
    found = _CLOCK.match(text, start) or _YEAR_FIRST.match(text, start) or _YEAR_LAST.match(text, start)
    if not found or goes_on(text, found.end()):
        return None
    first, second, third = map(int, re.findall("[0-9]+", found[0]))
    if found.re is _CLOCK:
        return clock_edit(*found.span(), [Clock(first, second)], found[0])
    if found.re is _YEAR_FIRST:
        date = Date(first, second, third)
    else:
        date = Date(third, first, second) if first <= 12 else Date(third, second, first)
    return date.edit(*found.span(), found[0]) if date.exists and date.day else None


def read(place: Place) -> Edit | None:
    return _read_time(place.text, place.start) or _read_size(place)
