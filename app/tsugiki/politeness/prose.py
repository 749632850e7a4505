"""Giving the translated sentences of one text the register that was asked for."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import TypeVar

from tsugiki.politeness.changes import Change, changed, forms_at, replacing
from tsugiki.politeness.endings import find_ending, read_morphemes
from tsugiki.politeness.plain import to_plain
from tsugiki.politeness.polite import to_polite, to_polite_clause, without_order
from tsugiki.politeness.register import Register, is_greeting, register_at, register_of
from tsugiki.text.japanese.morphemes import Morphemes
from tsugiki.text.rendering import Rendering

Item = TypeVar("Item")
Rule = Callable[[Morphemes, int, int], Iterator[Change | None]]

# Most sentences are right already, and these let them pass without being cut into words.
_MAY_CHANGE = {
    "more": re.compile(
        r"[いただうくぐつぬぶむるん]が|[^でま]すが|けれ?ど|ので|[。？！].|(?<!です。|ます。|さい。)(?<!ました。|ません。)\Z"
    ),
    "less": re.compile("で[すし]|ま[すしせ]|ください|下さい"),
}
_LONGEST_NOUN_PHRASE = 12  # English words; anything longer that has a stop is taken to have a verb
_MOST_COUNTED = 200  # sentences of one text, when its register is chosen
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


def in_register(source: str, rendering: Rendering, formality: str) -> Rendering:
    """Return the Japanese `rendering` of the sentence `source`, as polite as `formality` asks.

    A label keeps its form, and with "default" so does a sentence, unless either ends in なさい.
    """
    text = "".join(rendering.words)
    if _ORDER in text:
        words = read_morphemes(text)
        rendering = _rewritten(rendering, words, _as_label if _is_label(source, words) else without_order)
        text = "".join(rendering.words)
    if formality == "default" or not _MAY_CHANGE[formality].search(text):
        return rendering
    words = read_morphemes(text)
    if _is_label(source, words):
        return rendering
    if formality == "less":
        return _rewritten(rendering, words, to_plain)
    is_clause = _OF_CLAUSES.search(source) or source.count(" ") >= _LONGEST_NOUN_PHRASE
    return _rewritten(rendering, words, to_polite_clause if is_clause else to_polite)


def _register(source: str, rendering: Rendering) -> Register | None:
    words = read_morphemes("".join(in_register(source, rendering, "default").words))
    return None if _is_label(source, words) else register_at(words, len(words))


def common_formality(sentences: Sequence[tuple[str, Rendering]], approved: Sequence[str] = ()) -> str:
    """Return the formality that gives a text's sentences one register: the one that most of them have.

    `approved` holds the text's other sentences, from a memory. Since those cannot change, they decide.
    """
    if not sentences or len(sentences) + len(approved) == 1:
        return "default"
    counts = Counter(filter(None, map(register_of, _sample(approved))))
    if not counts:
        counts.update(filter(None, (_register(*sentence) for sentence in _sample(sentences))))
        if counts.total() < 2 and len(sentences) <= _MOST_COUNTED:
            return "default"
    return "less" if counts["plain"] > _PLAIN_LEAD * counts["polite"] else "more"


def _sample(items: Sequence[Item]) -> Sequence[Item]:
    return items[:: len(items) // (_MOST_COUNTED + 1) + 1]
