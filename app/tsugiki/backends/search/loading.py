"""A model's language models and tables, in the form that the decoders search."""

import numpy as np

from tsugiki.backends.lm.query import LanguageModels, StoredLanguageModel, load_language_models
from tsugiki.backends.search.matching import SOURCE_FACTORS
from tsugiki.backends.search.tables import StoredTable, Tables, load_tables
from tsugiki.core.vocabulary import UNKNOWN
from tsugiki.model.loading import Model
from tsugiki.model.systems import StatisticalSystem


def _with_later_words(stored: StoredLanguageModel, model: Model) -> StoredLanguageModel:
    """Let a base's LM see each word that adapting added as it sees its own of that spelling, if any."""
    known = len(stored.tokens)
    spellings = model.spelling_ids[known:]
    later = stored.tokens[np.where(spellings < known, spellings, UNKNOWN)] * (spellings < known)
    return stored._replace(tokens=np.append(stored.tokens, later))


def open_language_models(model: Model) -> LanguageModels:
    def load() -> LanguageModels:
        parts = model.manifest.language_models.values()
        stored = [StoredLanguageModel(*model.read(part, StoredLanguageModel._fields)) for part in parts]
        return load_language_models([_with_later_words(one, model) for one in stored], model.spelling_ids)

    models: LanguageModels = model.unpack([], None, LanguageModels, load)
    return models


def open_tables(model: Model, system: StatisticalSystem) -> Tables:
    uses = [(SOURCE_FACTORS.index(table.factor), table.backoff) for table in system.tables]

    def load() -> Tables:
        stored = [StoredTable(*model.read(table.part, StoredTable._fields)) for table in system.tables]
        return load_tables(stored, uses, model.shared(open_language_models))

    tables: Tables = model.unpack([table.part for table in system.tables], uses, Tables, load)
    return tables
