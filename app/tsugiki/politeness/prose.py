"""Giving the translated sentences of one text the register that was asked for."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from tsugiki.politeness.changes import Change, changed, forms_at, replacing
from tsugiki.politeness.morphemes import Morphemes, find_ending, read_morphemes
from tsugiki.politeness.plain import to_plain
from tsugiki.politeness.polite import to_polite, without_order
from tsugiki.politeness.register import Register, is_greeting, register_at, register_of
from tsugiki.text.rendering import Rendering

Rule = Callable[[Morphemes, int, int], Iterator[Change | None]]

_ASKED_FOR: dict[str, Register] = {"more": "polite", "less": "plain"}
# A needless です offends nobody, so a text is polite unless plain sentences lead by this factor.
_PLAIN_LEAD = 2
_ORDER = "なさい"
_STOP = re.compile(r"(?:(?<!\.)\.|[?!:;。？！：；])\W*\Z(?<!\.\.)")
# Labels and headings do without these words, unless they start as "How it works" or "Don't ask me" do.
_OF_CLAUSES = re.compile(
    r"(?i)\b(?:i|you|we|he|she|they|am|is|are|was|were|has|have|can|cannot|could|will|would|must|should"
    r"|please|thanks|sorry|let's|unable|\w+n['’]t)\b|^(?:it|that|there)\b|['’](?:m|re|ve|ll)\b"
    r"|[我你您他她请請了是吗嗎吧呢很]|无法|不能|没有|已"
)
_OF_HEADINGS = re.compile(r"(?i)(?:how|what|why|when|where|who|before|if|don['’]t|do not)\b|如何|为什么|什么")


def _is_label(source: str, words: Morphemes) -> bool:
    """Tell a label or a heading, which has no stop, from a sentence that merely lacks one."""
    if _STOP.search(source) or words.at(find_ending(words, len(words)).core - 1).is_auxiliary("タ"):
        return False
    return bool(_OF_HEADINGS.match(source)) or not _OF_CLAUSES.search(source)


def _as_label(words: Morphemes, start: int, end: int) -> Iterator[Change | None]:
    """A button says 開く, not 開きなさい."""
    core = find_ending(words, end).core
    if words.at(core - 1).text == _ORDER and not is_greeting(words, core):
        forms = forms_at(words, core - 2)
        yield replacing(words, core - 2, core, forms.plain) if forms else replacing(words, core - 1, core, "")


def _rewritten(rendering: Rendering, words: Morphemes, rule: Rule) -> Rendering:
    # One sentence of the source may have become several.
    stops = [
        at + 1 for at, word in enumerate(words[:-1]) if word.text in "。？！" and not words[at + 1].is_mark
    ]
    changes = [
        change
        for start, end in pairwise([0, *stops, len(words)])
        for change in rule(words, start, end)
        if change
    ]
    return changed(rendering, changes) if changes else rendering


def _read(rendering: Rendering) -> Morphemes:
    return read_morphemes("".join(rendering.words))


def _commoner(registers: Iterable[Register | None]) -> Register | None:
    """Return the register for a text whose sentences differ, or None if they agree."""
    counts = Counter(registers)
    if not (counts["polite"] and counts["plain"]):
        return None
    return "plain" if counts["plain"] > _PLAIN_LEAD * counts["polite"] else "polite"


def in_register(
    sources: Sequence[str],
    renderings: Sequence[Rendering],
    formality: str,
    quoted: Collection[int] = (),
    approved: Sequence[str] = (),
) -> list[Rendering]:
    """Return the Japanese `renderings` of a text's `sources`, in the register that `formality` asks for.

    By default that is the one which the text mostly has. The sentences numbered in `quoted` stay as they are.
    `approved` holds the text's other sentences, from a memory: they cannot change, so they decide.
    """
    result, register = list(renderings), _ASKED_FOR.get(formality)
    if (
        not register
        and len(result) + len(approved) == 1
        and not any(_ORDER in "".join(r.words) for r in result)
    ):
        return result
    sentences: dict[int, Morphemes] = {}
    for number, (source, rendering) in enumerate(zip(sources, renderings, strict=True)):
        if number in quoted:
            continue
        words = _read(rendering)
        is_label = _is_label(source, words)
        if _ORDER in "".join(rendering.words):
            result[number] = _rewritten(rendering, words, _as_label if is_label else without_order)
            words = _read(result[number])
        if not is_label:
            sentences[number] = words
    if not register:
        fixed = [found for found in map(register_of, approved) if found]
        own = (register_at(words, len(words)) for words in sentences.values())
        register = _commoner(fixed) or fixed[0] if fixed else _commoner(own)
    if register:
        rule = to_polite if register == "polite" else to_plain
        for number, words in sentences.items():
            result[number] = _rewritten(result[number], words, rule)
    return result
