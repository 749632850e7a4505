"""The forms of a Japanese verb, from its dictionary form and its class in UniDic."""

from typing import NamedTuple

# By a five-row verb's last kana: what stands before ない, ます and う, and the て form's ending.
_FIVE_ROWS = {
    "う": ("わ", "い", "お", "って"),
    "く": ("か", "き", "こ", "いて"),
    "ぐ": ("が", "ぎ", "ご", "いで"),
    "す": ("さ", "し", "そ", "して"),
    "つ": ("た", "ち", "と", "って"),
    "ぬ": ("な", "に", "の", "んで"),
    "ぶ": ("ば", "び", "ぼ", "んで"),
    "む": ("ま", "み", "も", "んで"),
    "る": ("ら", "り", "ろ", "って"),
}
_E_ROW = str.maketrans("うくぐすつぬぶむる", "えけげせてねべめれ")
_GOING = ("行く", "いく", "ゆく", "逝く", "往く")
_KEEPING_U = ("問う", "請う", "乞う")
_HONORIFICS = ("くださる", "下さる", "なさる", "いらっしゃる", "おっしゃる", "仰る", "ござる", "御座る")
_BEING = ("ある", "有る", "在る")
_NEGATED_AS_FIVE_ROWS = ("愛する", "属する", "適する", "訳する", "略する", "害する")


class Forms(NamedTuple):
    plain: str
    stem: str  # before ます
    te: str
    negative: str
    volitional: str
    passive: str
    causative: str
    conditional: str  # before ば

    @property
    def past(self) -> str:
        return self.te[:-1] + ("た" if self.te[-1] == "て" else "だ")

    @property
    def negative_past(self) -> str:
        return self.negative[:-1] + "かった"


def _one_row(plain: str, stem: str, before_negative: str | None = None) -> Forms:
    other = before_negative or stem
    voice = (f"{other}られる", f"{other}させる")
    return Forms(plain, stem, f"{stem}て", f"{other}ない", f"{other}よう", *voice, f"{plain[:-1]}れ")


def _doing(base: str) -> Forms:
    root = base.removesuffix("する")
    forms = _one_row(base, f"{root}し")._replace(passive=f"{root}される", causative=f"{root}させる")
    return forms._replace(negative=f"{root}さない") if base in _NEGATED_AS_FIVE_ROWS else forms


DO = _doing("する")


def verb_forms(base: str, conjugation: str) -> Forms | None:
    """Return None for a class that modern Japanese lacks."""
    if conjugation.startswith("五段") and base[-1] in _FIVE_ROWS:
        root, (a, i, o, te) = base[:-1], _FIVE_ROWS[base[-1]]
        te = "って" if base.endswith(_GOING) else "うて" if base in _KEEPING_U else te
        stem = root + ("い" if base in _HONORIFICS else i)
        negative = "ない" if base in _BEING else f"{root}{a}ない"
        voice = (f"{root}{a}れる", f"{root}{a}せる")
        return Forms(
            base, stem, root + te, negative, f"{root}{o}う", *voice, root + base[-1].translate(_E_ROW)
        )
    if conjugation.startswith(("上一段", "下一段", "助動詞-レル")):
        return _one_row(base, base[:-1])
    if conjugation == "カ行変格":
        root = base[:-2]
        return (
            _one_row(base, f"{root}き", f"{root}こ") if base.endswith("くる") else _one_row(base, base[:-1])
        )
    if conjugation == "サ行変格" and base.endswith("ずる"):  # today 信ずる is 信じる
        return _one_row(f"{base[:-2]}じる", f"{base[:-2]}じ")
    if conjugation == "サ行変格" and base.endswith("する"):
        return _doing(base)
    if base.endswith(("得", "う", "得る", "うる")) and conjugation.startswith("文語下二段"):  # ありうる
        root = base.removesuffix("る")
        return _one_row(f"{root}る", root[:-1] + "え" if root[-1] == "う" else root)
    return None
