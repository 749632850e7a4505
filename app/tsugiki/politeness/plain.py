"""Turning polite Japanese into plain."""

from collections.abc import Iterator

from tsugiki.politeness.changes import Change, forms_at, replacing
from tsugiki.politeness.endings import find_ending, read_morphemes
from tsugiki.politeness.register import PLEASE, register_at
from tsugiki.text.japanese.conjugation import Forms, verb_forms
from tsugiki.text.japanese.morphemes import Morphemes

_DO, _BE, _EXIST = ("する", "サ行変格"), ("いる", "上一段"), ("ある", "五段")
# Verbs that are hardly used without ます, and what plain speech has instead.
_EVERYDAY = {"いたす": _DO, "致す": _DO, "おる": _BE, "ござる": _EXIST, "御座る": _EXIST}
_EVERYDAY_AFTER_TE = {
    **dict.fromkeys(("いただく", "頂く"), ("もらう", "五段")),
    **dict.fromkeys(("いただける", "頂ける"), ("もらえる", "下一段")),
    **dict.fromkeys(("くださる", "下さる"), ("くれる", "下一段")),
    **dict.fromkeys(("まいる", "参る"), ("いく", "五段")),
}
_GREETINGS = ("ありがとう", "有難う", "有り難う", "おはよう", "お早う", "おめでとう")
_SAID_WITHOUT_COPULA = ("疲れ様", "疲れさま", "苦労様", "苦労さま", "ごちそうさま", "ご馳走様", "馳走さま")
_ONLY_POLITE = (
    "どういたしまして",
    "はじめまして",
    "初めまして",
    "あけまして",
    "明けまして",
    "かしこまりました",
)
_REQUESTS = {"ご覧": "見て", "ごらん": "見て", "お越し": "来て", "おいで": "来て", "お掛け": "掛けて"}


def _text(words: Morphemes, start: int, end: int) -> str:
    return "".join(word.text for word in words[max(start, 0) : end])


def _is_asked(words: Morphemes, particle: int) -> bool:
    return words.at(particle).text == "か" and words.at(particle + 1).text in ("？", "?")


def _after_masu(words: Morphemes, at: int, verb: Forms) -> tuple[int, str]:
    """Return where the polite ending that starts at `at` ends, and the verb in its place."""
    masu, following = words[at], words.at(at + 1)
    if masu.form == "意志推量形":
        return at + 1, verb.volitional
    if following.is_auxiliary("ヌ"):
        if _text(words, at + 2, at + 4) in ("でした", "でしたら"):
            return at + 4, verb.negative_past + words[at + 3].text[1:]
        return at + 2, verb.negative
    if following.is_auxiliary("タ"):
        return at + 2, verb.past + following.text[1:]
    if following.text == "て":
        return at + 2, verb.te
    return at + 1, verb.plain


def _without_masu(words: Morphemes, at: int) -> Change | None:
    verb, before = words.at(at - 1), words.at(at - 2)
    start, is_after_te = at - 1, before.text in ("て", "で") and before.tag == "助詞-接続助詞"
    everyday = _EVERYDAY.get(verb.base) or (_EVERYDAY_AFTER_TE.get(verb.base) if is_after_te else None)
    forms = verb_forms(*everyday) if everyday else forms_at(words, start)
    if forms is None or _text(words, at - 2, at + 2).endswith(_ONLY_POLITE):
        return None
    if words[at].text == "ませ" and not words.at(at + 1).is_auxiliary("ヌ"):  # いらっしゃいませ
        return None if verb.text in PLEASE else replacing(words, at, at + 1, "")
    end, plain = _after_masu(words, at, forms)
    if everyday == _EXIST and _text(words, at - 3, at - 1).endswith(_GREETINGS):
        return replacing(words, start, end, "")
    if (polite := _text(words, start, end)).startswith(("すみません", "すいません")) and before.text != "を":
        return replacing(words, start, end, "すまなかった" if polite.endswith("でした") else "すまない")
    if _text(words, start - 2, start) == "お願い" and plain == "する":
        return replacing(words, start - 2, end, "頼む")
    if verb.base in ("いただく", "頂く") and not start and plain == verb.base:  # said before a meal
        return None
    return replacing(words, start, end, plain)


def _without_desu(words: Morphemes, at: int) -> Change | None:
    desu, before, following = words[at], words.at(at - 1), words.at(at + 1)
    is_past = desu.text == "でし" and following.is_auxiliary("タ")
    end = at + 1 + is_past
    if desu.form == "意志推量形":
        return replacing(words, at, end, "だろう")
    if _text(words, at - 2, at).endswith(_SAID_WITHOUT_COPULA):
        return replacing(words, at, end, "")
    if is_past:
        if before.is_auxiliary("ヌ"):  # this went with its ません
            return None
        if before.is_adjective and before.text.endswith("い"):
            stem = "よ" if before.text == "いい" else before.text[:-1]
            return replacing(words, at - 1, end, f"{stem}かっ{following.text}")
        return replacing(words, at, end, f"だっ{following.text}")
    if desu.text == "でし":
        return replacing(words, at, at + 2, "で") if following.text == "て" else None
    if before.form in ("終止形", "連体形"):  # 高いです: the adjective needs no copula
        return replacing(words, at, end, "")
    if following.text in ("か", "かしら"):
        if before.text == "ん":
            return replacing(words, at - 1, end, "の")
        is_ambiguous = before.tag == "代名詞" and not _is_asked(words, at + 1)  # どこか is "somewhere"
        return replacing(words, at, end, "なの" if is_ambiguous else "")
    return replacing(words, at, end, "な" if following.text in ("の", "ん") else "だ")


def _without_please(words: Morphemes, at: int) -> Change | None:
    before, end = words.at(at - 1), at + 1 + (words.at(at + 1).text == "ませ")
    if before.text in ("て", "で"):
        return replacing(words, at, end, "")
    start = at - 1 - (words.at(at - 2).text in ("お", "ご", "御"))
    if known := _REQUESTS.get(_text(words, start, at)):
        return replacing(words, start, end, known)
    if before.is_verb and (forms := forms_at(words, at - 1)):
        return replacing(words, start, end, forms.te)
    if words.at(at - 2).text == "お" and (forms := _verb_of_stem(before.text)):
        return replacing(words, start, end, forms.te)
    if before.tag.startswith(("名詞", "接尾辞")) and (
        start < at - 1 or words.at(at - 2).text in ("を", "に", "で")
    ):
        return replacing(words, start, end, f"{before.text}して")
    return replacing(words, at, end, "くれ")


def _verb_of_stem(stem: str) -> Forms | None:
    """UniDic takes the verb of お問い合わせ for a noun, but not when ます follows."""
    words = read_morphemes(f"{stem}ます")
    return forms_at(words, 0) if len(words) == 2 else None


def to_plain(words: Morphemes, start: int, end: int) -> Iterator[Change | None]:
    """Yield what makes every clause of the sentence words[start:end] plain."""
    last = find_ending(words, end).core - 1
    for at in range(start, end):
        word, following = words[at], words.at(at + 1)
        if word.is_auxiliary("マス"):
            yield _without_masu(words, at)
        elif word.is_auxiliary("デス"):
            yield _without_desu(words, at)
        elif word.text in PLEASE and (
            at == last or following.is_mark or (following.text == "ませ" and words.at(at + 2).text != "ん")
        ):
            yield _without_please(words, at)
    # With a question mark, plain speech needs no か, except in だろうか and 行こうか.
    if (
        _is_asked(words, last + 1)
        and words.at(last).form != "意志推量形"
        and register_at(words, end) == "polite"
    ):
        yield replacing(words, last + 1, last + 2, "")
