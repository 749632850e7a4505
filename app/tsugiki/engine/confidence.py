"""How far a translation can be trusted: signs of its quality, and their weighted sum as an expected chrF."""

import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from math import log
from pathlib import Path
from statistics import fmean

from tsugiki.backends.backend import Listing
from tsugiki.engine.checks import content_words
from tsugiki.engine.choosing import Choice
from tsugiki.engine.hints.guide import Guide
from tsugiki.model.loading import Model
from tsugiki.request.results import Review
from tsugiki.text.markers import MARKERS
from tsugiki.text.scripts import HIRAGANA, KATAKANA

_LONGEST_RUN = 3  # words
_SCRIPTS = {
    "hiragana": re.compile(f"[{HIRAGANA}]"),
    "katakana": re.compile(f"[{KATAKANA}]"),
    "capitals": re.compile("[A-Z]"),
    "ascii": re.compile("[!-~]"),
}


@cache
def _default_weights() -> dict[str, dict[str, float]]:
    """By source language, for a model that has none of its own. docs/review.md says how they were fitted."""
    return json.loads(Path(__file__).with_suffix(".json").read_bytes())


def _runs(words: Sequence[str]) -> Counter[tuple[str, ...]]:
    sizes = range(1, _LONGEST_RUN + 1)
    return Counter(tuple(words[at : at + size]) for size in sizes for at in range(len(words) - size + 1))


def _overlap(one: Sequence[str], other: Sequence[str]) -> float:
    ours, theirs = _runs(one), _runs(other)
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def _unknown_words(model: Model, best: Choice, guide: Guide | None) -> list[str]:
    """Return the content words that neither the model nor a hint has."""
    sentence, content = best.analysed.sentence, set(content_words(best.analysed.sentence))
    shown = (
        {guide.sentence.starts[guide.tokens[at]] for one in guide.examples for at in one.shared}
        if guide
        else ()
    )
    return [
        word
        for word, lemma, start in zip(sentence.words, sentence.lemmas, sentence.starts, strict=True)
        if start in content and start not in shown and word not in MARKERS and not word.isdigit()
        if not any(map(model.source_vocabulary.find, (word, word.lower(), lemma.lower())))
    ]


def _score_signs(listing: Listing, source_length: int) -> dict[str, float]:
    """Return a backend's own view of its first translation, for each word."""
    (names, scores), length = listing.scores(), len(listing.candidate(0).rendering.words) + 1
    own = dict(zip(names, scores[0].tolist(), strict=True))
    if listing.can_invent:
        return {"network": sum(own.values()) / length}

    def total(ending: str) -> float:
        return sum(
            value for name, value in own.items() if name.partition("_")[2] == ending and ":" not in name
        )

    signs = {
        name: total(name) / source_length
        for name in ("direct", "inverse", "lexical_direct", "rarity", "rules")
    }
    return signs | {"fluency": next(value for name, value in own.items() if name.startswith("lm_")) / length}


def _spelling_signs(side: str, words: Sequence[str]) -> dict[str, float]:
    """Names, loanwords and long terms have one right spelling, where endings and small words have many."""
    letters, count = "".join(word for word in words if word not in MARKERS), max(1, len(words))
    signs = {name: len(script.findall(letters)) / max(1, len(letters)) for name, script in _SCRIPTS.items()}
    signs |= {"word_length": len(letters) / count, "markers": sum(word in MARKERS for word in words) / count}
    return {f"{side}_{name}": value for name, value in signs.items()}


def review(model: Model, best: Choice, opinions: Sequence[Listing], guide: Guide | None) -> Review:
    """`opinions` has what each backend makes of the sentence with no hints, the default system first."""
    sentence, (words, links, _) = best.analysed.sentence, best.candidate.rendering
    content, unknown = content_words(sentence), _unknown_words(model, best, guide)
    linked, size = {link.start for link in links}, len(best.analysed.parsed)
    others = [listing.candidate(0).rendering.words for listing in opinions]
    copied = [word for word in words if word in MARKERS or (word.isascii() and word in sentence.words[:-1])]
    likeness = max(example.hint.percent for example in guide.examples) / 100 if guide else 0.0
    signs = {
        "constant": 1.0,
        "agreement": fmean(_overlap(words, other) for other in others),
        "least_agreement": min(_overlap(words, other) for other in others),
        "unknown": len(unknown) / size,
        "uncovered": sum(start not in linked for start in content) / size,
        "copied": len(copied) / max(1, len(words)),
        "faults": float(bool(best.faults)),
        "length": log(size),
        "expansion": log((len(words) + 1) / (size + 1)),
        "hinted": float(bool(guide)),
        "likeness": likeness**2,
        "brevity": 1 / size,
        "content": len(content) / size,
        **_spelling_signs("source", sentence.words),
        **_spelling_signs("target", words),
    }
    for listing in reversed(opinions):
        signs |= _score_signs(listing, size)
    weights = model.manifest.confidence or _default_weights()[model.manifest.source]
    return Review(confidence_of(signs, weights), list(dict.fromkeys(unknown)), signs)


def confidence_of(signs: Mapping[str, float], weights: Mapping[str, float]) -> int:
    """Only an exact match gets 100."""
    return round(min(99, max(0, sum(weights.get(name, 0.0) * value for name, value in signs.items()))))
