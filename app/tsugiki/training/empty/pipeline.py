"""A first detector, from the treebank, labels the parallel text; then both train the final one."""

import logging
import random
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.empty.decisions import Thresholds
from tsugiki.analysis.empty.features import CLASSES, OBJECT_STEP, PERSON_STEP, ROWS, STEPS, SUBJECT_STEP
from tsugiki.analysis.empty.folder import write_folder
from tsugiki.analysis.sentence import Sentence
from tsugiki.corpus.reading import read_corpus
from tsugiki.text.spans import protect
from tsugiki.training.empty.carrying import Carried, carry_over
from tsugiki.training.empty.fitting import choose_thresholds, fit_step, treebank_example
from tsugiki.training.empty.keyaki import read_treebank
from tsugiki.training.empty.parallel import parallel_examples

_LOG = logging.getLogger(__name__)


class Parallel(NamedTuple):
    """Files of English and Japanese, and what their labels count for beside one of the treebank's."""

    files: list[str]
    subject_importance: float
    person_importance: float
    most: int | None = None  # pairs from each file


class Recipe(NamedTuple):
    treebank: str
    parallel: list[Parallel]
    strengths: list[float]  # scikit-learn's C for subject, object and person
    smallest_weight: float
    treebank_person_importance: float
    person_threshold: float

    @staticmethod
    def read(path: Path) -> "Recipe":
        settings = tomllib.loads(path.read_text(encoding="utf-8"))
        settings["parallel"] = [Parallel(**part) for part in settings["parallel"]]
        return Recipe(**settings)


def parse_parallel(paths: Sequence[Path], most: int | None = None) -> tuple[list[Sentence], list[Sentence]]:
    """Return the Japanese and the English of the files, or of a sample of `most` pairs from each."""
    pairs = []
    for path in paths:
        own = read_corpus([path], "ja", "en").pairs
        pairs += random.Random(1).sample(own, most) if most and most < len(own) else own
    return (
        Analyzer("ja").parse([protect(japanese, "ja", "en").text for japanese, _ in pairs]),
        Analyzer("en").parse([protect(english, "en", "ja").text for _, english in pairs]),
    )


def fit_detector(
    recipe: Recipe,
    train: Sequence[Carried],
    dev: Sequence[Carried],
    japanese: Sequence[Sentence],
    english: Sequence[Sentence],
    importances: Sequence[tuple[float, float]],
) -> tuple[NDArray[np.int8], Thresholds]:
    examples = [treebank_example(carried, recipe.treebank_person_importance) for carried in train]
    weights = np.zeros((STEPS, ROWS, CLASSES), np.int8)

    def fit(*steps: int) -> None:
        for step in steps:
            weights[step] = fit_step(examples, step, recipe.strengths[step], recipe.smallest_weight)

    _LOG.info("Fitting on the treebank")
    fit(SUBJECT_STEP, OBJECT_STEP)
    thresholds = choose_thresholds(dev, weights, recipe.person_threshold)
    _LOG.info("Labelling the parallel text")
    examples += parallel_examples(japanese, english, weights, thresholds, importances)
    _LOG.info("Choosing the thresholds")
    fit(SUBJECT_STEP)
    thresholds = choose_thresholds(dev, weights, recipe.person_threshold)
    _LOG.info("Fitting on both, with the dev files")
    examples += [treebank_example(carried, recipe.treebank_person_importance) for carried in dev]
    fit(SUBJECT_STEP, OBJECT_STEP, PERSON_STEP)
    return weights, thresholds


def train_detector(recipe: Recipe, data: Path, out: Path) -> None:
    _LOG.info("Parsing")
    splits, analyzer = read_treebank(data / recipe.treebank), Analyzer("ja")
    train, dev = (carry_over(splits[name], analyzer) for name in ("train", "dev"))
    japanese, english, importances = [], [], []
    for part in recipe.parallel:
        own, translations = parse_parallel([data / name for name in part.files], part.most)
        japanese += own
        english += translations
        importances += [(part.subject_importance, part.person_importance)] * len(own)
    write_folder(out, *fit_detector(recipe, train, dev, japanese, english, importances))
