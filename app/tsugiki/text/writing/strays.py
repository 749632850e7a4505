"""Marks and clitics that a decoder has left where they cannot stand."""

from tsugiki.text.writing.enclosing import Word

_COLONS = frozenset(":：")
_JOINING = frozenset(",，、;；") | _COLONS  # these need something on both sides
_STOPS = frozenset(".?!。？！")
_FULL_FORMS = {
    "'m": "I'm",
    "'re": "are",
    "'ve": "have",
    "'ll": "will",
    "'d": "would",
    "'s": "is",
    "n't": "not",
}


def _with_hosts(words: list[Word]) -> list[Word]:
    """Spell out a clitic that has no word to lean on, or drop it if no word follows either."""
    kept: list[Word] = []
    for at, word in enumerate(words):
        if word.text in _FULL_FORMS and not word.verbatim:
            host = kept[-1].text if kept else ","
            if host[-1] in ',;:!?("“-' or host == "." or (word.text == "'m" and host.lower() != "i"):
                is_alone = at + 1 == len(words) or not (
                    words[at + 1].verbatim or words[at + 1].text[0].isalnum()
                )
                if is_alone and word.text != "n't":
                    continue
                word.text = _FULL_FORMS[word.text]
        kept.append(word)
    return kept


def without_strays(source: str, words: list[Word]) -> list[Word]:
    """Leave no clitic without its word, and no comma or colon first, doubled or away from its place."""
    has_inner_colon = not _COLONS.isdisjoint(source[:-1])
    kept: list[Word] = []
    for word in _with_hosts(words):
        if word.text == "-" and not kept and len(words) > 1:
            continue
        if word.text in _JOINING and not word.verbatim:
            is_moved = word.text in _COLONS and source[-1] in _COLONS and not has_inner_colon
            if is_moved or not kept or kept[-1].text in _JOINING:
                continue
        elif word.text in _STOPS and kept and kept[-1].text in _JOINING:
            kept.pop()
        kept.append(word)
    if kept and kept[-1].text in _JOINING and source[-1] not in _JOINING:
        kept.pop()
    return kept
