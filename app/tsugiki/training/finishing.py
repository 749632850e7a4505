"""What is done with a model once it can translate: tuning its systems, scoring them, and ranking them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from tsugiki.core.arrays import offsets_of
from tsugiki.engine.engine import Engine
from tsugiki.evaluation.bleu import HYPOTHESIS_LENGTH, REFERENCE_LENGTH, bleu
from tsugiki.evaluation.report import Report, compare, evaluate
from tsugiki.model.manifest import Manifest
from tsugiki.model.parts import KINDS, NEURAL, Arrays
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment
from tsugiki.text.document import read_document
from tsugiki.text.spans import protect
from tsugiki.training.data.inputs import FEWEST_TO_TUNE_ON
from tsugiki.training.data.standing import DevPairs
from tsugiki.training.settings import Settings
from tsugiki.training.stages import Advance, Stages, fingerprint
from tsugiki.training.tuning.loop import Tuning, tune_system
from tsugiki.training.tuning.rescoring import tune_rescoring
from tsugiki.training.tuning.second_opinion import tune_second_opinion

Pairs = Sequence[tuple[str, str]]

_FEWEST_OF_A_KIND = 300  # dev sentences
_CLEAR_GAIN = 1.0  # in BLEU


def _tuning(settings: Settings) -> Tuning:
    return Tuning(
        settings.tuner, settings.tune_on, settings.tuning_rounds, settings.tuning_list, settings.seed
    )


def tune_systems(
    engine: Engine, manifest: Manifest, dev: Sequence[DevPairs], settings: Settings, stages: Stages
) -> None:
    """Put tuned weights into the manifest."""
    tuning = _tuning(settings)

    def make(name: str, advance: Advance) -> Arrays:
        return {"weights": np.array(list(tune_system(engine, name, dev, tuning, advance).values()))}

    for name, system in manifest.systems.items():
        parts = [
            *manifest.language_models.values(),
            *(part for table in system.tables for part in (table.part, table.kinds_part)),
            *manifest.kinds.values(),
            KINDS if manifest.kinds else None,
            system.preorder_part,
        ]
        checksums = [manifest.checksums[part] for part in parts if part], engine.source.checksum
        stage = stages.run(
            f"Tuning {name}", tune_system, (system, checksums, fingerprint(dev), tuning), partial(make, name)
        )
        system.weights = dict(zip(system.weights, stage.arrays["weights"].tolist(), strict=True))


def tune_best(
    engine: Engine, manifest: Manifest, dev: Sequence[DevPairs], settings: Settings, stages: Stages
) -> None:
    """Put the weights of `quality=best` into the manifest. The engine's systems must be tuned and ranked."""
    tuning = _tuning(settings)
    stage = stages.run(
        "Tuning quality=best",
        tune_rescoring,
        (engine.manifest.checksum, engine.source.checksum, fingerprint(dev), tuning),
        lambda advance: {"weights": np.array(list(tune_rescoring(engine, dev, tuning, advance).values()))},
    )
    manifest.rescoring = dict(zip(engine.rescorer.features, stage.arrays["weights"].tolist(), strict=True))


def tune_neural(
    engine: Engine, manifest: Manifest, dev: Sequence[DevPairs], settings: Settings, stages: Stages
) -> None:
    """Put into the manifest the weights by which the network's opinion counts, and its own scores."""
    if not manifest.neural:
        return
    pairs = [pair for _, own in dev for pair in own]
    if len(pairs) >= FEWEST_TO_TUNE_ON and settings.tuner != "none":
        with stages.progress("Tuning the second opinion") as advance:
            manifest.neural.weights = tune_second_opinion(engine, dev, _tuning(settings), advance)
    scores = score_system(engine, NEURAL, pairs).scores
    manifest.neural.dev_scores = {metric: round(score, 2) for metric, score in scores.items()}
    stages.say(f"{NEURAL} on the dev set: BLEU {scores['bleu']:.1f}, RIBES {scores['ribes']:.1f}")


def translate_lines(engine: Engine, options: Options | str, texts: Sequence[str]) -> list[str]:
    """Translate raw text with no cache and no exact matches. A string names a system."""
    documents = [read_document(text, engine.manifest.source, engine.manifest.target) for text in texts]
    segments = [Segment(text) for document in documents for text in document.sentences]
    results = iter(
        engine.translate(segments, Options(options) if isinstance(options, str) else options).sentences
    )
    return [
        document.write([next(results).renderings[0] for _ in document.sentences]) for document in documents
    ]


def score_system(engine: Engine, options: Options | str, pairs: Pairs) -> Report:
    outputs = translate_lines(engine, options, [text for text, _ in pairs])
    return evaluate(outputs, [reference for _, reference in pairs], engine.manifest.target, ["bleu", "ribes"])


def _set_scores(report: Report, dev: Sequence[DevPairs]) -> Iterator[tuple[str, dict[str, float]]]:
    starts = offsets_of([len(pairs) for _, pairs in dev])[:-1]
    for (name, _), totals in zip(dev, np.add.reduceat(report.statistics["bleu"], starts), strict=True):
        ratio = totals[HYPOTHESIS_LENGTH] / max(totals[REFERENCE_LENGTH], 1)
        yield name, {"bleu": round(bleu(totals), 2), "length_ratio": round(float(ratio), 3)}


def rank_systems(
    engine: Engine, manifest: Manifest, dev: Sequence[DevPairs], stages: Stages, base: Engine | None
) -> None:
    """Put the best system first, unless a phrase-based one, which is faster, is within noise of it."""
    pairs = [pair for _, own in dev for pair in own]
    reports = {name: score_system(engine, name, pairs) for name in manifest.systems}
    by_set = manifest.statistics["dev_sets"] = {}
    for name, report in reports.items():
        scores = manifest.systems[name].dev_scores = {
            metric: round(score, 2) for metric, score in report.scores.items()
        }
        line = f"{name} on the dev set: BLEU {scores['bleu']:.1f}, RIBES {scores['ribes']:.1f}"
        if base:
            before = score_system(base, name, pairs).scores
            line += f" (before adapting: BLEU {before['bleu']:.1f}, RIBES {before['ribes']:.1f})"
        stages.say(line)
        by_set[name] = dict(_set_scores(report, dev)) if len(dev) > 1 else {}
        for title, own in by_set[name].items():
            stages.say(f"  {title}: BLEU {own['bleu']:.1f}, length ratio {own['length_ratio']:.2f}")
    ranked = sorted(reports, key=lambda name: -reports[name].scores["bleu"])
    if (
        ranked[0] == "t2s"
        and ranked[1:]
        and compare(reports[ranked[1]], reports["t2s"])["bleu"].p_value > 0.05
    ):
        ranked.insert(0, ranked.pop(1))
    manifest.systems = {name: manifest.systems[name] for name in ranked}
    kinds = engine.kinds([protect(text, manifest.source, manifest.target).text for text, _ in pairs])
    manifest.fast_by_kind = dict(_better_by_kind({name: reports[name] for name in ranked}, kinds))
    for kind, name in manifest.fast_by_kind.items():
        stages.say(f"quality=fast will use {name} for the kind '{kind}'.")


def _better_by_kind(reports: Mapping[str, Report], kinds: Sequence[str | None]) -> Iterator[tuple[str, str]]:
    """Yield each kind of text on which a later system clearly beats the first, and that system."""
    for kind in sorted(set(filter(None, kinds))):
        rows = np.array(kinds) == kind
        first, *_ = scores = [
            bleu(report.statistics["bleu"][rows].sum(axis=0)) for report in reports.values()
        ]
        if rows.sum() >= _FEWEST_OF_A_KIND and max(scores) > first + _CLEAR_GAIN:
            yield kind, list(reports)[scores.index(max(scores))]
