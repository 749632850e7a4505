"""Values of numbers, and how each target language writes them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from tsugiki.text.markers import NUMBER, SHARE, YEAR
from tsugiki.text.reading.edits import Edit, quantity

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
# From 501 to 2099, or a range from there. Round hundreds below 1600 are far more often amounts.
_YEAR = re.compile(r"(?!(?:[5-9]|1[0-5])00\b)(?:[5-9]|1[0-9]|20)[0-9]{2}(?: ?[-–] ?[0-9]{2,4})?")
_MORE_FIGURES = re.compile(r"(?<=[0-9])(?:[-.,:/–−]?[0-9]|[²³¹⁰-⁻¼-¾⅐-⅞]|[A-Za-z_])")
_NUMERATORS = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_DENOMINATORS = ["half", "third", "quarter", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"]


class Place(NamedTuple):
    """Where in `text` a number starts. `previous` is the last edit before it."""

    text: str
    start: int
    language: str
    target: str
    previous: Edit | None = None

    def before(self, pattern: re.Pattern[str], reach: int) -> re.Match[str] | None:
        """Search the `reach` characters before the number, short of any that are already taken."""
        floor = self.previous.end if self.previous else 0
        return pattern.search(self.text, max(floor, self.start - reach), self.start)


class Number(NamedTuple):
    """A number that ends at `end`. Neither `value` nor `written`, its form in the target, has the sign."""

    end: int
    value: Decimal
    written: str
    sign: str = ""


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of `words` that is there."""
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def looks_like_year(figures: str) -> bool:
    return bool(_YEAR.fullmatch(figures))


def goes_on(text: str, end: int) -> bool:
    """Whether figures that seem to stop at `end` are only the start of a version, a code or the like."""
    return bool(_MORE_FIGURES.match(text, end))


def is_argument(text: str, start: int, end: int) -> bool:
    """Whether this is the $1 or $2 of a shell script or a message. Copied, it is still right as a price."""
    if text[start] != "$" or end - start != 2 or not "0" <= text[start + 1] <= "9":
        return False
    near = text[max(0, start - 300) : end + 300]
    return all(
        re.search(rf"\${earlier}(?![0-9]|[.,][0-9])", near) for earlier in range(1, int(text[start + 1]))
    )


def is_range(low: Number, high: Number) -> bool:
    """Whether two numbers could be the ends of a range."""
    if any(re.match("0[0-9]", number.written) for number in (low, high)):
        return False
    return bool(low.sign) or (low.value < high.value and (low.value <= 1 or high.value <= low.value * 100))


def joined(numbers: list[Number], target: str) -> str:
    """Write one number, or the two ends of a range."""
    ends = [number.sign + number.written for number in numbers]
    needs_word = any(number.sign or " " in number.written for number in numbers)
    return ("～" if target != "en" else " to " if needs_word else "-").join(ends)


def key_of(numbers: list[Number]) -> str:
    return "-".join(number.sign.replace("−", "-") + plain(number.value) for number in numbers)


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
    return quantity(start, end, NUMBER, output, key)._replace(text=NUMBER + suffix)


def year(edit: Edit) -> Edit:
    return edit._replace(text=YEAR, span=edit.span and edit.span._replace(marker=YEAR))


def amounts(start: int, end: int, values: list[Decimal], target: str, sign: str = "") -> Edit:
    """One amount, or the two ends of a range, written afresh for the target."""
    output = ("-" if target == "en" else "～").join(write_amount(value, target) for value in values)
    return number(start, end, sign + output, sign + "-".join(map(plain, values)))


def fraction(start: int, end: int, above: int, below: int, target: str) -> Edit:
    if target != "en":
        output = f"{write_amount(Decimal(below), target)}分の{above}"
    elif below > 10:
        output = f"{above}/{below:,}"
    else:
        output = f"{_NUMERATORS[above]} {_DENOMINATORS[below - 2]}{'s' * (above > 1)}"
    return quantity(start, end, SHARE, output, f"{above}/{below}")


def copied_figures(start: int, figures: str) -> Edit:
    """Figures that come out as they went in."""
    end = start + len(figures)
    if is_small(figures):
        return Edit(start, end, figures)
    value = decimal_value(figures)
    return number(
        start, end, figures, figures.replace(" ", "").replace("–", "-") if value is None else plain(value)
    )
