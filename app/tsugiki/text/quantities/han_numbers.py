"""Japanese and Chinese numbers, in figures, in Han numerals or in both."""

import re
from decimal import Decimal
from itertools import accumulate

from tsugiki.text.japanese.readings import morphemes
from tsugiki.text.quantities import amounts
from tsugiki.text.quantities.amounts import DECIMAL, Number, Place
from tsugiki.text.reading.edits import Edit

DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")} | {"零": 0, "两": 2, "兩": 2}
_UNITS = {"十": 10, "百": 100, "千": 1000}
_MYRIADS = {"万": 10**4, "萬": 10**4, "億": 10**8, "亿": 10**8, "兆": 10**12, "万亿": 10**12, "萬億": 10**12}
NUMERALS = "".join(DIGITS) + "十百千万萬億亿兆"

_DIGIT = f"[{''.join(DIGITS)}]"
_COUNT = f"(?:{DECIMAL}|[一二三四五六七八九两兩])"
_SECTION = (
    f"(?:零?(?={_COUNT}|[十百千])(?:{_COUNT}?千)?(?:零?{_COUNT}?百)?(?:零?{_COUNT}?十)?(?:零?{_COUNT})?)"
)
_NUMERAL = re.compile(
    f"(?:{_SECTION}(?:兆|万亿|萬億))?(?:{_SECTION}[億亿])?(?:{_SECTION}[万萬])?(?:{_SECTION}(?![十百千万萬億亿]))?"
)
_PARTS = re.compile(f"{DECIMAL}|万亿|萬億|.")
_RUN = re.compile(f"[{NUMERALS}]{{1,40}}")
_DIGIT_BY_DIGIT = re.compile(f"(?={_DIGIT}{{4}}|{_DIGIT}{{1,2}}[〇零]){_DIGIT}{{2,40}}+(?![十百千])")
_POINT = re.compile(
    f"[点點・]({_DIGIT}{{1,6}})([万萬億亿]|(?=[倍%米元度秒吨噸克]|[个個][百小月]|公[里斤]|パーセント|キロ|メートル|[。，]|$))"
)
_NEIGHBOURS = re.compile("一二|一两|二三|两三|兩三|三四|四五|五六|六七|七八|八九")
UP_TO_99 = "(?:[0-9]{1,2}(?![0-9])|[二三四五六七八九]?十[一二三四五六七八九]?|[〇零一二三四五六七八九两兩])"
_YEAR_UNIT = re.compile(" ?年(?![間间分]|以上|[もの]?[前後后](?![半期]))")
_KILO = re.compile("千(?:[米克瓦卡]|字节)")
_MORE = re.compile("[多余]([万萬億亿])")
_DECIMALS = re.compile(f"[点點・]({_DIGIT}{{1,6}})(?![十百千分刻])([万萬億亿]?)")
_RANGE_END = re.compile(f"(?:[-–~～〜、到至]|から)({_COUNT})([百千]?[万萬億亿兆]|[百千])")
_VAGUE_BEFORE = tuple("数數何几幾")
_VAGUE_AFTER = tuple("几幾")
_COUNTER = re.compile(
    "[円年人個个回歳才名枚冊台件点倍度語字本匹頭羽軒階元米位次块塊岁歲天日秒分時%]|ドル|キロ|メートル|グラム|ページ"
    "|マイル|リットル|トン|センチ|カロリー|ユーロ|ポンド|パーセント|美元|公[里斤]|以[上下]|まで|から"
)
_IDIOM = re.compile(
    "[千百万萬](?:万|萬)?[不别別要记記小注]|十万火急|十万八千里|一五一十|一了百了|三十而立|十八番|八百[屋長万]|五十歩百歩"
    "|五十步笑百步|百人一首|[百千]分[比率点點]|百度|千万.?[得请請]|七七八八|三三两两|三三五五|千千万万|四十雀|[百億]万長者|五十音"
)


def value_of(numeral: str, language: str = "ja") -> Decimal:
    """The value of a well-formed numeral such as 三百五十 or 1億2000万."""
    total = section = count = Decimal(0)
    parts = _PARTS.findall(numeral)
    for part in parts:
        if part in _UNITS:
            section, count = section + (count or 1) * _UNITS[part], Decimal(0)
        elif part in _MYRIADS:
            total += (section + count) * _MYRIADS[part]
            section = count = Decimal(0)
        else:
            count = Decimal(DIGITS[part] if part in DIGITS else part.replace(",", ""))
    if language == "zh" and len(parts) > 2 and len(parts[-1]) == 1:
        # Chinese leaves the last unit unsaid: 两万五 is 25,000.
        count *= (_UNITS | _MYRIADS).get(parts[-2], 10) // 10
    return total + section + count


def _numeral_at(text: str, start: int = 0) -> str:
    found = _NUMERAL.match(text, start)
    return found[0] if found else ""


def _in_figures(digits: str) -> str:
    return "".join(str(DIGITS[digit]) for digit in digits)


def _is_part_of_a_word(text: str, start: int, end: int, language: str) -> bool:
    """Tell 千葉, 五十嵐 and 百姓 from numbers."""
    if text[start].isdigit() and text[end - 1] not in "十百千":
        return False
    if _IDIOM.match(text, start):
        return True
    if _COUNTER.match(text, end):
        return False
    if end - start == 1:
        return True
    if language == "zh":
        return text[start:end] in ("千万", "千萬")
    left = max(0, start - 4)
    words = morphemes(text[left : end + 4])
    ends = list(accumulate((len(word.surface) for word in words), initial=left))
    inside = [word for word, at in zip(words, ends, strict=False) if start <= at < end]
    return end not in ends or any(word.kind == "固有名詞" for word in inside)


def integer(numeral: str) -> int:
    """The value of a whole number, which may be spelled digit by digit, as 二〇二一 is."""
    if numeral.isascii():
        return int(numeral)
    return int(_in_figures(numeral) if all(digit in DIGITS for digit in numeral) else value_of(numeral))


def read_vague(place: Place) -> Edit | None:
    """Leave the numerals of 数百円 and 几十 as the words that they are."""
    text, start = place.text, place.start
    run = _RUN.match(text, start) if text.endswith(_VAGUE_BEFORE, 0, start) else None
    return Edit(*run.span(), run[0]) if run and text[start] not in DIGITS else None


def _rough_ends(run: str) -> list[Decimal]:
    """Read neighbouring digits as a range: 四五十 is forty or fifty, and 十五六 fifteen or sixteen."""
    pair = _NEIGHBOURS.search(run)
    ends = [run[: pair.start()] + digit + run[pair.end() :] for digit in pair[0]] if pair else []
    return list(map(value_of, ends)) if all(_numeral_at(numeral) == numeral for numeral in ends) else []


def _shared_scale(text: str, end: int, value: Decimal) -> Decimal:
    """The scale that the 3 of 3～5万 takes from the range's other end."""
    other = _RANGE_END.match(text, end)
    shared = other and value < value_of(other[1]) <= value * 10
    return value_of("1" + other[2]) if other and shared else Decimal(1)


def numbers_at(text: str, start: int, language: str, target: str) -> tuple[list[Number], bool]:
    """Read a number, or the two of 四五十. The flag is for one like 三千多万, which says "more than"."""
    sign = text[start] if text.startswith(tuple("-−+±"), start) else ""
    start += len(sign)
    numeral = _numeral_at(text, start)
    run = _RUN.match(text, start)
    if run and len(run[0]) > len(numeral):
        ends = [] if len(run[0]) == 2 or _IDIOM.match(text, start) else _rough_ends(run[0])
        return [Number(run.end(), end, amounts.write_amount(end, target)) for end in ends], False
    if (
        language == "zh"
        and len(numeral) > 1
        and (_KILO.match(text, start + len(numeral) - 1) or (numeral[-1] == "兆" and numeral[0].isdigit()))
    ):
        numeral = numeral[:-1]
    if not numeral:
        return [], False
    end, value = start + len(numeral), value_of(numeral, language)
    if run and (point := _DECIMALS.match(text, end)):
        value, end = (value + Decimal("0." + _in_figures(point[1]))) * _MYRIADS.get(point[2], 1), point.end()
    if more := _MORE.match(text, end):
        value, end = value * _MYRIADS[more[1]], more.end()
    scale = _shared_scale(text, end, value)
    written = amounts.write_amount(value * scale, target)
    if scale == 1 and not more and numeral.isascii():
        written = numeral
    elif scale == 1 and not more and target != "en" and numeral[:-1].isascii() and numeral[-1] in _MYRIADS:
        written = numeral.replace("亿", "億").replace("萬", "万")
    return [Number(end, value * scale, written, sign)], bool(more)


def _as_year(edit: Edit, text: str) -> Edit:
    """Mark 1987年 as a year, so that it can be told from 30年, a length of time."""
    is_year = edit.span and amounts.looks_like_year(edit.span.output) and _YEAR_UNIT.match(text, edit.end)
    return amounts.year(edit) if is_year else edit


def read_spelled(place: Place) -> Edit | None:
    """Read from the Han numeral at `place`. What is no large, exact number is left as it is."""
    text, start, language, target, _ = place
    if not (found := _RUN.match(text, start)):
        return None
    run, unchanged = found[0], Edit(*found.span(), found[0])
    if (digits := _DIGIT_BY_DIGIT.match(text, start)) and not _IDIOM.match(text, start):
        return _as_year(
            amounts.copied_figures(start, _in_figures(digits[0]))._replace(end=digits.end()), text
        )
    numeral = _numeral_at(text, start) or run[0]
    end = start + len(numeral)
    if len(numeral) < len(run) and len(numeral) < 3:
        return unchanged
    value = value_of(numeral, language)
    if point := _POINT.match(text, end):
        value = (value + Decimal("0." + _in_figures(point[1]))) * _MYRIADS.get(point[2], 1)
        return amounts.amounts(start, point.end(), [value], target)
    if (scale := _shared_scale(text, end, value)) > 1:
        return amounts.amounts(start, end, [value * scale], target)
    if (
        value <= amounts.LARGEST_WORD
        or text.startswith(_VAGUE_AFTER, end)
        or _is_part_of_a_word(text, start, end, language)
    ):
        return unchanged
    if value < 10_000 and text.startswith("年", end):
        return _as_year(amounts.copied_figures(start, amounts.plain(value))._replace(end=end), text)
    return amounts.amounts(start, end, [value], target)


def read_figures(place: Place, figures: str) -> Edit:
    """Read `figures` with the Han units that follow it."""
    text, start, language, target, _ = place
    sign = figures[0] if figures[0] in "-−+±" else ""
    low, dash, _ = figures[len(sign) :].replace("–", "-").partition("-")
    if (value := amounts.decimal_value(low)) is None:
        return amounts.copied_figures(start, figures)
    first = start + len(sign)
    scale = _shared_scale(text, first + len(low), value)
    if scale > 1:
        return amounts.amounts(start, first + len(low), [value * scale], target, sign)
    numeral = _numeral_at(text, first)
    end = first + len(numeral)
    is_mega = language == "zh" and numeral.endswith("兆")
    if dash or is_mega or end <= start + len(figures) or _is_part_of_a_word(text, first, end, language):
        return _as_year(amounts.copied_figures(start, figures), text)
    value = value_of(numeral, language)
    if target != "en" and numeral[:-1] == low and numeral[-1] in _MYRIADS:
        output = figures + numeral[-1].replace("亿", "億").replace("萬", "万")
        return amounts.number(start, end, output, sign + amounts.plain(value))
    return amounts.amounts(start, end, [value], target, sign)
