"""The stages that list the target words and estimate the language models."""

from collections.abc import Sequence
from typing import NamedTuple

from tsugiki.backends.search.features import KIND_LM
from tsugiki.core.arrays import Ints
from tsugiki.model.manifest import Manifest
from tsugiki.model.parts import Arrays
from tsugiki.training.data.corpus import Corpus
from tsugiki.training.data.stages import tokenise_lm_text
from tsugiki.training.data.standing import Standing
from tsugiki.training.lm.factor_models import (
    LanguageModelPlan,
    Reading,
    factor_model,
    further_pieces,
    further_text,
    word_classes,
)
from tsugiki.training.lm.stand_ins import with_stand_ins
from tsugiki.training.lm.target_side import TargetPlan, TargetSide, target_side, target_text
from tsugiki.training.settings import Settings
from tsugiki.training.stages import Advance, Shards
from tsugiki.training.systems import TEXT_LM
from tsugiki.training.work import Parts, Work


class Target(NamedTuple):
    side: TargetSide
    text: Shards  # each block's target side, in the words of `side`


def list_target_words(work: Work, corpus: Corpus, links: Shards) -> Target:
    factors: set[str] = set(work.run.settings.target_factors)
    known: list[str] = []
    if work.base:
        factors, known = {"pair"} if work.base.is_large else set(), work.base.model.target_words
    plan = TargetPlan(work.run.target, bool({"pos", "lemma"} & factors), "pair" in factors)
    key, arrays = work.stages.run(
        "Listing target words",
        target_side,
        (corpus.key, plan, plan.paired and links.key),
        lambda advance: target_side(corpus, links, plan, known, advance)._asdict(),
    )
    side = TargetSide(**arrays)
    text = work.stages.run_sharded(
        "Numbering target words",
        target_text,
        key,
        len(corpus.blocks),
        lambda _: (rows._asdict() for rows in target_text(corpus, links, plan, side)),
    )
    return Target(side, text)


def _further_readings(work: Work, target: Target) -> list[tuple[Reading, Standing]]:
    if not (texts := tokenise_lm_text(work)):
        return []
    standings = [
        text.standing
        for text, shards in zip(work.inputs.lm_text, texts, strict=True)
        for _ in further_pieces(shards)
    ]
    pieces = work.stages.run_sharded(
        "Numbering the LM text",
        further_text,
        (target.text.key, [shards.key for shards in texts]),
        len(standings),
        lambda advance: (rows._asdict() for rows in further_text(texts, target.side, advance)),
    )
    return [(Reading(path, one.weight), one) for path, one in zip(pieces.paths, standings, strict=True)]


def _factor(work: Work, corpus: Corpus, target: Target, name: str) -> tuple[Ints, str]:
    """Return each target word's token, and a key to them."""
    if name != "class":
        return getattr(target.side, name), name
    options = work.run.settings.classes, work.run.settings.seed
    key, arrays = work.stages.run(
        "Inducing word classes",
        word_classes,
        (target.text.key, corpus.weights, options),
        lambda _: {"classes": word_classes(target.side, corpus, target.text, *options)},
    )
    return arrays["classes"], key


def _plan(settings: Settings, name: str, factor: str) -> LanguageModelPlan:
    """Tags and classes have too few rare n-grams for Kneser-Ney's discounts."""
    if factor in ("pos", "class"):
        return LanguageModelPlan(
            settings.tag_lm_order, "witten-bell", settings.tag_lm_min_counts, settings.tag_lm_ngrams
        )
    min_counts = settings.text_lm_min_counts if name == TEXT_LM else settings.lm_min_counts
    most = settings.kind_lm_ngrams if name == KIND_LM else settings.lm_ngrams
    return LanguageModelPlan(settings.lm_order, "kneser-ney", min_counts, most)


def _estimate(
    work: Work,
    corpus: Corpus,
    target: Target,
    named: tuple[str, str],
    plan: LanguageModelPlan,
    texts: Sequence[tuple[Reading, Standing]],
) -> Arrays:
    """`named` is the model's name and its factor."""
    name, factor = named
    (tokens, key), readings = _factor(work, corpus, target, factor), [reading for reading, _ in texts]

    def make(_: Advance) -> Arrays:
        with work.stages.scratch() as scratch:
            return factor_model(readings, tokens, plan, scratch, work.workers)._asdict()

    inputs = [(path.name, weight) for path, weight in readings], key, plan
    arrays = work.stages.run(f"Estimating the {name} LM", factor_model, inputs, make).arrays
    return arrays | {
        "tokens": with_stand_ins(arrays["tokens"], target.side, corpus.target.words, work.run.target)
    }


def estimate_language_models(work: Work, corpus: Corpus, target: Target, manifest: Manifest) -> Parts:
    sentences = [
        (Reading(path, standing.weight), standing)
        for path, standing in zip(target.text.paths, corpus.standings, strict=True)
        if not standing.is_terms
    ]
    further = _further_readings(work, target)
    of_kinds = [(reading, standing) for reading, standing in further if standing.kind in manifest.kinds]
    chosen = {"surface": sentences + of_kinds, TEXT_LM: [one for one in further if one not in of_kinds]}
    for name, part in manifest.language_models.items():
        if part not in manifest.checksums:
            factor = next((one for one in ("lemma", "pos", "class", "pair") if name.endswith(one)), "surface")
            plan = _plan(work.run.settings, name, factor)
            yield part, _estimate(work, corpus, target, (name, factor), plan, chosen.get(name, sentences))
    for kind, part in manifest.kinds.items():
        if part not in manifest.checksums:
            plan = _plan(work.run.settings, KIND_LM, "surface")
            own = [(reading, standing) for reading, standing in sentences + of_kinds if standing.kind == kind]
            yield part, _estimate(work, corpus, target, (kind, "surface"), plan, own)
