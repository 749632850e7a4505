"""What a model can learn from beside its sentence pairs: dictionaries, and text in the target language."""

from collections.abc import Container, Iterator, Sequence
from pathlib import Path

import numpy as np

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.backends.lm.query import StoredLanguageModel
from tsugiki.core.arrays import concatenate, ragged
from tsugiki.core.vocabulary import UNKNOWN
from tsugiki.formats.files.opening import read_text
from tsugiki.model.parts import Arrays, pack_words, unpack_words
from tsugiki.text.spans import protect
from tsugiki.training.data.bitext import Reader, read_targets
from tsugiki.training.data.dictionaries import read_edict
from tsugiki.training.lm.estimation import estimate, quantise
from tsugiki.training.lm.target_side import TargetSide

_GLOSS_PROBABILITY = 0.3
_BATCH = 5000


def read_lm_text(paths: Sequence[Path], held_out: Container[str]) -> list[str]:
    """Return the distinct lines of text files, but for the dev set's references."""
    lines = dict.fromkeys(line.strip() for path in paths for line in read_text(path).split("\n"))
    return [line for line in lines if line and line not in held_out]


def read_dictionaries(paths: Sequence[Path], source: str, target: str) -> Arrays:
    tokenize = Analyzer(source).tokenize
    glosses, entries = read_edict(paths, source, target, lambda word: len(tokenize([word])[0]) == 1)
    return {
        "headwords": pack_words(list(glosses)),
        "glosses": pack_words(list(glosses.values())),
        "entries": pack_words([side for entry in entries for side in entry]),
    }


def dictionary_entries(read: Arrays) -> list[tuple[str, str]]:
    sides = unpack_words(read["entries"])
    return list(zip(sides[::2], sides[1::2], strict=True))


def dictionary_translations(part: Arrays) -> Iterator[tuple[str, str, float]]:
    for headword, gloss in zip(unpack_words(part["headwords"]), unpack_words(part["glosses"]), strict=True):
        for spelling in {gloss, gloss.lower()}:
            yield headword.lower(), spelling, _GLOSS_PROBABILITY


def text_model(
    texts: Sequence[str], reader: Reader, side: TargetSide, order: int, min_counts: Sequence[int]
) -> StoredLanguageModel:
    """Estimate an LM of further text. Words that no rule can make are all one unknown word to it."""
    ids = {word: number for number, word in reversed(list(enumerate(unpack_words(side.words))))}

    def word_ids(words: list[str]) -> list[int]:
        found = [ids.get(word) or ids.get(word.lower(), UNKNOWN) for word in words]
        # A first word takes its commoner case, which has the lower id.
        return [min(found[0], ids.get(words[0].lower(), found[0])), *found[1:]] if found else []

    batches = []
    for start in range(0, len(texts), _BATCH):
        protected = [
            protect(text, reader.target, reader.source).text for text in texts[start : start + _BATCH]
        ]
        sentences = read_targets(protected, reader.target, reader.endings_apart, tagged=False)
        batch = ragged([word_ids(sentence.words) for sentence in sentences])
        batches.append(batch._replace(values=side.surface[batch.values]))
    rising = np.maximum.accumulate(min_counts).tolist()
    return quantise(
        estimate(concatenate(batches), int(side.surface.max()) + 1, order, "kneser-ney", rising), side.surface
    )
