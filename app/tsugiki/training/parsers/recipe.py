"""The settings of one language's training, as its recipe.toml gives them."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple


class Schedule(NamedTuple):
    steps: int
    batch_words: int
    learning_rate: float

    def rate_share(self, step: int) -> float:
        """Warm up over the first twentieth of the steps, then fall to zero."""
        return min(20 * (step + 1) / self.steps, 1 - step / self.steps)


class Software(NamedTuple):
    """The step in which the English networks learn labels and commands."""

    pairs: list[dict[str, Any]]  # files of English and Japanese, and at most how many pairs of each
    prose: list[dict[str, Any]]  # as the recipe's texts; the networks label it themselves beforehand
    title_cased: float  # the share of short strings that are also learnt with a capital on each word
    words: int  # how many the vocabulary gains
    schedules: dict[str, Schedule]


def _with_schedules(settings: dict[str, Any]) -> dict[str, Any]:
    return settings | {
        "schedules": {name: Schedule(**values) for name, values in settings["schedules"].items()}
    }


class Recipe(NamedTuple):
    language: str
    seed: int
    treebanks: list[str]  # the first one's conventions are learnt, and its dev set is scored
    texts: list[dict[str, Any]]  # file, column, at most how many sentences, and their repeats
    encoder: str  # the teacher's pretrained model: a name on the Hugging Face hub, or a folder
    treebank_repeats: int  # in each pass over the teacher's labels
    lower_cased: float  # shares of the training sentences
    unpunctuated: float
    words: int  # sizes of the vocabularies
    details: int
    schedules: dict[str, Schedule]  # for the teacher, tagger, parser and segmenting teacher
    networks: dict[str, dict[str, Any]]  # Stanza's options, for the tagger and parser
    # Asks for English lemma tables. By tag, the "form:lemma" pairs that the treebank lacks.
    irregular_forms: dict[str, str] | None = None
    classes: int = 0  # entries at each level of a vocabulary's word classes, if more than its size implies
    own_trees: dict[str, Any] | None = None  # a CoNLL-U file that joins the first treebank, and its repeats
    variations: int = 0  # how often the encoder rewrites each sentence of a Chinese treebank
    software: Software | None = None

    @staticmethod
    def read(path: Path) -> "Recipe":
        settings = _with_schedules(tomllib.loads(path.read_text(encoding="utf-8")))
        if software := settings.get("software"):
            settings["software"] = Software(**_with_schedules(software))
        if own := settings.get("own_trees"):
            own["file"] = path.parent / own["file"]
        return Recipe(**settings)
