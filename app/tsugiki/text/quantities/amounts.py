"""Values of numbers, and how each target language writes them."""

import re
from decimal import Decimal

from tsugiki.text.markers import NUMBER, YEAR
from tsugiki.text.reading.edits import Edit, Role, Span

LARGEST_WORD = 12  # integers up to this stay words, so that 3月 can become March

# Short enough for Decimal's default precision to be exact; longer ones are only ever copied.
DECIMAL = r"(?>[0-9]{1,3}(?:,[0-9]{3}){1,4}(?![0-9])|[0-9]{1,15})(?:\.[0-9]{1,9})?+(?![0-9])"
# Digits with whatever binds them: dates, times, versions, ranges, telephone numbers, powers, fractions.
FIGURES = (
    r"(?:(?<![A-Za-z0-9)\]%.年月日時分秒円歳人個回-])[-−+±]|(?<![^ (])\.)?"
    r"[0-9]++(?:(?:[-.,:/–−]|[eE][-+]?|(?<=[0-9]{4}) [-–] |(?<=-[0-9]{2})T| (?=000))[0-9]++)*+"
    r"(?:(?<=:[0-9]{2})Z)?[²³¹⁰-⁻¼-¾⅐-⅞]*+"
)

_DECIMAL = re.compile(DECIMAL)
_SMALL = frozenset(str(value) for value in range(LARGEST_WORD + 1))
_ENGLISH_SCALES = ((10**12, "trillion"), (10**9, "billion"), (10**6, "million"))
_MYRIADS = ((10**12, "兆"), (10**8, "億"), (10**4, "万"))


def decimal_value(figures: str) -> Decimal | None:
    """The value of a plain decimal such as 1,200.05, and None for anything else."""
    return Decimal(figures.replace(",", "")) if _DECIMAL.fullmatch(figures) else None


def is_small(figures: str) -> bool:
    return figures in _SMALL


def plain(value: Decimal) -> str:
    return f"{value.normalize():f}"


def write_amount(value: Decimal, target: str) -> str:
    """Write a value in figures, with the target's own words for large numbers."""
    if target == "en":
        for scale, name in _ENGLISH_SCALES:
            if value >= scale and value % (scale // 1000) == 0:
                return f"{plain(value / scale)} {name}"
        return f"{value.normalize():,f}" if value >= 10_000 or value % 1000 == 0 else plain(value)
    parts = []
    for scale, name in _MYRIADS:
        count, value = divmod(value, scale)
        if count:
            parts.append(plain(count) + name)
    return "".join(parts) + (plain(value) if value or not parts else "")


def number(start: int, end: int, output: str, key: str, suffix: str = "") -> Edit:
    return Edit(start, end, NUMBER + suffix, Span(output, key, Role.NUMERAL))


def year(edit: Edit) -> Edit:
    return edit._replace(text=YEAR, span=edit.span and edit.span._replace(role=Role.YEAR))


def amounts(start: int, end: int, values: list[Decimal], target: str, sign: str = "") -> Edit:
    """One amount, or the two ends of a range, written afresh for the target."""
    output = ("-" if target == "en" else "～").join(write_amount(value, target) for value in values)
    return number(start, end, sign + output, sign + "-".join(map(plain, values)))


def copied_figures(start: int, figures: str) -> Edit:
    """Figures that come out as they went in."""
    end = start + len(figures)
    if is_small(figures):
        return Edit(start, end, figures)
    value = decimal_value(figures)
    return number(
        start, end, figures, figures.replace(" ", "").replace("–", "-") if value is None else plain(value)
    )
