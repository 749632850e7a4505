"""A Transformer as CTranslate2 runs it: from pieces of words to pieces of words."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import Floats

Pieces = list[str]

_BATCH_PIECES = 1024
# The longest translation allowed depends on the source's length in these steps, and never on its batch.
_LENGTH_STEP = 16
_LONGEST_RATIO = 3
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
        """Return each source's `beam` best translations."""
        groups: dict[int, list[int]] = defaultdict(list)
        for number, source in enumerate(sources):
            groups[len(source) // _LENGTH_STEP + 1].append(number)
        found: list[list[Hypothesis]] = [[] for _ in sources]
        for steps, numbers in groups.items():
            longest = min(_LONGEST_RATIO * _LENGTH_STEP * steps, _MOST_POSITIONS)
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
                is_read = len(sources[number]) < _MOST_POSITIONS
                for pieces, score, attention in zip(
                    result.hypotheses, result.scores, result.attention, strict=True
                ):
                    is_whole = len(pieces) < longest
                    words = slice(0, len(pieces) - is_whole)
                    # The search's scores are divided by the length.
                    weights = np.array(attention, np.float32)[words, : len(sources[number])]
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
