"""Universal tags from UniDic's, after the conventions of the Japanese GSD treebank."""

from functools import cache

# The longest prefix of UniDic's tag decides.
_BY_PREFIX = {
    "名詞": "NOUN",
    "名詞-固有名詞": "PROPN",
    "名詞-数詞": "NUM",
    "名詞-助動詞語幹": "AUX",
    "代名詞": "PRON",
    "動詞": "VERB",
    "形容詞": "ADJ",
    "形状詞": "ADJ",
    "形状詞-助動詞語幹": "AUX",
    "連体詞": "ADJ",
    "副詞": "ADV",
    "接続詞": "CCONJ",
    "感動詞": "INTJ",
    "助動詞": "AUX",
    "助詞": "ADP",
    "助詞-接続助詞": "SCONJ",
    "助詞-準体助詞": "SCONJ",
    "助詞-終助詞": "PART",
    "接頭辞": "NOUN",
    "接尾辞": "PART",
    "接尾辞-名詞的": "NOUN",
    "接尾辞-形容詞的": "AUX",
    "記号": "NOUN",
    "補助記号": "PUNCT",
    "補助記号-一般": "SYM",
    "補助記号-ＡＡ": "SYM",
}
_DETERMINERS = {"この", "その", "あの", "どの"}
_LIGHT_VERBS = {
    "する",
    "できる",
    "出来る",
    "いたす",
    "致す",
    "なさる",
    "くださる",
    "下さる",
    "いただく",
    "頂く",
}
_PREDICATES = {"VERB", "ADJ", "AUX"}


@cache
def _out_of_context(xpos: str) -> str:
    while xpos and xpos not in _BY_PREFIX:
        xpos = xpos.rpartition("-")[0]
    return _BY_PREFIX.get(xpos, "X")


def universal_tags(lemmas: list[str], xpos: list[str]) -> list[str]:
    tags = [_out_of_context(tag) for tag in xpos]
    for at, (lemma, tag) in enumerate(zip(lemmas, xpos, strict=True)):
        if tag == "連体詞" and lemma in _DETERMINERS:
            tags[at] = "DET"
        elif lemma == "さ" and tag.startswith("接尾辞"):  # 高 さ
            tags[at] = "PART"
        elif at == 0:
            continue
        elif lemma in _LIGHT_VERBS and tags[at] == "VERB":
            if xpos[at - 1].startswith("名詞-普通名詞-サ変"):  # 勉強 する
                tags[at - 1 : at + 1] = "VERB", "AUX"
            elif tags[at - 1] == "VERB" or xpos[at - 1].startswith("接尾辞-名詞的-サ変"):  # お 待ち ください
                tags[at] = "AUX"
        elif lemma in ("だ", "です") and xpos[at - 1].endswith("形状詞可能"):  # 健康 な
            tags[at - 1] = "ADJ"
        elif tag == "形容詞-非自立可能" and lemma == "ない":  # 高く ない, で は ない
            before = at - 2 if at > 1 and xpos[at - 1] == "助詞-係助詞" else at - 1
            if tags[before] in ("ADJ", "AUX"):
                tags[at] = "AUX"
        elif tag == "助詞-副助詞" and tags[at - 1] in _PREDICATES:  # 来る か
            tags[at] = "PART"
    return tags
