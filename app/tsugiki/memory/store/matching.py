"""Stored collections in the form that the text layer asks for.

A memory is searched where it lies, by the database's index, so a process needs neither time nor room to open
one. A glossary is matched against every word, so it is held whole until it changes.
"""

import threading
from collections.abc import Iterator
from functools import cache, partial

from cachetools import LRUCache, cached

from tsugiki.memory.glossary.terms import Glossary
from tsugiki.memory.layers import Layers, Ranked
from tsugiki.memory.lookup import find_match, key_texts
from tsugiki.memory.sentences import sentence_pairs
from tsugiki.memory.store.address import Address
from tsugiki.memory.store.database import open_database
from tsugiki.memory.store.keys import key_in, opening_key
from tsugiki.memory.store.queries import all_units, has_key, under_key
from tsugiki.memory.store.records import LONGEST_UNIT, Collection
from tsugiki.text.wording import Units

_HELD_TERMS = 500_000  # in all the glossaries that a process keeps ready


def stored_memory(
    address: Address, collection: Collection, source: str, target: str, older: Units | None
) -> Units:
    database = open_database(address)
    is_known = cache(partial(has_key, database, collection))

    def find(text: str) -> Ranked | None:
        if len(text) > 2 * LONGEST_UNIT:
            return None
        opening = opening_key(source, target, key_texts(text)[-1])
        if opening is not None and not is_known(opening):
            return None
        ranks: dict[tuple[str, str], int] = {}

        def candidates(key_text: str) -> Iterator[tuple[str, str]]:
            for id, whole, one, other in under_key(database, collection, key_in(source, target, key_text)):
                for pair in [(one, other)] if whole else sentence_pairs(one, other, source, target):
                    ranks.setdefault(pair, id if whole else 0)
                    yield pair

        match = find_match(text, candidates, target, LONGEST_UNIT)
        return Ranked(match, ranks[match.source, match.target]) if match else None

    return Layers(find, older, source, target)


@cached(LRUCache(_HELD_TERMS, lambda glossary: len(glossary) + 100), condition=threading.Condition())
def stored_glossary(address: Address, collection: Collection, source: str, target: str) -> Glossary:
    terms = all_units(open_database(address), collection, source, target)
    return Glossary({unit.text: unit.translation for unit in terms})
