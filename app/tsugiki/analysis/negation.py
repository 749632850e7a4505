"""Telling when a sentence is plainly negative, and whether its translation still is."""

from collections.abc import Sequence

from tsugiki.analysis.sentence import Sentence

NEGATIVE_LEMMAS = frozenset(
    {
        *("not", "no", "never", "nor", "neither", "none", "nobody", "nothing", "nowhere", "without"),
        "dunno",
        *("ない", "無い", "ず", "ぬ", "まい"),
        *("不", "没", "没有", "别", "未", "无", "不是", "不能", "不会", "不要", "不用", "无法"),
    }
)
# The words that negate a verb or an argument. In Japanese, ん and な do so only in some places.
_NEGATORS = {
    "en": "not n't cannot no never nor neither none nobody nothing nowhere without",
    "ja": "ない なかっ なく なけれ なし ん ず ぬ まい 無い 無かっ 無く 無し",
}
# A translation may also put the negation into a word.
_NEGATIVE_WORDS = NEGATIVE_LEMMAS.union(
    *map(str.split, _NEGATORS.values()),
    ("hardly", "impossible", "unable", "いいえ", "禁止", "不可", "不可能", "だめ", "ダメ", "駄目"),
)
_AFTER_FORBIDDING = ("", "。", "！", "、", "」", "よ", "と")
# With one of these, a negation often belongs to a question or an idiom that translates as a positive.
_HEDGES = frozenset(
    {
        *("?", "？", "か", "吗", "不得不", "only", "until", "but", "matter", "wonder", "doubt", "than"),
        *("しか", "ば", "ちゃ", "なきゃ", "しれる", "知れる", "違い", "ちがい", "申し訳", "すむ", "済む"),
        *("たまる", "仕方", "しかた", "かかわる", "ほとんど", "めった", "過ぎる", "すぎる"),
    }
)


def negative_words(language: str) -> Sequence[str]:
    return _NEGATORS[language].split()


def plain_negation(sentence: Sentence) -> int | None:
    """Return the token that negates the sentence, if there is just one and nothing hedges it.

    A Japanese prefix, as in 不自由, is part of a word's meaning and does not count.
    """
    if NEGATIVE_LEMMAS.isdisjoint(sentence.lemmas) or not _HEDGES.isdisjoint(sentence.lemmas):
        return None
    first, *others = (at for at, lemma in enumerate(sentence.lemmas) if lemma in NEGATIVE_LEMMAS)
    return None if others or sentence.xpos[first] == "接頭辞" else first


def _negates(before: str, word: str, after: str) -> bool:
    """ん negates only in ません, and な forbids only at the end of a clause."""
    if word == "ん":
        return before.endswith("ませ")
    if word == "な":
        return after in _AFTER_FORBIDDING and before[-1:] in tuple("うくぐすつぬぶむる")
    if word in ("なし", "無し"):
        return after != "の"
    return word.lower() in _NEGATIVE_WORDS


def count_negations(words: Sequence[str]) -> int:
    """かもしれない and かもしれません mean "may"."""
    found = sum(map(_negates, ["", *words], words, [*words[1:], ""]))
    return max(0, found - words.count("しれ") - words.count("知れ"))
