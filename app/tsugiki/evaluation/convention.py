"""The one way in which text is prepared for scoring, for every metric and every system."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from sacrebleu import __version__
from sacrebleu.metrics import BLEU

from tsugiki.errors import InputError
from tsugiki.text.reading.width import fold_width

_TOKENISERS = {"en": "13a", "ja": "ja-mecab", "zh": "zh"}


@cache
def _sacrebleu(language: str) -> BLEU:
    if language not in _TOKENISERS:
        raise InputError(f"Cannot score text in '{language}'. Choose from: {', '.join(_TOKENISERS)}.")
    return BLEU(tokenize=_TOKENISERS[language], lowercase=language == "en")


def scoring_text(text: str, language: str) -> str:
    """Turn full-width letters and digits into ASCII, and English into lower case."""
    text = fold_width(text).replace("\0", " ").rstrip()  # MeCab would stop at a NUL
    return text.lower() if _sacrebleu(language).lowercase else text


def scoring_tokens(text: str, language: str) -> list[str]:
    """Cut detokenised text into the words that the metrics count."""
    return _sacrebleu(language).tokenizer(scoring_text(text, language)).split()


def word_ids(words: Sequence[str], vocabulary: dict[str, int]) -> NDArray[np.int32]:
    """Number words for the compiled metrics, adding new ones to `vocabulary`."""
    return np.array([vocabulary.setdefault(word, len(vocabulary)) for word in words], np.int32)


def signature(language: str) -> str:
    """Return a line that states how the scores were computed, in the form that sacreBLEU uses."""
    settings = _sacrebleu(language)
    case = "lc" if settings.lowercase else "mixed"
    tokeniser = settings.tokenizer_signature
    return f"nrefs:1|case:{case}|width:folded|tok:{tokeniser}|smooth:exp|sacrebleu:{__version__}"
