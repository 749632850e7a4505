"""Japanese and Chinese amounts: money, measures, shares, discounts, fractions, ranges and addresses."""

import re
from decimal import Decimal

from tsugiki.text.markers import MONEY, SHARE
from tsugiki.text.quantities import amounts, measures
from tsugiki.text.quantities.amounts import Number, Place, any_of, plain
from tsugiki.text.quantities.han_numbers import DIGITS, UP_TO_99, integer, numbers_at
from tsugiki.text.quantities.measures import BY_NAME, Unit
from tsugiki.text.reading.edits import Edit, literal
from tsugiki.text.reading.placeholders import directives
from tsugiki.text.scripts import HAN

_SIGN_BEFORE = re.compile(
    rf"(?:(?<![A-Za-z$])(?P<sign>{any_of(measures.SIGNS)})"
    r"|(?P<speed>時速|时速|每小[时時]|毎時|秒速|每秒|毎秒))? ?"
    r"(?P<minus>マイナス|氷点下|零下)?\Z"
)
_SIGN_AFTER = re.compile(any_of(measures.SIGNS))
_SPEEDS = {("時", "km"): "km/h", ("時", "mile"): "mph", ("秒", "m"): "m/s"}
# What makes another word of a unit's spelling: 円形, 元素, 克服.
_NOT_A_UNIT = {
    "ja": "円[形盤周滑柱錐卓]|元[素気号首祖旦来々年日論化的方連配彼妻夫一二]|元[にへ]戻"
    "|フラン[スクチ]|セント[ラル]"
    "|ドル[フビ]|ユーロ[スビ]|(?:キロ|ミリ|センチ)(?!メートル|グラム|リットル|バイト|ワット|カロリー"
    "|オーバー|ダウン|アップ|コース|マラソン|フィルム)[ァ-ヺー]",
    "zh": "元[论論化素方函数數组組件器气氣旦老首宝月年音运運操表]|元[一二三]次|克[拉服隆制]|米[饭飯粒兰国色]"
    "|升[级級高到至为為起降值温职序]|瓦[斯解片]|伏[天笔]|公分母",
}
_VAGUE_UNITS = ["キロ", "度", "マイル"]  # what these mean depends on the words around them
_UNIT = {
    language: re.compile(
        rf"(?P<more>[多余])? ?(?:(?!{excluded})"
        rf"(?P<word>{any_of([*measures.WORDS[language], *_VAGUE_UNITS])})"
        r"(?P<again>(?<=元)(?:人民[币幣]|新?台[币幣]|港[币幣]))?"
        rf"|(?P<symbol>{measures.SYMBOL})(?![A-Za-z0-9_]|[-.][A-Za-z])|(?P<code>[A-Z]{{3}})(?![A-Za-z])"
        r"|(?P<percent>%%|%(?![sd@]\b|[0-9]\$)|パーセント)(?P<off> ?(?:オフ|OFF|off|割?引き?(?![き上下])))?"
        r"|(?P<piece>[块塊])(?=[。，！？]|$))"
    )
    for language, excluded in _NOT_A_UNIT.items()
}
_WEIGHT = re.compile(
    "重[さいくかみ量]|[体荷]重|太[っりる]|[痩や]せ|[減増]量|ダイエット|荷物|[米肉粉麦糖塩豆魚芋金]を|お米|[肉粉糖]|買|積載|量[っる]"
)
_CHANGE = re.compile("[減増落]")
_DISTANCE = re.compile("[走歩泳離道駅速]|距離|メートル")
_JOINT = {
    "ja": re.compile("(?P<dash> ?[~～〜] ?|[-–])|(?P<comma>、)|から"),
    "zh": re.compile("(?P<dash> ?[~～〜] ?|[-–—])|(?P<comma>、)| ?(?P<to>[到至]) ?"),
}
_FROM = re.compile(r"[从從由第] ?\Z")

_DIGIT = "[1-9一二三四五六七八九两]"
_TENTHS = {
    "ja": re.compile(
        rf"(?:(?P<low>{_DIGIT})割?[-–~～〜、]?(?={_DIGIT}割))?(?P<tenths>10|十|{_DIGIT}(?:\.[0-9])?) ?割"
        rf"(?![るりっれ当合込烹]|そば|蕎麦)"
        rf"(?:(?P<hundredths>{_DIGIT})分(?:(?P<thousandths>{_DIGIT})厘)?)?(?P<off>引き?(?![き上下]))?"
    ),
    "zh": re.compile(
        rf"(?<![统統唯同单單归合逐第周期])(?!八成[是不会會要没沒已又就能在])"
        rf"(?:(?P<low>{_DIGIT})成?[-–~～〜、到至]?(?={_DIGIT}成))?"
        rf"(?P<tenths>{_DIGIT}(?:\.[0-9])?)成(?![功为為立员員本长長分绩績熟果交新了像对])(?!不[变變])"
        r"(?P<hundredths>[一二三四五六七八九](?![十百千]))?(?P<thousandths>)(?P<off>)"
    ),
}
_PRICE = re.compile(
    rf"(?<!一波)(?:(?P<low>{_DIGIT})折?[-–~～〜到至])?"
    rf"(?P<tenths>{_DIGIT})[.点]?(?P<hundredths>{_DIGIT})? ?折"
    "(?![叠疊页頁线線磨腾返断射交])(?:优惠|優惠)?"
)
_SELLS_AT = re.compile(r"(?:打了?)? ?\Z")
_FRACTION = re.compile(" ?分[の之] ?")
_NO_FRACTION = re.compile("[回本曲話日人番時つ個年]|コマ|セット")
_PART = f"(?:[0-9]{{1,4}}(?![0-9])|{UP_TO_99})"
_ADDRESS = re.compile(
    rf"({UP_TO_99})丁目(?: ?({_PART})(?:(?:番地?の?|[-の])({_PART})"
    rf"(?:号(?!室)|(?![階号]))(?:-({_PART}))?|番地?|(?![{HAN}])))?"
    rf"|({_PART})番(?:地の?({_PART})(?![階号])|({_PART})号(?![室車線]))"
)


def _kilo(text: str, at: int) -> Unit:
    """キロ is short for kilometres and for kilograms, and only the words around it say which."""
    near = text[max(0, at - 30) : at + 20]
    is_weight = "体重" in near or (
        not _DISTANCE.search(near) and (_WEIGHT.search(near) or _CHANGE.search(near))
    )
    return BY_NAME["kg" if is_weight else "km"]


def _unit(place: Place, found: re.Match[str], number: Number, before: re.Match[str]) -> Unit | None:
    word, words, sign = found["again"] or found["word"], measures.WORDS[place.language], before["sign"]
    if found["percent"]:
        unit = {"%": measures.PERCENT, "%%": measures.DOUBLED_PERCENT}.get(
            found["percent"], measures.SPELLED_PERCENT
        )
        return measures.DISCOUNT._replace(english=unit.english + " off") if found["off"] else unit
    if found["code"]:
        return measures.SIGNS.get(found["code"])
    if found["piece"]:  # 块 also counts pieces, but seldom so many
        return BY_NAME["CNY"] if number.value >= 20 else None
    if word == "度":
        return measures.SIGNS[sign] if sign and measures.SIGNS[sign].marker != MONEY else None
    is_spelled = not place.text[place.start : number.end].isascii()
    if place.language == "ja" and is_spelled and number.value <= 3 and word in ("円", "元"):
        return (
            None
            if word == "元" or re.match(f"[{HAN}]", place.text[place.start - 1 : place.start])
            else words[word]
        )
    measure: Unit | None
    if word == "キロ":
        measure = BY_NAME["km"] if before["speed"] else _kilo(place.text, found.start())
    else:
        measure = measures.symbol_unit(found["symbol"]) if found["symbol"] else words.get(word)
    per = "秒" if "秒" in (before["speed"] or "") else "時"
    if before["speed"] and (speed := _SPEEDS.get((per, measure.name if measure else "mile"))):
        return BY_NAME[speed]
    return measure


def _amount_at(
    place: Place, start: int, before: re.Match[str]
) -> tuple[list[Number], Unit | None, int, bool] | None:
    """A number with the unit after it, where that ends, and whether it is said to be "more than" that."""
    numbers, is_more = numbers_at(place.text, start, place.language, place.target)
    if not numbers:
        return None
    found = _UNIT[place.language].match(place.text, numbers[-1].end)
    if found and (unit := _unit(place, found, numbers[-1], before)):
        return numbers, unit, found.end(), is_more or bool(found["more"])
    return numbers, None, numbers[-1].end, is_more


def _with_tenths(place: Place, number: Number, unit: Unit, end: int) -> tuple[Number, int]:
    """Chinese says 一米七五 for 1.75 metres."""
    rest = re.compile("[一二三四五六七八九0-9]{1,2}(?![0-9十百千万])(?=[。，！？的高左多]|$)").match(
        place.text, end
    )
    if place.language != "zh" or unit.name != "m" or not rest or number.value % 1:
        return number, end
    written = f"{plain(number.value)}.{''.join(str(DIGITS.get(digit, digit)) for digit in rest[0])}"
    return number._replace(value=Decimal(written), written=written), rest.end()


def read_amount(place: Place) -> Edit | None:
    text, language, target = place.text, place.language, place.target
    before = place.before(_SIGN_BEFORE, 8)
    if not before or not (read := _amount_at(place, place.start, before)):
        return None
    numbers, unit, end, is_more = read
    if sign := before["sign"]:
        signed = BY_NAME["CNY"] if (sign, language) == ("¥", "zh") else measures.SIGNS[sign]
        unit = signed if signed.marker == MONEY and (not unit or unit.marker == MONEY) else unit
    joint = _JOINT[language].match(text, end) if len(numbers) == 1 else None
    again = joint and sign and _SIGN_AFTER.match(text, joint.end())
    other = joint and _amount_at(place, (again or joint).end(), before)
    if joint and other and len(other[0]) == 1 and not amounts.goes_on(text, other[2]):
        (low,), (high,), last_unit = numbers, other[0], other[1]
        low = low._replace(sign="-") if before["minus"] else low
        is_pair = amounts.is_range(low, high) and (not unit or last_unit == unit or (sign and not last_unit))
        if joint["comma"]:
            is_range = bool(last_unit and not unit and high.value == low.value + 1 < 10)
        elif joint["dash"]:
            is_range = bool(unit or last_unit or joint[0].strip() in "~～〜" or not high.written.isdigit())
            is_range = is_range or not text[place.start : high.end].isascii()
        else:
            is_range = language == "zh" and not place.before(_FROM, 2) and not unit
        # 3～5月 are months, and 3～5時 times: those need their numbers as words.
        if is_pair and is_range and (last_unit or not text.startswith(tuple("月時点點"), high.end)):
            numbers, unit, end, is_more = [low, high], unit or last_unit, other[2], other[3]
        elif is_pair and not unit and not joint["comma"] and not amounts.looks_like_year(low.written):
            unit = last_unit  # 2から8℃
    start = place.start
    if not unit:
        if len(numbers) == 1 and not is_more:
            return None
        edit = amounts.number(
            start, end, amounts.joined(numbers, target), amounts.key_of(numbers), "多" * is_more
        )
        is_years = text.startswith("年", end) and all(amounts.looks_like_year(n.written) for n in numbers)
        return amounts.year(edit) if is_years and not is_more else edit
    if amounts.goes_on(text, end) and end == numbers[-1].end:
        return None
    numbers[-1], end = _with_tenths(place, numbers[-1], unit, end)
    if before["minus"]:
        numbers[0], start = numbers[0]._replace(sign="-"), before.start("minus")
    if sign or (before["speed"] and unit.name in _SPEEDS.values() and "/" not in text[start:end]):
        start = before.start()
    if amounts.is_argument(text, start, end):
        return literal(start, end, text[start:end])
    edit = measures.measured(start, end, numbers, unit, target)
    return edit._replace(text=edit.text + "以上") if is_more else edit


def _percentages(
    place: Place, start: int, end: int, values: list[Decimal], off: bool, in_tenths: bool
) -> Edit:
    """Write shares that the source gave with no percent sign."""
    is_format = any(directives(place.text[max(0, start - 300) : end + 300]))
    unit = measures.SPELLED_PERCENT if is_format else measures.PERCENT
    if off:
        unit = Unit(SHARE, measures.DISCOUNT.name, unit.english + " off", unit.japanese + "引き")
    numbers = [Number(end, value, plain(value)) for value in values]
    if in_tenths and place.target == "ja" and not any(value % 10 for value in values):
        numbers = [number._replace(written=plain(number.value / 10)) for number in numbers]
        unit = unit._replace(japanese="#割引" if off else "#割")
    return measures.measured(start, end, numbers, unit, place.target)


def _percentage(found: re.Match[str]) -> Decimal:
    tenths = Decimal(found["tenths"]) if "." in found["tenths"] else Decimal(integer(found["tenths"]))
    smaller = [integer(found.groupdict().get(name) or "0") for name in ("hundredths", "thousandths")]
    return tenths * 10 + smaller[0] + Decimal(smaller[1]) / 10


def read_tenths(place: Place) -> Edit | None:
    """Read 3割 and 三成, which are 30%, and 七折, which is the 70% that is left to pay."""
    if found := _TENTHS[place.language].match(place.text, place.start):
        values = [Decimal(integer(found["low"]) * 10)] if found["low"] else []
        values.append(_percentage(found))
        if values == sorted(set(values)):
            return _percentages(place, *found.span(), values, bool(found["off"]), True)
    if place.language == "zh" and (found := _PRICE.match(place.text, place.start)):
        verb = place.before(_SELLS_AT, 3)
        start = verb.start() if verb and verb[0].strip() else place.start
        prices = [_percentage(found), *([Decimal(integer(found["low"]) * 10)] if found["low"] else [])]
        return _percentages(place, start, found.end(), [100 - price for price in prices], True, True)
    return None


def read_fraction(place: Place) -> Edit | None:
    text, language, target = place.text, place.language, place.target
    below, _ = numbers_at(text, place.start, language, target)
    joint = _FRACTION.match(text, below[0].end) if len(below) == 1 else None
    above = numbers_at(text, joint.end(), language, target)[0] if joint else []
    if not above or below[0].sign or above[0].sign:
        return None
    end = above[-1].end
    if text.startswith("百分之", place.start):
        high = numbers_at(text, end + 1, language, target)[0] if text.startswith(("到", "至"), end) else []
        if (
            len(above) == len(high) == 1
            and above[0].value < high[0].value < 100
            and "分" not in text[end : high[0].end + 1]
        ):
            above, end = [*above, *high], high[0].end
        return _percentages(place, place.start, end, [number.value for number in above], False, False)
    is_proper = len(above) == 1 and 0 < above[0].value < below[0].value
    if (
        not is_proper
        or above[0].value % 1
        or below[0].value % 1
        or (language == "ja" and _NO_FRACTION.match(text, end))
    ):
        return None
    return amounts.fraction(place.start, end, int(above[0].value), int(below[0].value), target)


def read_address(place: Place) -> Edit | None:
    """Read the block and house numbers of a Japanese address: 2丁目4番9号 is 2-4-9."""
    found = _ADDRESS.match(place.text, place.start) if place.language == "ja" else None
    if not found:
        return None
    output = "-".join(str(integer(part)) for part in found.groups() if part)
    return (
        amounts.number(*found.span(), output, output)
        if "-" in output
        else literal(*found.span(), f"{output}-chome")
    )
