"""A Transformer as CTranslate2 runs it: from pieces of words to pieces of words."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import Floats

Pieces = list[str]

_BATCH_PIECES = 1024
_LONGEST_RATIO, _SPARE_PIECES = 3, 16  # of a translation to its source
_MOST_POSITIONS = 500  # published networks know 512


class Hypothesis(NamedTuple):
    pieces: Pieces
    log_probability: float
    attention: Floats  # [target piece, source piece]
    is_whole: bool  # whether it ended by itself, and was not cut off at the limit


class Network:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        """`files` are those of a CTranslate2 model's folder. Raise ValueError if they cannot be used."""
        import ctranslate2

        opened = {name: io.BytesIO(content) for name, content in files.items()}
        try:
            self._translator = ctranslate2.Translator(
                "neural", files=opened, compute_type="int8", intra_threads=1
            )
        except RuntimeError as error:
            raise ValueError(str(error)) from error

    def search(self, sources: Sequence[Pieces], beam: int) -> list[list[Hypothesis]]:
        """Return each source's `beam` best translations, which do not depend on the other sources.

        Only sources of one length share a batch. Padding would change the order in which attention is summed,
        and rounding to 8 bits makes enough of that to change about one translation in a hundred.
        """
        groups: dict[int, list[int]] = defaultdict(list)
        for number, source in enumerate(sources):
            groups[len(source)].append(number)
        found: list[list[Hypothesis]] = [[] for _ in sources]
        for length, numbers in groups.items():
            longest = min(_LONGEST_RATIO * length + _SPARE_PIECES, _MOST_POSITIONS)
            is_read = length < _MOST_POSITIONS
            results = self._translator.translate_batch(
                [sources[number] for number in numbers],
                max_batch_size=_BATCH_PIECES,
                batch_type="tokens",
                beam_size=beam,
                num_hypotheses=beam,
                max_input_length=_MOST_POSITIONS,
                max_decoding_length=longest,
                return_scores=True,
                return_attention=True,
                return_end_token=True,
            )
            for number, result in zip(numbers, results, strict=True):
                for pieces, score, attention in zip(
                    result.hypotheses, result.scores, result.attention, strict=True
                ):
                    is_whole = len(pieces) < longest
                    words = slice(0, len(pieces) - is_whole)
                    # The search's scores are divided by the length.
                    weights = np.array(attention, np.float32)[words, :length]
                    found[number].append(
                        Hypothesis(pieces[words], score * len(pieces), weights, is_whole and is_read)
                    )
        return found

    def score(self, source: Pieces, targets: Sequence[Pieces]) -> list[float]:
        """Return the log probability of each translation of one source."""
        results = self._translator.score_batch(
            [source] * len(targets), targets, max_input_length=_MOST_POSITIONS
        )
        return [sum(result.log_probs) for result in results]
