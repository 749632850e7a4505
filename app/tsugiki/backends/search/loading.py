"""A model's language models and tables, in the form that the decoders search."""

from tsugiki.backends.lm.indexing import (
    IndexedLanguageModel,
    StoredLanguageModel,
    index_language_model,
    join_language_models,
)
from tsugiki.backends.lm.query import LanguageModels
from tsugiki.backends.search.matching import SOURCE_FACTORS
from tsugiki.backends.search.tables import IndexedTable, StoredTable, Tables, index_table, join_tables
from tsugiki.model.loading import Model
from tsugiki.model.parts import TARGET_WORDS
from tsugiki.model.systems import StatisticalSystem


def open_language_models(model: Model) -> LanguageModels:
    parts = model.manifest.language_models.values()
    indexed = [
        model.unpack(part, StoredLanguageModel, IndexedLanguageModel, index_language_model) for part in parts
    ]
    with model.blaming(TARGET_WORDS):
        return join_language_models(indexed, model.spelling_ids)


def open_tables(model: Model, system: StatisticalSystem) -> Tables:
    uses = [(SOURCE_FACTORS.index(table.factor), table.backoff) for table in system.tables]
    indexed = [model.unpack(table.part, StoredTable, IndexedTable, index_table) for table in system.tables]
    with model.blaming(system.tables[0].part):
        return join_tables(indexed, uses, model.shared(open_language_models))
