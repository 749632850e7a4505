"""The words in which each language states a small number, a unit, a currency, a month or a weekday.

Each table gives English, then Japanese, then Chinese words. English ones are in small letters, but for
those that mean something else without their capital. The first of each language is the plainest.
"""

# These state their unit when they follow a number.
UNITS = {
    "year": ("years year", "年 年間 か年 ヵ年 カ年", "年"),
    "age": ("old", "歳 才", "岁 歲"),
    "month": ("months month", "か月 ヶ月 カ月 ヵ月 ケ月 箇月 月", "个月 個月 月"),
    "week": ("weeks week", "週間 週", "周 週 星期"),
    "day": ("days day", "日 日間", "日 天"),
    "hour": ("hours hour", "時間", "小时 小時"),
    "minute": ("minutes minute", "分 分間", "分钟 分鐘"),
    "second": ("seconds second", "秒 秒間", "秒 秒钟 秒鐘"),
    "clock": ("o'clock", "時", "点 點"),
    "century": ("century centuries", "世紀", "世纪 世紀"),
    "percent": ("% percent", "% ％ パーセント 割", "% ％"),
    "kilo": (
        "kilos kilo km kg kilometer kilometers kilometre kilometres kilogram kilograms",
        "キロ",
        "公里 公斤",
    ),
    "metre": ("meters meter metre metres", "メートル", "米"),
    "mile": ("miles mile", "マイル", "英里"),
    "yen": ("yen", "円", "日元 日圆 日圓"),
    "yuan": ("yuan", "元", "元"),
    "pound": ("pounds pound", "ポンド", "英镑 英鎊 磅"),
    "cent": ("cents cent", "セント", "美分"),
    "morning": ("am", "", ""),
}
# These state their meaning wherever they stand.
STATEMENTS = {
    "dollar": ("dollars dollar $", "ドル $", "美元 美金 $"),
    "euro": ("euros euro €", "ユーロ €", "欧元 歐元 €"),
    "yen": ("yen ¥", "", "日元"),
    "yuan": ("yuan", "人民元", "人民币 人民幣"),
    "pound": ("£", "£", "£"),
    "clock": ("o'clock", "", ""),
    "morning": ("a.m. a.m", "午前", "上午"),
    "afternoon": ("p.m. p.m pm", "午後", "下午"),
    "monday": ("Monday", "月曜日 月曜", "星期一 周一 週一 礼拜一 禮拜一"),
    "tuesday": ("Tuesday", "火曜日 火曜", "星期二 周二 週二 礼拜二 禮拜二"),
    "wednesday": ("Wednesday", "水曜日 水曜", "星期三 周三 週三 礼拜三 禮拜三"),
    "thursday": ("Thursday", "木曜日 木曜", "星期四 周四 週四 礼拜四 禮拜四"),
    "friday": ("Friday", "金曜日 金曜", "星期五 周五 週五 礼拜五 禮拜五"),
    "saturday": ("Saturday", "土曜日 土曜", "星期六 周六 週六 礼拜六 禮拜六"),
    "sunday": ("Sunday", "日曜日 日曜", "星期日 星期天 周日 週日 礼拜天 礼拜日 禮拜天"),
}
# These state nothing that must be kept, but a translation may well spell them out so.
HINTS = {
    "0": ("no none nil null nought midnight", "なし 無し", "无 無"),
    "1": ("one first once single alone a an", "ひとつ ひとり 独り 最初 元日 ついたち 片方", "单 單 首"),
    "2": (
        "second twice double both couple pair few several again twin half bi dual II binary",
        "ふたつ ふたり バイナリ セカンド 倍 次 夫婦 再 半 半分 数 ダブル",
        "俩 倆 双 雙 半 再 一些 几 幾",
    ),
    "3": ("thrice triple trio III few several", "みっつ 数 サード", "仨 几 幾"),
    "4": ("quarter quarters quarterly quartet", "よっつ 四半期 四半", "季度"),
    "6": ("half", "半 半年", "半 半年"),
    "7": ("week", "週間", "星期 周"),
    "10": ("decade decades teens teenager teenagers decimal", "", "十分"),
    "12": ("dozen noon midday midnight", "正午 ダース 昼", "中午 打 半夜"),
    "year": (
        "annual annually yearly anniversary decade decades century centuries grade grader graders"
        " yr yrs fiscal b.c. bc a.d. ad ce bce birthday era",
        "歳 才 年度 年代 周年 年生 学年 年目 年前 年中 半年 毎年 長年 年齢 二十歳 今年 来年 昨年 去年 翌年",
        "岁 歲 年级 年級 年代 年份 年度 周年 半年 每年 多年 今年 明年 去年",
    ),
    "age": (
        "age aged ages older oldest elder senior junior younger young birthday olds",
        "年齢 年上 年下 二十歳 享年",
        "年龄 年纪",
    ),
    "month": ("monthly", "毎月 半年 月間 月額 今月 先月 来月 ひと月", "月份 半年 每月 个月"),
    "week": ("weekly fortnight", "毎週 今週 先週 来週", "礼拜 禮拜 每周"),
    "day": (
        "daily date dates someday everyday night nights today tomorrow yesterday",
        "毎日 日数 日目 日中 泊 翌日 ついたち 元日 終日 半日 平日 営業日",
        "号 號 每天 整天 天数 工作日",
    ),
    "hour": ("hourly hr hrs h mph", "時 時速 時給 毎時", "时 時 钟头 鐘頭 时间 時間"),
    "minute": ("min mins m quarter moment", "十分 毎分", "分 十分 刻"),
    "second": ("sec secs s moment", "", ""),
    "clock": ("noon midnight a.m. p.m. pm clock 'clock", "", "时 時 点钟 點鐘"),
    "percent": ("percentage cent", "割合", "百分比 成 折"),
    "kilo": ("", "km kg キロメートル キログラム", "km kg 千米 千克"),
    "metre": (
        "m km cm mm kilometer kilometers kilometre kilometres centimeter centimeters",
        "m キロ キロメートル センチ",
        "m 公尺 公里 厘米",
    ),
    "dollar": ("usd buck bucks", "USD 米ドル", "USD 元 块 塊"),
    "yen": ("jpy", "¥ JPY", "¥ 円"),
    "yuan": ("rmb cny renminbi ¥", "", "块 塊 块钱 ¥"),
    "euro": ("eur", "EUR", "EUR"),
    "pound": ("gbp lb lbs", "GBP", "GBP"),
    "morning": (
        "morning mornings noon dawn midnight",
        "朝 今朝 毎朝 早朝 明朝 夜中 深夜",
        "早上 早晨 凌晨 清晨 今早 明早",
    ),
    "afternoon": (
        "afternoon afternoons evening night tonight noon",
        "夜 晩 今夜 今晩 昨夜 昨晩 毎晩 夕方 昼 昼過ぎ",
        "晚上 今晚 昨晚 傍晚 午后 中午",
    ),
    "monday": ("monday mondays mon mon.", "月", ""),
    "tuesday": ("tuesday tuesdays tue tues tue.", "火", ""),
    "wednesday": ("wednesday wednesdays wed wed.", "水", ""),
    "thursday": ("thursday thursdays thu thurs thu.", "木", ""),
    "friday": ("friday fridays fri fri.", "金", ""),
    "saturday": ("saturday saturdays Sat Sat. weekend weekends", "土 土日 週末", "周末"),
    "sunday": ("sunday sundays Sun Sun. weekend weekends", "土日 週末", "周末"),
}

# A unit that a translation cannot leave out. Others may be understood, as in "at five" or "March 3".
KEPT_UNITS = frozenset(
    "age month week hour minute second percent kilo metre mile dollar euro yen yuan pound cent".split()  # noqa: SIM905
)
WEEKDAYS = frozenset(meaning for meaning in STATEMENTS if meaning.endswith("day"))

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()  # noqa: SIM905
HAN_NUMERALS = {numeral: value for value, numeral in enumerate([*"〇一二三四五六七八九十", "十一", "十二"])}
HAN_NUMERALS |= {"零": 0, "ゼロ": 0, "两": 2, "兩": 2}
# Tokenisers may keep these in one word with their numeral.
COUNTERS = "つ人日月个個年天点點次岁歲度回時番号号位倍周件本枚台代名种條条张張块塊只家部階"
