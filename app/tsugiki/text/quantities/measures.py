"""Currencies and units of measure: how each language spells them, and how an amount of them is written."""

import unicodedata
from typing import NamedTuple

from tsugiki.text.markers import MEASURE, MONEY, SHARE
from tsugiki.text.quantities.amounts import Number, joined, key_of
from tsugiki.text.reading.edits import Edit, quantity


class Unit(NamedTuple):
    """`english` and `japanese` have `#` where the number goes. English may be `singular|plural`."""

    marker: str
    name: str  # the same in every language
    english: str
    japanese: str


# Name, how English and Japanese write it, signs before the number, and words after it in English, Japanese
# and Chinese. The words are separated by commas, and English ones may add an s.
_CURRENCIES = """
dollar; $#; #ドル; $; dollar,buck,$; ドル; 美元,美金,块美元,块美金
USD; US$#; #米ドル; US$,US $,U.S.$,USD$,USD; USD,US dollar,U.S. dollar; 米ドル,USドル,アメリカドル;
AUD; A$#; #豪ドル; A$,AU$,AUD; AUD,Australian dollar; 豪ドル,オーストラリアドル,オーストラリア・ドル; 澳元
CAD; C$#; #カナダドル; C$,CA$; Canadian dollar; カナダドル,カナダ・ドル; 加元
NZD; NZ$#; #ニュージーランドドル; NZ$,NZD; NZD,New Zealand dollar; NZドル,ニュージーランドドル; 新西兰元
HKD; HK$#; #香港ドル; HK$,HKD; HKD,Hong Kong dollar; 香港ドル; 港元,港币,港幣
SGD; S$#; #シンガポールドル; S$,SGD; SGD,Singapore dollar; シンガポールドル; 新加坡元,新元
TWD; NT$#; #台湾ドル; NT$,TWD,新台币,新台幣; TWD,Taiwan dollar; 台湾ドル,台湾元; 新台币,新台幣,台币,台幣
BRL; R$#; #レアル; R$,BRL; BRL,reais; レアル; 雷亚尔
JPY; # yen; #円; ¥,JP¥,JPY; yen,JPY,Japanese yen; 円,日本円; 日元,日圆,日圓,日币,日幣
CNY; # yuan; #元; CN¥,CNY,RMB,人民币,人民幣; yuan,CNY,RMB,renminbi,Chinese yuan; \
元,人民元; 元,块钱,塊錢,人民币,人民幣
EUR; # euro|# euros; #ユーロ; €,EUR; euro,EUR,€; ユーロ,€; 欧元,歐元,€
pound; # pound|# pounds; #ポンド; £; pound; ポンド; 英镑,英鎊,磅
GBP; £#; #英ポンド; GBP; GBP,pounds sterling,British pound; 英ポンド;
KRW; # won; #ウォン; ₩,KRW; KRW,Korean won,South Korean won; ウォン; 韩元,韓元
INR; # rupee|# rupees; #ルピー; ₹,INR; rupee,INR; ルピー; 卢比,盧比
RUB; # ruble|# rubles; #ルーブル; ₽; ruble,rouble; ルーブル; 卢布,盧布
CHF; # Swiss franc|# Swiss francs; #スイスフラン; CHF; CHF,Swiss franc; スイスフラン; 瑞士法郎
franc; # franc|# francs; #フラン; ; franc; フラン; 法郎
peso; # peso|# pesos; #ペソ; ₱; peso; ペソ; 比索
THB; # baht; #バーツ; ฿,THB; baht,THB; バーツ; 泰铢,泰銖
cent; # cent|# cents; #セント; ; cent,¢; セント; 美分
"""
# The same for units that are spelled out. Miles, days and the like are left to the models, as words.
_MEASURES = """
km; # kilometer|# kilometers; #キロメートル; ; kilometer,kilometre; キロメートル; 公里,千米
m; # meter|# meters; #メートル; ; meter,metre; メートル,メーター; 米,公尺
cm; # centimeter|# centimeters; #センチ; ; centimeter,centimetre; センチ,センチメートル; 厘米,公分
mm; # millimeter|# millimeters; #ミリ; ; millimeter,millimetre; ミリ,ミリメートル; 毫米
kg; # kilogram|# kilograms; #キログラム; ; kilogram; キログラム; 公斤,千克
kg; # kilo|# kilos; #キロ; ; kilo; ;
g; # gram|# grams; #グラム; ; gram; グラム; 克
mg; # milligram|# milligrams; #ミリグラム; ; milligram; ミリグラム; 毫克
L; # liter|# liters; #リットル; ; liter,litre; リットル; 升,公升
mL; # milliliter|# milliliters; #ミリリットル; ; milliliter,millilitre; ミリリットル; 毫升
m²; # square meter|# square meters; #平方メートル; ; square meter,square metre; 平方メートル,平米; 平方米,平米
km²; # square kilometer|# square kilometers; #平方キロメートル; ; square kilometer,square kilometre; \
平方キロ,平方キロメートル; 平方公里,平方千米
m³; # cubic meter|# cubic meters; #立方メートル; ; cubic meter,cubic metre; 立方メートル; 立方米
ms; # millisecond|# milliseconds; #ミリ秒; ; millisecond,msec; ミリ秒; 毫秒
kB; # kilobyte|# kilobytes; #キロバイト; ; kilobyte; キロバイト; 千字节
MB; # megabyte|# megabytes; #メガバイト; ; megabyte; メガバイト; 兆字节
GB; # gigabyte|# gigabytes; #ギガバイト; ; gigabyte; ギガバイト; 吉字节
TB; # terabyte|# terabytes; #テラバイト; ; terabyte; テラバイト;
V; # volt|# volts; #ボルト; ; volt; ボルト; 伏,伏特
W; # watt|# watts; #ワット; ; watt; ワット; 瓦,瓦特
kW; # kilowatt|# kilowatts; #キロワット; ; kilowatt; キロワット; 千瓦
kWh; # kWh; #キロワット時; ; kilowatt-hour,kilowatt hour; キロワット時; 千瓦时
kcal; # kcal; #キロカロリー; ; kilocalorie; キロカロリー; 千卡,大卡
°C; #°C; #℃; 摂氏,摄氏; degrees Celsius,degree Celsius,degrees centigrade,degrees C; 度C; 摄氏度,攝氏度
°F; #°F; 華氏#度; 華氏,华氏; degrees Fahrenheit,degree Fahrenheit,degrees F; ; 华氏度,華氏度
km/h; # km/h; 時速#キロ; ; kilometers per hour,kilometres per hour,kilometers an hour,kph; キロ毎時; 公里/小时
mph; # mph; 時速#マイル; ; mph,miles per hour,miles an hour; ;
m/s; # m/s; 秒速#メートル; ; meters per second,metres per second; メートル毎秒; 米/秒
s; # s; #秒; ; sec; ;
min; # min; #分; ; min; ;
h; # h; #時間; ; hr; ;
ft; # ft; #フィート; ; ft; ;
lb; # lb; #ポンド; ; lb; ;
oz; # oz; #オンス; ; oz; ;
"""
# Symbols are the same in every language, and are copied.
SYMBOL = (
    r"(?:(?:[kKMGTP]i?B|[kKMG]b|[kKMG]?bps|[kKMG]bit|[kmgt]b|[kKMGT]?Hz|[kmg]hz|[kcmnµμ]?m[²³23]?|[kKmµμ]?g|KG|KM"
    r"|[mdµμ]?[lL]|cc|[mnµμ]s|[kmM]?V|k?VA|[mµμ]?Ah?|[kKmMG]?Wh?|[hkM]?Pa|[kM]?Ω|k?cal|kJ|k?N·?m|dB[Am]?|[µμnp]F"
    r"|[dp]pi|DPI|fps|FPS|rpm|RPM|ppm|psi|px|pt|ha|lm|lx|[mµμ]Sv|h|(?<=[ ])s|(?<=[.][0-9])s|(?<=[0-9])in)"
    r"(?:/(?:s|sec|min|h|k?g|[md]?[lL]|c?m[²³23]?))?|[°º˚] ?[CF]|[°℃℉㎀-㏆])"
)

PERCENT = Unit(SHARE, "%", "#%", "#%")
# A sign that the source lacks would start a directive, should the string be a program's format.
SPELLED_PERCENT = Unit(SHARE, "%", "# percent", "#％")
DOUBLED_PERCENT = Unit(SHARE, "%", "#%%", "#%%")
DISCOUNT = Unit(SHARE, "off", "#% off", "#%オフ")

SIGNS: dict[str, Unit] = {}  # what stands before a number
WORDS: dict[str, dict[str, Unit]] = {"en": {}, "ja": {}, "zh": {}}  # what stands after one
BY_NAME: dict[str, Unit] = {}
for _marker, _table in ((MONEY, _CURRENCIES), (MEASURE, _MEASURES)):
    for _row in _table.strip().splitlines():
        _name, _english, _japanese, *_spellings = (cell.strip() for cell in _row.split(";"))
        _unit = Unit(_marker, _name, _english, _japanese)
        BY_NAME.setdefault(_name, _unit)
        for _known, _cell in zip([SIGNS, *WORDS.values()], _spellings, strict=True):
            _known |= dict.fromkeys(filter(None, _cell.split(",")), _unit)


def symbol_unit(symbol: str) -> Unit:
    symbol = symbol.replace("º", "°").replace("˚", "°")
    name = "".join(c if c in "²³µ" else unicodedata.normalize("NFKC", c) for c in symbol if c != " ")
    name = name.replace("m2", "m²").replace("m3", "m³")
    english = f"#{name}" if name.startswith("°") else f"# {name}"
    return Unit(MEASURE, name, english, "#℃" if name == "°C" else f"#{name}")


def measured(start: int, end: int, numbers: list[Number], unit: Unit, target: str) -> Edit:
    """An amount of `unit`, or a range of two amounts."""
    forms = (unit.english if target == "en" else unit.japanese).split("|")
    form = forms[0] if [number.written for number in numbers] == ["1"] else forms[-1]
    before, after = form.split("#")
    if target == "en" and before:  # -$5, and $5-$10
        numbers = [number._replace(written=before + number.written) for number in numbers]
        before = ""
    output = before + joined(numbers, target) + after
    # A discount says more than its percentage does, so the two must not be taken for one another.
    key = f"{key_of(numbers)}{'' if unit.name == 'off' else ' '}{unit.name}"
    return quantity(start, end, unit.marker, output, key)
