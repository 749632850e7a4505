"""How far a translation can be trusted: signs of its quality, and their weighted sum as an expected chrF."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import log
from statistics import fmean

from tsugiki.backends.backend import Listing
from tsugiki.engine.checks import content_words
from tsugiki.engine.choosing import Choice
from tsugiki.engine.hints.guide import Guide
from tsugiki.model.loading import Model
from tsugiki.request.results import Review
from tsugiki.text.markers import MARKERS

# By target language, for a model that has no weights of its own. docs/review.md says how they were fitted.
DEFAULT_WEIGHTS: dict[str, dict[str, float]] = {
    "en": {
        "constant": 41.16,
        "agreement": 15.32,
        "least_agreement": 12.49,
        "unknown": -1.74,
        "uncovered": 0.67,
        "copied": 24.61,
        "faults": 3.48,
        "length": -2.59,
        "expansion": 8.73,
        "hinted": 6.34,
        "likeness": 49.68,
        "direct": 0.85,
        "inverse": 4.48,
        "lexical_direct": 2.08,
        "rarity": -3.92,
        "rules": 3.01,
        "fluency": -1.19,
    },
    "ja": {
        "constant": 40.86,
        "agreement": -1.37,
        "least_agreement": 15.13,
        "unknown": -54.77,
        "uncovered": 20.15,
        "copied": 60.19,
        "faults": -0.23,
        "length": -5.67,
        "expansion": 6.44,
        "hinted": 5.45,
        "likeness": 62.0,
        "direct": 12.46,
        "inverse": 3.39,
        "lexical_direct": -0.74,
        "rarity": -10.17,
        "rules": 14.55,
        "fluency": -0.42,
    },
}

_LONGEST_RUN = 3  # words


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
    }
    for listing in reversed(opinions):
        signs |= _score_signs(listing, size)
    weights = model.manifest.confidence or DEFAULT_WEIGHTS[model.manifest.target]
    return Review(confidence_of(signs, weights), list(dict.fromkeys(unknown)), signs)


def confidence_of(signs: Mapping[str, float], weights: Mapping[str, float]) -> int:
    """Only an exact match gets 100."""
    return round(min(99, max(0, sum(weights.get(name, 0.0) * value for name, value in signs.items()))))
