"""Dates, times and sizes in figures alone, which are copied in every language."""

import re

from tsugiki.text.markers import MEASURE, NUMBER
from tsugiki.text.quantities.amounts import DECIMAL, Place
from tsugiki.text.quantities.measures import SYMBOL
from tsugiki.text.quantities.times import Clock, Date, clock_edit
from tsugiki.text.reading.edits import Edit, quantity

_YEAR_FIRST = re.compile(r"([12][0-9]{3})([-/])([0-9]{1,2})\2([0-9]{1,2})")
_YEAR_LAST = re.compile(r"([0-9]{1,2})/([0-9]{1,2})/([12][0-9]{3})")
_CLOCK = re.compile(r"([01]?[0-9]|2[0-4]):([0-5][0-9]):[0-5][0-9]")
_SIDE = rf"{DECIMAL}(?: ?{SYMBOL}(?![A-Za-wyz]))?"
_SIZE = re.compile(rf"(?!0x){_SIDE}(?: ?[x×] ?{_SIDE}){{1,2}}(?![A-Za-z0-9_]|[-+.][0-9]| ?[x×=])")


def read_size(place: Place) -> Edit | None:
    """Read 1920 x 1080 or 5cm×10cm, whose sides must stay in their order."""
    if not (found := _SIZE.match(place.text, place.start)):
        return None
    marker = NUMBER if found[0][-1].isdigit() else MEASURE
    return quantity(*found.span(), marker, found[0], "x".join(re.findall(DECIMAL, found[0])))


def read_time(start: int, figures: str) -> Edit | None:
    """Read 2021-03-05, 3/5/2021 or 10:30:15. Nothing says whether 3/5 is a date, so it is none."""
    end = start + len(figures)
    if found := _CLOCK.fullmatch(figures):
        return clock_edit(start, end, [Clock(int(found[1]), int(found[2]))], figures)
    if found := _YEAR_FIRST.fullmatch(figures):
        date = Date(int(found[1]), int(found[3]), int(found[4]))
    elif found := _YEAR_LAST.fullmatch(figures):
        first, second, year = map(int, found.groups())
        date = Date(year, first, second) if first <= 12 else Date(year, second, first)
    else:
        return None
    return date.edit(start, end, figures) if date.exists and date.day else None
