"""Reading the quantity that a number is part of: each kind is tried in turn, and a bare number last."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from tsugiki.text.quantities.amounts import Place
from tsugiki.text.reading.edits import Edit


class QuantityReader(NamedTuple):
    """How one language's quantities are read."""

    spelled_start: str  # a pattern for what may be, or be part of, a quantity without any figures
    # These read dates, times, amounts with their units and ranges, which may start before the number does.
    kinds: list[Callable[[Place], Edit | None]]
    bare_figures: Callable[[Place, str], Edit]
    bare_spelled: Callable[[Place], Edit | None]

    def read_kind(self, place: Place) -> Edit | None:
        for read in self.kinds:
            if edit := read(place):
                return edit
        return None

    def read_figures(self, place: Place, figures: str) -> Edit:
        return self.read_kind(place) or self.bare_figures(place, figures)

    def read_spelled(self, place: Place) -> Edit | None:
        return self.read_kind(place) or self.bare_spelled(place)


@cache
def quantity_reader(language: str) -> QuantityReader:
    """Compiling a language's patterns takes a while, so they are imported when it is first read."""
    from tsugiki.text.quantities import figures

    if language == "en":
        from tsugiki.text.quantities import english_amounts, english_numbers, english_times

        return QuantityReader(
            rf"\b(?:{english_numbers.SPELLED_START}|(?i:quarter)\b)",
            [
                figures.read,
                english_times.read_date,
                english_times.read_clock,
                english_amounts.read_fraction,
                english_amounts.read_position,
                english_amounts.read_amount,
            ],
            english_numbers.read_figures,
            english_numbers.read_spelled,
        )
    from tsugiki.text.quantities import han_amounts, han_numbers, han_times

    return QuantityReader(
        f"[{han_numbers.NUMERALS}元]",  # 元年 is an era's first year
        [
            han_numbers.read_vague,
            figures.read,
            han_times.read_date,
            han_times.read_clock,
            han_amounts.read_address,
            han_amounts.read_tenths,
            han_amounts.read_fraction,
            han_amounts.read_amount,
        ],
        han_numbers.read_figures,
        han_numbers.read_spelled,
    )
