"""A word-by-word decoder, to drive the text layer without a model."""

import re

from tsugiki.text.document import read_document
from tsugiki.text.markers import MARKERS
from tsugiki.text.rendering import Link, Rendering
from tsugiki.text.spans import protect

_PAIRS = """
good:良い morning:朝 see:会う you:君 shop:店 opens:開く nine:九時 click:クリック red:赤い
button:ボタン now:今 type:入力 here:ここ wait:待つ return:戻る send:送る moved:移動 files:ファイル
mother:母 said:言った late:遅い sleep:寝なさい spring:春 came:来た station:駅 arrived:着いた
sales:売上 yen:円 thanks:感謝 cat:猫 dog:犬 likes:好き century:世紀 failed:失敗 open:開け
first:前半 second:後半
"""
JAPANESE = dict(pair.split(":") for pair in _PAIRS.split())
ENGLISH = {japanese: english for english, japanese in JAPANESE.items()}
_DROPPED = {"the", "at", "to", "i", "will", "は", "が", "を", "と", "で", "よ"}
_TOKEN = re.compile("|".join([*ENGLISH, r"[A-Za-z]+", r"[0-9]+", r"\S"]))


def shown(text, language):
    """The protected text, with each span's output in ⟦⟧."""
    protected = protect(text, language, "en" if language == "ja" else "ja")
    outputs = iter(protected.spans)
    return "".join(f"⟦{next(outputs).output}⟧" if c in MARKERS else c for c in protected.text)


def decode(sentence, target, rearrange=list):
    """`rearrange` may reorder, drop or repeat the translated tokens."""
    table = JAPANESE if target == "ja" else ENGLISH
    tokens = rearrange([token for token in _TOKEN.finditer(sentence) if token[0].lower() not in _DROPPED])
    words = [table.get(token[0].lower(), token[0]) for token in tokens]
    return Rendering(words, [Link(*token.span(), at) for at, token in enumerate(tokens)])


def backwards(tokens):
    """Reverse all but the last mark."""
    end = len(tokens) - (tokens[-1][0] in ".!?。！？")
    return tokens[:end][::-1] + tokens[end:]


def translate(text, source="en", format="text", rearrange=list):
    target = "en" if source == "ja" else "ja"
    document = read_document(text, source, target, format)
    return document.write([decode(sentence, target, rearrange) for sentence in document.sentences])


def careless(random):
    """Shuffle the tokens, dropping some and repeating others."""

    def rearrange(tokens):
        tokens = [token for token in tokens for _ in range(random.choice([0, 1, 1, 1, 2]))]
        random.shuffle(tokens)
        return tokens

    return rearrange
