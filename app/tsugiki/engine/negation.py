"""Telling when a sentence is plainly negative, and whether its translation still is."""

from collections.abc import Sequence

from tsugiki.analysis.sentence import Sentence

NEGATIVE_LEMMAS = frozenset(
    {
        *("not", "no", "never", "nor", "neither", "none", "nobody", "nothing", "nowhere", "without"),
        *("ない", "無い", "ず", "ぬ", "まい"),
        *("不", "没", "没有", "别", "未", "无", "不是", "不能", "不会", "不要", "不用", "无法"),
    }
)
_NEGATIVE_WORDS = NEGATIVE_LEMMAS | {
    *("n't", "cannot", "hardly", "impossible", "unable"),
    *("なかっ", "なく", "なけれ", "なし", "ませ", "無かっ", "無く", "いいえ", "禁止"),
}
_AFTER_FORBIDDING = ("", "。", "！", "、", "」", "よ", "と")
# With one of these, a negation often belongs to a question or an idiom that translates as a positive.
_HEDGES = frozenset(
    {
        *("?", "？", "か", "吗", "不得不", "only", "until", "but", "matter", "wonder", "doubt", "than"),
        *("しか", "ば", "ちゃ", "なきゃ", "しれる", "知れる", "違い", "ちがい", "申し訳", "すむ", "済む"),
        *("たまる", "仕方", "しかた", "かかわる", "ほとんど", "めった"),
    }
)


def is_plainly_negative(sentence: Sentence) -> bool:
    """A Japanese prefix, as in 不自由, is part of a word's meaning and does not count."""
    tags = [
        tag for lemma, tag in zip(sentence.lemmas, sentence.xpos, strict=True) if lemma in NEGATIVE_LEMMAS
    ]
    return len(tags) == 1 and tags[0] != "接頭辞" and _HEDGES.isdisjoint(sentence.lemmas)


def count_negations(words: Sequence[str]) -> int:
    """かもしれない means "may", and な forbids only at the end of a clause."""
    return sum(
        (word.lower() in _NEGATIVE_WORDS and before not in ("しれ", "知れ"))
        or (word == "な" and after in _AFTER_FORBIDDING)
        for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False)
    )
