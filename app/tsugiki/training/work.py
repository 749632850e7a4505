"""What every stage of a run is given."""

from collections.abc import Iterator
from typing import NamedTuple

from tsugiki.model.parts import Arrays
from tsugiki.training.adaptation import Base
from tsugiki.training.data.bitext import Reader
from tsugiki.training.data.inputs import Inputs
from tsugiki.training.run import TrainingRun
from tsugiki.training.stages import Stages
from tsugiki.training.threads import Workers

Parts = Iterator[tuple[str, Arrays]]  # files of a model, by name


class Work(NamedTuple):
    run: TrainingRun
    inputs: Inputs
    base: Base | None
    reader: Reader
    stages: Stages
    workers: Workers
