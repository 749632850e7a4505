"""Reading all that a run learns from, so that a bad file is found before any long work."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tsugiki.corpus.reading import read_corpus
from tsugiki.errors import InputError
from tsugiki.formats.pairs.units import Pair
from tsugiki.training.data.extras import read_dictionaries, read_lm_text
from tsugiki.training.run import TrainingRun
from tsugiki.training.settings import Settings
from tsugiki.training.stages import Stage, Stages, fingerprint

FEWEST_TO_TUNE_ON = 20  # on fewer pairs, tuning does worse than the starting weights


class Inputs(NamedTuple):
    pairs: Sequence[Pair]
    dev: Sequence[Pair]
    held_out: dict[str, str]  # the dev pairs, if they were drawn from `pairs`
    dictionary: Stage | None
    lm_text: Sequence[str]


def hold_out(pairs: Sequence[Pair], settings: Settings) -> dict[str, str]:
    """Draw dev pairs with distinct sources, or none if they would be too few."""
    targets = dict(pairs)
    size = min(settings.held_out, len(targets) // 10)
    if size < FEWEST_TO_TUNE_ON:
        return {}
    drawn = set(np.random.default_rng(settings.seed).choice(len(targets), size, replace=False).tolist())
    return dict(pair for number, pair in enumerate(targets.items()) if number in drawn)


def _dictionary(run: TrainingRun, stages: Stages) -> Stage | None:
    paths, languages = run.dictionaries, (run.source, run.target)
    for path in paths:
        if not path.is_file():
            raise InputError(f"There is no dictionary file {path}.")
    if not paths:
        return None
    inputs = fingerprint(path.read_bytes() for path in paths), languages
    return stages.run(
        "Reading dictionaries", read_dictionaries, inputs, lambda _: read_dictionaries(paths, *languages)
    )


def read_inputs(run: TrainingRun, stages: Stages) -> Inputs:
    if run.base and run.lm_text:
        raise InputError("Further LM text cannot be added while adapting. Train the base with it instead.")
    corpus = read_corpus(run.corpora, run.source, run.target)
    stages.say(corpus.summary())
    held_out = {} if run.dev else hold_out(corpus.pairs, run.settings)
    dev = read_corpus(run.dev, run.source, run.target).pairs if run.dev else list(held_out.items())
    lm_text = read_lm_text(run.lm_text, {text for _, text in dev})
    return Inputs(corpus.pairs, dev, held_out, _dictionary(run, stages), lm_text)
