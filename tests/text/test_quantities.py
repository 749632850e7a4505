"""Dates, times and amounts: what is read as one, how it is written, and what is left alone."""

import pytest

from text.stand_in import shown
from tsugiki.text.anchors import anchors
from tsugiki.text.document import split_sentences
from tsugiki.text.markers import COMPLETE, DATE, MARKERS, MEASURE, MONEY, MONTH, NUMBER, SHARE, TIME, YEAR
from tsugiki.text.spans import protect

READINGS = {
    "en": """
        Monday, June 9th, 2025 = ⟦2025年6月9日（月曜日）⟧ | the fifth of May = ⟦5月5日⟧ | Jan. 5 = ⟦1月5日⟧
        9 June 2025 = ⟦2025年6月9日⟧ | June 9-12 = ⟦6月9日～12日⟧ | in May 2020 = in ⟦2020年5月⟧
        3/4/2021 = ⟦3/4/2021⟧ | In March 20 people left = In March ⟦20⟧ people left
        at 5pm. = at ⟦午後5時⟧. | 5:30 PM = ⟦午後5時30分⟧ | 12 a.m. sharp = ⟦午前0時⟧ sharp
        half past eight = ⟦8時半⟧ | a quarter to one = ⟦12時45分⟧ | ten past two = ⟦2時10分⟧
        9am-5pm = ⟦午前9時～午後5時⟧ | from 3 to 5 p.m. = from ⟦午後3時⟧ to ⟦午後5時⟧.
        at seven thirty = at ⟦7時30分⟧ | six in the morning = ⟦朝6時⟧
        US$5m = ⟦500万米ドル⟧ | €3.5 billion = ⟦35億ユーロ⟧ | fifty yuan = ⟦50元⟧ | -$5 = ⟦-5ドル⟧
        $5-$10 = ⟦5～10ドル⟧ | Hi $1 and $2 = Hi ⟦$1⟧ and ⟦$2⟧ | £7 = ⟦7ポンド⟧
        64 GB = ⟦64GB⟧ | 8 ms = ⟦8ms⟧ | a 9V cell = a ⟦9V⟧ cell | 80km/h = ⟦80km/h⟧ | 30 min. on = ⟦30分⟧ on
        between 4 and 6 °C = between ⟦4℃⟧ and ⟦6℃⟧ | set pin 3 to 5 V = set pin 3 to ⟦5V⟧
        40 percent = ⟦40％⟧ | 50%% done = ⟦50%%⟧ done | 30% off = ⟦30%オフ⟧ | 10-20% = ⟦10～20%⟧
        three fifths of us = ⟦5分の3⟧ of us | a third of it = ⟦3分の1⟧ of it
        2 to 4 hours = ⟦2～4⟧ hours | won 3-5 = won ⟦3-5⟧ | Page 3 of 9 = Page ⟦3/9⟧ | 4K = ⟦4K⟧
        Rated 3 out of 5 = Rated ⟦3/5⟧ | pages 4, 11 = pages ⟦4、11⟧ | USD40 = ⟦40米ドル⟧
        two and a half meters = ⟦2.5メートル⟧ | 1920 x 1080 = ⟦1920 x 1080⟧ | 20$ = ⟦20ドル⟧
        It's five to nine = It's ⟦8時55分⟧ | the limit is 2 to 9 days = the limit is ⟦2～9⟧ days
    """,
    "ja": """
        21時に = ⟦21:00⟧に | 午後3時 = ⟦3 p.m.⟧ | 午後0時半 = ⟦12:30 p.m.⟧ | 夜1時 = ⟦1 a.m.⟧
        9時から17時 = ⟦9:00⟧から⟦17:00⟧ | 6時10分前 = ⟦5:50⟧ | 10時5分30秒 = ⟦10:05:30⟧
        GMT1時30分 = GMT⟦1:30⟧ | PM3時 = ⟦3 p.m.⟧ | 午後3～5時 = ⟦3 p.m. to 5 p.m.⟧
        3時～5時 = ⟦3:00-5:00⟧ | 5cm×10cm = ⟦5cm×10cm⟧
        昭和39年に = ⟦1964⟧年に | 平成元年 = ⟦1989⟧年 | 大正3年（1914年） = ⟦1914⟧年
        平成2年から5年まで = ⟦1990⟧年から⟦1993⟧年まで | 令和7年6月9日（月） = ⟦Monday, June 9, 2025⟧
        二〇二一年三月 = ⟦March 2021⟧ | 3月5日～7日 = ⟦March 5-7⟧
        5分の2 = ⟦two fifths⟧ | 四分の三 = ⟦three quarters⟧ | 100分の3 = ⟦3/100⟧
        4割が = ⟦40%⟧が | 2割引き = ⟦20% off⟧ | 2、3割 = ⟦20-30%⟧ | 3割5分 = ⟦35%⟧
        %sの3割 = ⟦%s⟧の⟦30 percent⟧
        80元下がる = ⟦80 yuan⟧下がる | 5ドル = ⟦$5⟧ | 1ユーロ = ⟦1 euro⟧ | ¥500 = ⟦500 yen⟧
        5キロ走る = ⟦5 kilometers⟧走る | 体重は60キロ = 体重は⟦60 kilograms⟧ | 時速50キロ = ⟦50 km/h⟧
        20MB = ⟦20 MB⟧ | マイナス5℃ = ⟦-5°C⟧ | 3～5分 = ⟦3-5⟧分
        本町１丁目６－３ = 本町⟦1-6-3⟧ | 一丁目六番三号 = ⟦1-6-3⟧ | ５ー１１ー２ = ⟦5-11-2⟧
        三丁目 = ⟦3-chome⟧
    """,
    "zh": """
        打八折 = ⟦2割引⟧ | 六五折 = ⟦35%引き⟧ | 8.5折 = ⟦15%引き⟧ | 四成 = ⟦4割⟧ | 五分之二 = ⟦5分の2⟧
        百分之三点五 = ⟦3.5%⟧ | 80元 = ⟦80元⟧ | ¥80 = ⟦80元⟧ | 5美元 = ⟦5ドル⟧ | 三百日元 = ⟦300円⟧
        3000多万欧元 = ⟦3000万ユーロ⟧以上 | 一米七五 = ⟦1.75メートル⟧ | 5千米 = ⟦5キロメートル⟧
        下午三点 = ⟦午後3時⟧ | 早上六点一刻 = ⟦朝6時15分⟧ | 15点开始 = ⟦15時⟧开始 | 3到5分钟 = ⟦3～5⟧分钟
        6月9号星期一上午11点 = ⟦6月9日（月曜日）⟧⟦午前11時⟧ | 民国113年 = ⟦2024⟧年
        8-9折 = ⟦1～2割引⟧ | 百分之二十到三十 = ⟦20～30%⟧
    """,
}
LEFT_ALONE = {
    "en": "You may 5 times|May 5 people come?|They march 5 miles|5 in the box|Figure 1 A new start"
    "|at six o'clock|a third time|one third party"
    "|the first three quarters of it|ten to one|4 out of 5 cats|Add 3 to 5.",
    "ja": "十分だ|一時的に|3分の遅れ|3時に|3時間|3日|役割|割引|元の場所|元年|関東一円"
    "|3～5月|数百円|3次元|5分の1曲",
    "zh": "一点也不|十分好|三个元素|一元二次方程|十几元|八成是他|从3到5|一波三折|统一成功",
}


@pytest.mark.parametrize("language", READINGS)
def test_quantities_are_written_by_rule(language):
    rows = [
        row.strip().split(" = ") for line in READINGS[language].strip().split("\n") for row in line.split("|")
    ]
    assert {text: shown(text, language) for text, _ in rows} == dict(rows)


@pytest.mark.parametrize("language", LEFT_ALONE)
def test_what_only_looks_like_a_quantity_is_left_alone(language):
    texts = LEFT_ALONE[language].split("|")
    assert [shown(text, language) for text in texts] == texts


@pytest.mark.parametrize(
    ("marker", "english", "japanese", "chinese"),
    [
        (DATE, "March 5, 2021", "令和3年3月5日", "2021年3月5号"),
        (DATE, "2021-03-05", "2021 年 3 月 5 日", "二〇二一年三月五日"),
        (MONTH, "March 2021", "2021年3月", "2021年3月份"),
        (TIME, "10 p.m.", "22時", "晚上十点"),
        (MONEY, "$5", "5ドル", "五美元"),
        (MONEY, "30 million yen", "3000万円", "3,000万日元"),
        (SHARE, "30 percent", "3割", "百分之三十"),
        (SHARE, "30% off", "3割引", "打七折"),
        (SHARE, "two-thirds", "3分の2", "三分之二"),
        (MEASURE, "10 km", "10キロ", "十公里"),
        (NUMBER, "3 to 5 days", "3～5日間", "3至5天"),
        (YEAR, "1970", "昭和45年", "一九七〇年"),
    ],
)
def test_one_quantity_has_one_marker_and_key_in_every_language(marker, english, japanese, chinese):
    sides = [protect(english, "en", "ja"), protect(japanese, "ja", "en"), protect(chinese, "zh", "ja")]
    assert [[c for c in side.text if c in MARKERS] for side in sides] == [[marker]] * 3
    assert len({side.spans[0].key for side in sides}) == 1


def test_quantities_link_only_by_kind_and_value():
    def anchor(text):
        protected = protect(text, "en", "ja")
        assert protected.text in COMPLETE
        return anchors([protected.text], protected.spans)[0]

    assert anchor("March 5") == anchor("March 5, 2021")
    assert len({anchor(text) for text in ("$30", "$31", "30%", "30% off", "30 kg", "March 5", "May 3")}) == 7


def test_a_time_keeps_the_full_stop_that_ends_its_sentence():
    sentences = ["We close at 5 p.m. Eastern time.", "Come at 4 p.m.", "Tom will be there."]
    assert split_sentences(" ".join(sentences), "en") == sentences
