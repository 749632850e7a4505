"""The hashes under which a unit is found. Databases hold them, so a change here needs a migration."""

from tsugiki.memory.lookup import key_of, key_texts
from tsugiki.memory.sentences import sentence_pairs
from tsugiki.memory.store.records import Draft, Kind
from tsugiki.memory.variables import normal


def key_in(source: str, target: str, key_text: str) -> int:
    return key_of(f"{source} {target} {key_text}") - 2**63  # SQL's integers are signed


def own_key(draft: Draft) -> int:
    """Return the key that all the translations of one text share."""
    return key_in(draft.source, draft.target, normal(draft.text))


def keys_of(draft: Draft, kind: Kind) -> dict[int, bool]:
    """Return each key, and whether it stands for the whole unit and not for one of its sentences."""
    if kind == "glossary":
        return {own_key(draft): True}
    source, target, text, translation = draft
    cut = [(sentence, False) for sentence, _ in sentence_pairs(text, translation, source, target)]
    return {
        key_in(source, target, key_text): whole
        for part, whole in [*cut, (text, True)]
        for key_text in key_texts(part)
    }
