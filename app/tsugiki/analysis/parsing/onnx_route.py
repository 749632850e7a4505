"""Tagging and parsing through ONNX Runtime."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tsugiki.analysis.parsing.parser_folder import ParserFolder
from tsugiki.analysis.parsing.spanning_tree import best_trees
from tsugiki.analysis.parsing.vocabulary import RESERVED
from tsugiki.analysis.sentence import Sentence

BATCH_WORDS = 384  # keeps a batch's layers in the processor's cache


def _batches(sentences: list[Sentence]) -> Iterator[list[Sentence]]:
    """Group sentences of one length. With no padding, none can affect another."""
    by_length = defaultdict(list)
    for sentence in sentences:
        by_length[len(sentence.words)].append(sentence)
    for length, group in by_length.items():
        size = BATCH_WORDS // length + 1
        for start in range(0, len(group), size):
            yield group[start : start + size]


class OnnxRoute:
    """Fills in the columns of sentences that are neither empty nor very long."""

    def __init__(self, folder: ParserFolder) -> None:
        self._folder = folder

    def _session(self, name: str) -> onnxruntime.InferenceSession:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it keeps a plan for every shape of batch
        return onnxruntime.InferenceSession(self._folder.read(name), options, ["CPUExecutionProvider"])

    @cached_property
    def _tagger(self) -> onnxruntime.InferenceSession:
        return self._session("tagger.onnx")

    @cached_property
    def _parser(self) -> onnxruntime.InferenceSession:
        return self._session("parser.onnx")

    @cached_property
    def _labeller(self) -> onnxruntime.InferenceSession:
        return self._session("labeller.onnx")

    @cached_property
    def _labels(self) -> dict[str, NDArray[np.object_]]:
        vocabularies = self._folder.vocabularies
        return {
            name: np.array(vocabularies[name].entries[len(RESERVED) :], object)
            for name in ("upos", "xpos", "relations")
        }

    def _numbers(self, name: str, rows: list[list[str]]) -> NDArray[np.int64]:
        numbers = self._folder.vocabularies[name].numbers([string for row in rows for string in row])
        return np.array(numbers, np.int64).reshape(len(rows), -1)

    def _inputs(self, batch: list[Sentence]) -> tuple[list[list[str]], list[list[str]]]:
        pairs = [self._folder.language.inputs(sentence) for sentence in batch]
        return [words for words, _ in pairs], [details for _, details in pairs]

    def _tag(self, batch: list[Sentence], words: NDArray[np.int64]) -> None:
        upos, xpos = self._tagger.run(["upos", "xpos"], {"words": words})
        rows = zip(
            batch, self._labels["upos"][upos].tolist(), self._labels["xpos"][xpos].tolist(), strict=True
        )
        for sentence, universal, fine in rows:
            self._folder.set_tags(sentence, universal, fine)

    def tag(self, sentences: list[Sentence]) -> None:
        for batch in _batches(sentences):
            self._tag(batch, self._numbers("words", self._inputs(batch)[0]))

    def parse(self, sentences: list[Sentence], arc_scores: bool) -> None:
        for batch in _batches(sentences):
            words, details = self._inputs(batch)
            inputs = {"words": self._numbers("words", words), "details": self._numbers("details", details)}
            if self._folder.language.has_tagger:
                self._tag(batch, inputs["words"])
                inputs["upos"] = self._numbers("upos", [sentence.upos for sentence in batch])
            inputs["xpos"] = self._numbers("xpos", [sentence.xpos for sentence in batch])
            arcs, dependents, governors = self._parser.run(["arcs", "dependents", "governors"], inputs)
            heads = best_trees(arcs)
            pairs = {"dependents": dependents, "governors": governors[np.arange(len(batch))[:, None], heads]}
            relations = self._labels["relations"][self._labeller.run(None, pairs)[0]]
            for sentence, its_heads, its_relations in zip(
                batch, (heads - 1).tolist(), relations.tolist(), strict=True
            ):
                sentence.heads, sentence.relations = its_heads, its_relations
            if arc_scores:
                for sentence, scores in zip(batch, arcs, strict=True):
                    sentence.arc_scores = scores.copy()
