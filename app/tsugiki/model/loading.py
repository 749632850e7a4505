"""A model folder, ready to decode with. Parts load when they are first needed."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tsugiki.analysis.preorder.head_final import rules_for
from tsugiki.analysis.preorder.learned import WEIGHT_COUNT
from tsugiki.analysis.preorder.preorderer import Preorderer, new_preorderer
from tsugiki.analysis.trees.building import SHAPES
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.rivals import TreeStyle
from tsugiki.analysis.trees.tokens import label_symbols
from tsugiki.backends.lm.query import LanguageModels, StoredLanguageModel, load_language_models
from tsugiki.backends.pbmt.backend import PhraseBackend
from tsugiki.backends.search.features import feature_names, lm_weight
from tsugiki.backends.search.hypergraph import Limits
from tsugiki.backends.search.matching import SOURCE_FACTORS
from tsugiki.backends.search.tables import StoredTable, Tables, load_tables
from tsugiki.backends.t2s.backend import TreeBackend
from tsugiki.core.arrays import Doubles, Ints
from tsugiki.core.code_keys import code_key
from tsugiki.core.vocabulary import UNKNOWN, Vocabulary
from tsugiki.engine.rescoring.network import Network
from tsugiki.engine.rescoring.questions import Symbols
from tsugiki.engine.rescoring.rescorer import Judge, Rescorer, starting_weights
from tsugiki.engine.rescoring.stored import StoredNetwork, load_network
from tsugiki.errors import ModelError
from tsugiki.model.manifest import MANIFEST, System, damaged, file_checksum, open_model, part_path
from tsugiki.model.parts import DICTIONARY, NETWORK, SOURCE_WORDS, TARGET_WORDS, read_part, unpack_words
from tsugiki.model.unpacking import unpacked


class Decoder(NamedTuple):
    backend: PhraseBackend | TreeBackend
    features: list[str]
    weights: Doubles
    limits: Limits
    nat: float  # what one nat of its language models scores


class Model:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = open_model(folder)
        self._decoders: dict[str, Decoder] = {}

    def _read(self, part: str, names: Sequence[str]) -> list[Any]:
        path = part_path(self.folder, part)
        arrays = read_part(path, names)
        # Parts load late, and by then the folder may hold a newer model.
        if file_checksum(path) != self.manifest.checksums.get(part):
            raise ModelError(f"{path} has changed since the model was opened. Open the model again.")
        return arrays

    @cached_property
    def source_vocabulary(self) -> Vocabulary:
        return Vocabulary(unpack_words(*self._read(SOURCE_WORDS, ["words"])))

    @cached_property
    def target_words(self) -> list[str]:
        """Commonest first. A spelling recurs where other factors tell its uses apart."""
        return unpack_words(*self._read(TARGET_WORDS, ["words"]))

    @cached_property
    def target_ids(self) -> dict[str, int]:
        return {word: number for number, word in reversed(list(enumerate(self.target_words)))}

    @cached_property
    def spelling_ids(self) -> Ints:
        """For each target word, the first one that is spelt the same."""
        return np.array([self.target_ids[word] for word in self.target_words], np.int32)

    @cached_property
    def dictionary(self) -> dict[str, str]:
        if DICTIONARY not in self.manifest.checksums:
            return {}
        return dict(zip(*map(unpack_words, self._read(DICTIONARY, ["headwords", "glosses"])), strict=True))

    def _unpack(self, parts: Sequence[str], also: object, kind: Any, load: Callable[[], Any]) -> Any:
        try:
            parts = [*parts, *self.manifest.language_models.values(), TARGET_WORDS]
            return unpacked(
                code_key(load, [self.manifest.checksums[part] for part in parts], also), kind, load
            )
        except (ValueError, IndexError, KeyError, TypeError) as error:
            raise damaged(part_path(self.folder, parts[0]), str(error)) from error

    def _with_later_words(self, model: StoredLanguageModel) -> StoredLanguageModel:
        """Let a base's LM see each word that adapting added as it sees its own of that spelling, if any."""
        known = len(model.tokens)
        spellings = self.spelling_ids[known:]
        later = model.tokens[np.where(spellings < known, spellings, UNKNOWN)] * (spellings < known)
        return model._replace(tokens=np.append(model.tokens, later))

    @cached_property
    def language_models(self) -> LanguageModels:
        def load() -> LanguageModels:
            parts = self.manifest.language_models.values()
            stored = [StoredLanguageModel(*self._read(part, StoredLanguageModel._fields)) for part in parts]
            return load_language_models(
                [self._with_later_words(model) for model in stored], self.spelling_ids
            )

        models: LanguageModels = self._unpack([], None, LanguageModels, load)
        return models

    def _tables(self, system: System) -> Tables:
        uses = [(SOURCE_FACTORS.index(table.factor), table.backoff) for table in system.tables]

        def load() -> Tables:
            stored = [StoredTable(*self._read(table.part, StoredTable._fields)) for table in system.tables]
            return load_tables(stored, uses, self.language_models)

        tables: Tables = self._unpack([table.part for table in system.tables], uses, Tables, load)
        return tables

    def preorderer(self, system: System) -> Preorderer:
        language, weights = self.manifest.source, None
        if system.preorder_part:
            (weights,) = self._read(system.preorder_part, ["weights"])
            if weights.shape != (WEIGHT_COUNT,):
                raise damaged(part_path(self.folder, system.preorder_part), "it has the wrong size")
        rules = rules_for(language, system.preorder or "none")
        return new_preorderer(language, rules, self.source_vocabulary.find, weights)

    def _backend(self, system: System) -> PhraseBackend | TreeBackend:
        if system.backend == "pbmt":
            return PhraseBackend(self._tables(system), self.language_models, self.preorderer(system))
        grammar = grammar_of(self.manifest.source)
        labels, shape = label_symbols(grammar, self.source_vocabulary.find), SHAPES.index(system.shape)
        style = TreeStyle(grammar.attachments, shape, labels)
        return TreeBackend(
            self._tables(system), self.language_models, style, system.forest_size, self.source_vocabulary
        )

    def _judge(self) -> Judge:
        def stored() -> StoredNetwork:
            return StoredNetwork(*self._read(NETWORK, StoredNetwork._fields))

        def symbols() -> Symbols:
            roles = grammar_of(self.manifest.source).roles
            return stored().lexicon.symbols(self.source_vocabulary.words, self.target_words, roles)

        return Judge(
            self._unpack([NETWORK], "weights", Network, lambda: load_network(stored())),
            self._unpack([NETWORK, SOURCE_WORDS], "symbols", Symbols, symbols),
        )

    @cached_property
    def rescorer(self) -> Rescorer:
        judge = self._judge() if NETWORK in self.manifest.checksums else None
        systems = [system.weights for system in self.manifest.systems.values()]
        weights = self.manifest.rescoring or starting_weights(systems, judge is not None)
        return Rescorer(weights, judge, self.language_models.spellings)

    def decoder(self, name: str) -> Decoder:
        if name not in self._decoders:
            system = self.manifest.systems[name]
            features = feature_names(
                list(self.manifest.language_models), [table.name for table in system.tables]
            )
            if strangers := system.weights.keys() - set(features):
                raise damaged(self.folder / MANIFEST, f"it weighs the unknown feature {min(strangers)}")
            weights = np.array([system.weights.get(feature, 0.0) for feature in features])
            limits, nat = (
                Limits(**dict(system.limits)),
                lm_weight(weights, len(self.manifest.language_models)),
            )
            self._decoders[name] = Decoder(self._backend(system), features, weights, limits, nat)
        return self._decoders[name]
