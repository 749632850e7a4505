"""A first detector, from the treebank, labels the parallel text; then both train the final one."""

import logging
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


class Recipe(NamedTuple):
    treebank: str
    parallel: list[str]
    strengths: list[float]  # scikit-learn's C for subject, object and person
    smallest_weight: float
    parallel_subject_importance: float  # of a label, where one from the other source has 1
    treebank_person_importance: float
    person_threshold: float

    @staticmethod
    def read(path: Path) -> "Recipe":
        return Recipe(**tomllib.loads(path.read_text(encoding="utf-8")))


def parse_parallel(paths: Sequence[Path]) -> tuple[list[Sentence], list[Sentence]]:
    pairs = read_corpus(paths, "ja", "en").pairs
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
    examples += parallel_examples(japanese, english, weights, thresholds, recipe.parallel_subject_importance)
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
    japanese, english = parse_parallel([data / name for name in recipe.parallel])
    write_folder(out, *fit_detector(recipe, train, dev, japanese, english))
