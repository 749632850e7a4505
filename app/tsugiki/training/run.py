"""What one run of training is asked to do."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tsugiki.training.recipe import Data
from tsugiki.training.settings import Settings


class TrainingRun(NamedTuple):
    corpora: Sequence[Path]
    source: str
    target: str
    out: Path
    dev: Sequence[Path] = ()
    settings: Settings = Settings()
    analyzer: str = "onnx"
    parsers: Path | None = None
    stages: Path | None = None  # where finished stages are kept; by default beside `out`, and only the latest
    quiet: bool = False
    base: Path | None = None  # a model to adapt
    dictionaries: Sequence[Path] = ()
    lm_text: Sequence[Path] = ()
    manual_alignments: Path | None = None
    data: Data = Data()  # a recipe's files, which come before those above
