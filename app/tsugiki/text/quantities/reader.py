"""Reading the quantity that a number is part of: each kind is tried in turn, and a bare number last."""

from tsugiki.text.quantities import (
    english_amounts,
    english_numbers,
    english_times,
    figures,
    han_amounts,
    han_numbers,
    han_times,
)
from tsugiki.text.quantities.amounts import Place
from tsugiki.text.reading.edits import Edit

_ENGLISH = (
    figures.read_size,
    english_times.read_date,
    english_times.read_clock,
    english_amounts.read_fraction,
    english_amounts.read_position,
    english_amounts.read_amount,
)
_HAN = (
    figures.read_size,
    han_times.read_date,
    han_times.read_clock,
    han_amounts.read_address,
    han_amounts.read_tenths,
    han_amounts.read_fraction,
    han_amounts.read_amount,
)


def spelled_start(language: str) -> str:
    """A pattern for the words that may be, or be part of, a quantity without any figures."""
    if language == "en":
        return rf"\b(?:{english_numbers.SPELLED_START}|(?i:quarter)\b)"
    return f"(?:[{han_numbers.NUMERALS}]|元(?=年))"


def read_kind(place: Place) -> Edit | None:
    """Read a date, a time, an amount with its unit or a range. It may start before the number does."""
    for read in _ENGLISH if place.language == "en" else _HAN:
        if edit := read(place):
            return edit
    return None


def read_figures(place: Place, digits: str) -> Edit:
    text, start, language, target, _ = place
    if edit := figures.read_time(start, digits) or read_kind(place):
        return edit
    if (
        language != "en"
        and digits[0] == "-"
        and (edit := han_times.read_date(place._replace(start=start + 1)))
    ):
        return edit  # the hyphen of 東京-3月5日 is no minus sign
    if language == "en":
        return english_numbers.read_figures(text, start, digits, target)
    return han_numbers.read_figures(text, start, digits, language, target)


def read_spelled(place: Place) -> Edit | None:
    text, start, language, target, _ = place
    if language == "en":
        return read_kind(place) or english_numbers.read_spelled(text, start, target)
    edit = None if han_numbers.is_vague(text, start) else read_kind(place)
    return edit or han_numbers.read_spelled(text, start, language, target)
