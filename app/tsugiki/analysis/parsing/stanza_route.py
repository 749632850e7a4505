"""Tagging and parsing through stanza.Pipeline. Importing this loads PyTorch."""

import json
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import stanza
import torch
from numpy.typing import NDArray

from tsugiki.analysis.languages import LANGUAGES
from tsugiki.analysis.parsing.parser_folder import ParserFolder
from tsugiki.analysis.parsing.stanza_networks import load_weights, new_trainer
from tsugiki.analysis.sentence import Sentence
from tsugiki.errors import ModelError

_GRAPHS = {"tagger": ["tagger.onnx"], "parser": ["parser.onnx", "labeller.onnx"]}
_PROCESSORS = {"tagger": "pos", "parser": "depparse"}


class _Pipeline:
    """Runs one sentence at a time, so that none can affect another."""

    def __init__(self, folder: Path, language: str, **options: Any) -> None:
        torch.set_num_threads(1)
        try:
            self._pipeline = stanza.Pipeline(
                language,
                str(folder),
                tokenize_pretokenized=True,
                download_method=None,
                use_gpu=False,
                verbose=False,
                **options,
            )
            parser = self._pipeline.processors["depparse"].trainer.model
        except Exception as error:  # Stanza and PyTorch have no common base for theirs
            cause = str(error).strip().partition("\n")[0]
            raise ModelError(f"Stanza cannot load its {language!r} models from {folder}: {cause}") from error
        self._arcs = None
        parser.register_forward_hook(self._keep_arcs)

    def _keep_arcs(self, model: Any, inputs: Any, outputs: Any) -> None:
        _, (arcs, *_) = outputs
        self._arcs = arcs[0, 1:].copy()

    def run(self, rows: list[dict[str, str]], processors: str) -> list[Any]:
        document = stanza.Document([[{"id": number, **row} for number, row in enumerate(rows, 1)]])
        return self._pipeline(document, processors=processors).sentences[0].words

    def attach(self, sentence: Sentence, words: list[Any], arc_scores: bool) -> None:
        """Give the sentence the tree of the last run."""
        sentence.heads = [int(word.head) - 1 for word in words]
        sentence.relations = [word.deprel for word in words]
        sentence.arc_scores = self._arcs if arc_scores else None


class StanzaRoute:
    """Stanza's own models, as `stanza.download` lays them out, on our tokens."""

    def __init__(self, folder: Path, language: str) -> None:
        self._language = LANGUAGES[language]
        self._pipeline = _Pipeline(folder, language, processors="tokenize,pos,lemma,depparse")

    def _run(self, sentence: Sentence, processors: str) -> list[Any]:
        texts = [self._language.stand_ins.get(word, word) for word in sentence.words]
        words = self._pipeline.run([{"text": text} for text in texts], processors)
        if self._language.has_tagger:
            lemmas = [word.lemma or word.text for word in words]
            xpos = [word.xpos or word.upos for word in words]
            self._language.set_tags(sentence, lemmas, [word.upos for word in words], xpos)
        return words

    def tag(self, sentences: list[Sentence]) -> None:
        for sentence in sentences:
            self._run(sentence, "pos,lemma")

    def parse(self, sentences: list[Sentence], arc_scores: bool) -> None:
        for sentence in sentences:
            self._pipeline.attach(sentence, self._run(sentence, "pos,lemma,depparse"), arc_scores)


def graph_weights(folder: ParserFolder, network: str) -> dict[str, NDArray[np.float32]]:
    """Return the weights of the "tagger" or "parser", which keep Stanza's names and shapes."""
    return {
        tensor.name: onnx.numpy_helper.to_array(tensor).astype(np.float32)
        for graph in _GRAPHS[network]
        for tensor in onnx.load_from_string(folder.read(graph)).graph.initializer
    }


def write_stanza_models(folder: ParserFolder, target: Path) -> None:
    """Rebuild Stanza's checkpoints from the graphs."""
    resources: dict[str, Any] = {"lang_name": folder.code, "packages": {"default": {}}}
    for network, options in folder.tables["networks"].items():
        trainer = new_trainer(network, options, folder.tables["vocabularies"], "cpu")
        load_weights(trainer, graph_weights(folder, network))
        processor = _PROCESSORS[network]
        (target / folder.code / processor).mkdir(parents=True)
        trainer.save(str(target / folder.code / processor / "compact.pt"))
        resources[processor] = {"compact": {}}
        resources["packages"]["default"][processor] = "compact"
    resources["tokenize"] = {"ours": {}}
    resources["packages"]["default"]["tokenize"] = "ours"
    (target / "resources.json").write_text(json.dumps({folder.code: resources}), encoding="utf-8")


class CompactStanzaRoute:
    """The networks of a parser folder, run by Stanza."""

    def __init__(self, folder: ParserFolder) -> None:
        self._folder = folder
        with tempfile.TemporaryDirectory() as models:
            write_stanza_models(folder, Path(models))
            self._pipeline = _Pipeline(
                Path(models),
                folder.code,
                processors="tokenize,pos,depparse" if folder.language.has_tagger else "tokenize,depparse",
                depparse_pretagged=True,
                depparse_resolve_head_constraints=False,
            )

    def _rows(self, sentence: Sentence) -> list[dict[str, str]]:
        words, details = self._folder.language.inputs(sentence)
        vocabularies = self._folder.vocabularies
        numbers = zip(
            vocabularies["words"].numbers(words), vocabularies["details"].numbers(details), strict=True
        )
        return [{"text": str(word), "lemma": str(detail)} for word, detail in numbers]

    def tag(self, sentences: list[Sentence]) -> None:
        for sentence in sentences:
            words = self._pipeline.run(self._rows(sentence), "pos")
            self._folder.set_tags(sentence, [word.upos for word in words], [word.xpos for word in words])

    def parse(self, sentences: list[Sentence], arc_scores: bool) -> None:
        if self._folder.language.has_tagger:
            self.tag(sentences)
        for sentence in sentences:
            columns = zip(self._rows(sentence), sentence.upos, sentence.xpos, strict=True)
            rows = [row | {"upos": upos, "xpos": xpos} for row, upos, xpos in columns]
            self._pipeline.attach(sentence, self._pipeline.run(rows, "depparse"), arc_scores)
