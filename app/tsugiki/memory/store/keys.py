"""The hashes under which a unit is found. Databases hold them, so a change here needs a migration."""

from tsugiki.memory.lookup import key_of, key_texts
from tsugiki.memory.sentences import sentence_pairs
from tsugiki.memory.store.records import Draft, Kind
from tsugiki.memory.variables import normal

_OPENING = 24  # characters


def key_in(source: str, target: str, key_text: str) -> int:
    return key_of(f"{source} {target} {key_text}") - 2**63  # SQL's integers are signed


def own_key(draft: Draft) -> int:
    """Return the key that all the translations of one text share."""
    return key_in(draft.source, draft.target, normal(draft.text))


def opening_key(source: str, target: str, template: str) -> int | None:
    """Return the key that all texts share whose templates, the last of their `key_texts`, open alike.

    The text layer asks for each run of sentences from a place, and this rules them all out with one query.
    """
    return key_in(source, target, f"\0{template[:_OPENING]}") if len(template) >= _OPENING else None


def keys_of(draft: Draft, kind: Kind) -> dict[int, bool]:
    """Return each key, and whether it stands for the whole unit, and not for a sentence or an opening."""
    if kind == "glossary":
        return {own_key(draft): True}
    source, target, text, translation = draft
    cut = [(sentence, False) for sentence, _ in sentence_pairs(text, translation, source, target)]
    keys: dict[int, bool] = {}
    for part, whole in [*cut, (text, True)]:
        texts = key_texts(part)
        keys |= {key_in(source, target, key_text): whole for key_text in texts}
        if (opening := opening_key(source, target, texts[-1])) is not None:
            keys[opening] = False
    return keys
