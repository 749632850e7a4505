"""A model's language models and tables, in the form that the decoders search."""

from typing import NamedTuple

from tsugiki.backends.lm.indexing import (
    IndexedLanguageModel,
    StoredLanguageModel,
    index_language_model,
    join_language_models,
)
from tsugiki.backends.lm.query import LanguageModels
from tsugiki.backends.search.kinds import CLUE_COUNT, KindClassifier
from tsugiki.backends.search.matching import SOURCE_FACTORS
from tsugiki.backends.search.tables import (
    IndexedKindScores,
    IndexedTable,
    StoredKindScores,
    StoredTable,
    Tables,
    index_kind_scores,
    index_table,
    join_tables,
)
from tsugiki.model.loading import Model
from tsugiki.model.manifest import damaged, part_path
from tsugiki.model.parts import KINDS, TARGET_WORDS
from tsugiki.model.systems import StatisticalSystem


class Knowledge(NamedTuple):
    """What a system decodes one kind of text with."""

    tables: Tables
    models: LanguageModels


def _open_language_models(model: Model) -> list[LanguageModels]:
    """Return those for each kind of text, or the one set of a model that knows no kinds."""

    def indexed(part: str) -> IndexedLanguageModel:
        return model.unpack(part, StoredLanguageModel, IndexedLanguageModel, index_language_model)

    shared = list(map(indexed, model.manifest.language_models.values()))
    sets = [[*shared, indexed(part)] for part in model.manifest.kinds.values()] or [shared]
    with model.blaming(TARGET_WORDS):
        return [join_language_models(models, model.spelling_ids) for models in sets]


def open_knowledge(model: Model, system: StatisticalSystem) -> list[Knowledge]:
    """Return a system's knowledge for each kind of text. Its arrays are mapped once for all of them."""
    uses = [(SOURCE_FACTORS.index(table.factor), table.backoff) for table in system.tables]
    indexed = [model.unpack(table.part, StoredTable, IndexedTable, index_table) for table in system.tables]
    by_kind = [
        model.unpack(part, StoredKindScores, IndexedKindScores, index_kind_scores) if part else None
        for part in (table.kinds_part for table in system.tables)
    ]
    knowledge = []
    for kind, models in enumerate(model.shared(_open_language_models)):
        with model.blaming(system.tables[0].part):
            scores = [own.columns[kind] if own else None for own in by_kind]
            knowledge.append(Knowledge(join_tables(indexed, uses, models, scores), models))
    return knowledge


def open_classifier(model: Model) -> KindClassifier | None:
    if not model.manifest.kinds:
        return None
    weights, known_words = model.read(KINDS, KindClassifier._fields)
    if weights.shape != (CLUE_COUNT, len(model.manifest.kinds)) or known_words.shape:
        raise damaged(part_path(model.folder, KINDS), "it has the wrong size")
    return KindClassifier(weights, known_words)
