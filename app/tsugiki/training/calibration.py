"""Fitting a model's confidence on dev data: `python -m tsugiki.training.calibration MODEL DEV...`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sacrebleu import CHRF
from scipy.stats import spearmanr
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict

from tsugiki.engine.engine import Engine
from tsugiki.evaluation.convention import scoring_text
from tsugiki.memory.files import FileMemory
from tsugiki.memory.fuzzy.hints import find_hints
from tsugiki.memory.fuzzy.index import UnitIndex
from tsugiki.model.manifest import write_manifest
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment
from tsugiki.text.document import read_document

_FOLDS = 5
_HINTED_SHARE = 3  # one sentence in so many is translated with the rest of its corpus as a memory

Sample = tuple[dict[str, float], float]  # a translation's signs, and its chrF


def samples(engine: Engine, pairs: Sequence[tuple[str, str]], most: int, quality: str) -> list[Sample]:
    """Translate up to `most` of the pairs that are single sentences, evenly spread."""
    source, target = engine.manifest.source, engine.manifest.target
    step = max(2, len(pairs) // most)
    memory = UnitIndex(pair for at, pair in enumerate(pairs) if at % step)
    read = [
        (read_document(text, source, target), text, reference) for text, reference in pairs[::step][:most]
    ]
    read = [entry for entry in read if len(entry[0].sentences) == 1]
    segments = [
        Segment(
            document.sentences[0],
            hints=() if at % _HINTED_SHARE else find_hints(text, [memory], source, target),
        )
        for at, (document, text, _) in enumerate(read)
    ]
    options = Options(engine.manifest.choose(quality=quality), quality=quality, review=True)
    found, metric = [], CHRF()
    for (document, _, reference), result in zip(
        read, engine.translate(segments, options).sentences, strict=True
    ):
        if result.review:
            ours, theirs = (
                scoring_text(text, target) for text in (document.write(result.renderings[:1]), reference)
            )
            found.append((result.review.signs, metric.sentence_score(ours, [theirs]).score))
    return found


def fit(found: Sequence[Sample]) -> tuple[dict[str, float], np.ndarray]:
    """Return the weights, and each sample's confidence by weights that were fitted without it."""
    names = [name for name in found[0][0] if name != "constant"]
    signs = np.array([[own[name] for name in names] for own, _ in found])
    scores, spread = np.array([score for _, score in found]), signs.std(axis=0) + 0.02
    model = Ridge(alpha=10).fit(signs / spread, scores)
    weights = dict(zip(names, (model.coef_ / spread).round(2).tolist(), strict=True))
    held_out = cross_val_predict(
        model, signs / spread, scores, cv=KFold(_FOLDS, shuffle=True, random_state=0)
    )
    return {"constant": round(float(model.intercept_), 2)} | weights, held_out


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit a model's confidence, and write it into its manifest.")
    parser.add_argument("model", type=Path)
    parser.add_argument("dev", type=Path, nargs="+", help="corpora that the model was not trained on")
    parser.add_argument("--sentences", type=int, default=500, help="the most to translate from each")
    parser.add_argument("--quality", default="default")
    parser.add_argument("--dry-run", action="store_true", help="only print the weights")
    asked = parser.parse_args()
    engine = Engine(asked.model)
    direction = engine.manifest.source, engine.manifest.target
    corpora = [
        samples(engine, list(FileMemory([path], *direction).pairs()), asked.sentences, asked.quality)
        for path in asked.dev
    ]
    weights, held_out = fit([sample for corpus in corpora for sample in corpus])
    for path, corpus, own in zip(
        asked.dev, corpora, np.split(held_out, np.cumsum(list(map(len, corpora)))), strict=False
    ):
        scores, shortness = [score for _, score in corpus], [-signs["length"] for signs, _ in corpus]
        ours, by_length = (spearmanr(guess, scores).statistic for guess in (own, shortness))
        print(f"{path.name}, {len(corpus)} sentences: Spearman {ours:.2f}, or {by_length:.2f} by length")
    print(weights)
    if not asked.dry_run:
        write_manifest(engine.manifest.model_copy(update={"confidence": weights}), asked.model)


if __name__ == "__main__":
    main()
