"""Dates and times on the clock as values, and how each target language writes them."""

from typing import NamedTuple

from tsugiki.text.markers import DATE, MONTH, TIME
from tsugiki.text.reading.edits import Edit, quantity

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
JAPANESE_WEEKDAYS = "月火水木金土日"
_LONGEST_MONTHS = (31, 30, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)  # a lunar second month has 30 days

# The parts of the day, by their Japanese names.
AM, PM, MORNING, EVENING, NIGHT = "午前", "午後", "朝", "夕方", "夜"


class Date(NamedTuple):
    """Zero stands for a part that is not given."""

    year: int
    month: int
    day: int = 0
    last_day: int = 0  # of a range within the month
    weekday: int = 0  # Monday is 1

    @property
    def exists(self) -> bool:
        return (
            1 <= self.month <= 12
            and max(self.day, self.last_day) <= _LONGEST_MONTHS[self.month - 1]
            and (not self.last_day or self.day < self.last_day)
        )

    def written(self, target: str) -> str:
        year, month, day, last_day, weekday = self
        if target == "en":
            text = f"{WEEKDAYS[weekday - 1]}, " * bool(weekday) + MONTHS[month - 1]
            text += f" {day}" * bool(day) + f"-{last_day}" * bool(last_day)
            return text + f"{',' if day else ''} {year}" * bool(year)
        text = f"{year}年" * bool(year) + f"{month}月" + f"{day}日" * bool(day)
        text += f"～{last_day}日" * bool(last_day)
        return text + f"（{JAPANESE_WEEKDAYS[weekday - 1]}曜日）" * bool(weekday)

    def edit(self, start: int, end: int, output: str) -> Edit:
        if not self.day:
            return quantity(start, end, MONTH, output, f"{self.year}-{self.month}")
        return quantity(start, end, DATE, output, f"{self.month}-{self.day}-{self.last_day} {self.year}")


class Clock(NamedTuple):
    hour: int
    minute: int | None = None
    part: str = ""  # of the day
    is_half: bool = False  # said as "half past"
    has_colon: bool = False

    @property
    def is_after_noon(self) -> bool:
        if self.part == NIGHT:
            return 5 <= self.hour < 12 or 17 <= self.hour < 24
        return self.part in (PM, EVENING) or 12 < self.hour < 24

    def written(self, target: str) -> str:
        hour, minute, part = self.hour, self.minute, self.part if self.hour <= 12 else ""
        if target == "en" and part:
            minutes = f":{minute:02}" if minute or self.has_colon else ""
            return f"{hour % 12 or 12}{minutes} {'p.m.' if self.is_after_noon else 'a.m.'}"
        if target == "en" or (self.has_colon and not part):
            return f"{hour}:{minute or 0:02}"
        minutes = "半" if self.is_half else f"{minute}分" if minute else ""
        return f"{part}{0 if (part, hour) == (AM, 12) else hour}時{minutes}"


def clock_edit(start: int, end: int, clocks: list[Clock], output: str) -> Edit:
    """A time, or a range of two. Its key is what a clock's face shows, which 22時 and "ten" share."""
    key = "-".join(f"{clock.hour % 12}:{clock.minute or 0:02}" for clock in clocks)
    return quantity(start, end, TIME, output, key)


def written_clocks(clocks: list[Clock], target: str) -> str:
    if len(clocks) == 2 and target != "en" and clocks[0].part == clocks[1].part and clocks[1].hour != 12:
        clocks = [
            clocks[0],
            clocks[1]._replace(part="", has_colon=clocks[1].has_colon and not clocks[1].part),
        ]
    joint = "～" if target != "en" else " to " if clocks[0].part else "-"
    return joint.join(clock.written(target) for clock in clocks)
