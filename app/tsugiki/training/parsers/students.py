"""The compact tagger and parser, trained by Stanza's trainers on the labelled text."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
import torch
from stanza.models.pos.data import DataBatch
from torch import Tensor

from tsugiki.analysis.languages import LANGUAGES, Keys
from tsugiki.analysis.parsing.stanza_networks import load_weights, new_trainer
from tsugiki.analysis.parsing.vocabulary import RESERVED, ROOT_ID, Vocabulary
from tsugiki.training.parsers.corpus import DEV, Corpus, Indices, training_batches
from tsugiki.training.parsers.export import Weights
from tsugiki.training.parsers.recipe import Recipe

log = logging.getLogger(__name__)

FEWEST_SIGHTINGS = 4  # of a vocabulary entry
FORGETTING = 3.0  # a word seen n times is hidden behind its class with probability f / (f + n), or more
LEAST_FORGETTING = 0.01

Batch = dict[str, Any]  # Stanza's numbers by sentence and position, padded with 0, and "lengths"


def choose_entries(counts: Counter[str], keys: Keys, size: int, classes: int = 0) -> list[str]:
    """Give most entries to the commonest first keys, and the rest to later keys of the strings left out."""
    entries: dict[str, None] = {}
    waiting = [(keys(string), count) for string, count in counts.items()]
    while waiting:
        totals: Counter[str] = Counter()
        for options, count in waiting:
            totals[options[0]] += count
        room = (size - len(entries)) * 9 // 10 if not entries else max(size // 30, classes, 20)
        entries |= {key: None for key, total in totals.most_common(room) if total >= FEWEST_SIGHTINGS}
        waiting = [(options[1:], n) for options, n in waiting if options[0] not in entries and options[1:]]
    return RESERVED + [entry for entry in entries if entry not in RESERVED]


class Lessons:
    """The labelled text as batches of numbers, by the `given` vocabularies or by ones chosen for it."""

    def __init__(
        self, recipe: Recipe, corpus: Corpus, device: str, given: dict[str, list[str]] | None = None
    ) -> None:
        self.recipe, self.corpus, self.device = recipe, corpus, device
        self.random = np.random.default_rng(recipe.seed)
        language = LANGUAGES[recipe.language]
        in_training = np.repeat(corpus.groups != DEV, corpus.lengths)
        counts = np.bincount(corpus.tokens[in_training], minlength=len(corpus.types))

        self.vocabularies = {column: RESERVED + names for column, names in corpus.label_names.items()}
        self.numbers: dict[str, Indices] = {}  # by whether lower-cased, whether hidden, and type
        for name, strings, keys, size in (
            ("words", [token.word for token in corpus.types], language.word_keys, recipe.words),
            ("details", [token.detail for token in corpus.types], language.detail_keys, recipe.details),
        ):
            lowered = [string.lower() for string in strings] if recipe.lower_cased else strings
            seen: Counter[str] = Counter()
            for string, lower, count in zip(strings, lowered, counts.tolist(), strict=True):
                seen[string] += count
                seen[lower] += int(count * recipe.lower_cased) * (lower != string)
            listed = given[name] if given else choose_entries(seen, keys, size, recipe.classes)
            vocabulary = Vocabulary(listed, keys)
            self.vocabularies[name] = vocabulary.entries
            self.numbers[name] = np.array(
                [self._known_and_hidden(vocabulary, keys, s) for s in (strings, lowered)]
            )
        entries = self.numbers["words"][0, 0]
        self.forgetting = LEAST_FORGETTING + FORGETTING / (FORGETTING + np.bincount(entries, counts)[entries])

        self.given_tags = None
        if not language.has_tagger:
            self.vocabularies["xpos"] = RESERVED + sorted({token.xpos for token in corpus.types})
            self.given_tags = np.array(
                Vocabulary(self.vocabularies["xpos"]).numbers(t.xpos for t in corpus.types)
            )

    @staticmethod
    def _known_and_hidden(vocabulary: Vocabulary, keys: Keys, strings: list[str]) -> list[list[int]]:
        classes = ([key for key in keys(string) if key.startswith("<")] for string in strings)
        return [vocabulary.numbers(strings), [vocabulary.first_of(options) for options in classes]]

    def _batch(self, positions: Indices, lengths: Indices) -> Batch:
        types = self.corpus.tokens[positions]
        lower = (self.random.random((len(types), 1)) < self.recipe.lower_cased).astype(int)
        hidden = (self.random.random(types.shape) < self.forgetting[types]).astype(int)
        columns = {name: numbers[lower, hidden, types] for name, numbers in self.numbers.items()}
        for name, values in self.corpus.labels.items():
            columns[name] = values[positions] + (0 if name == "heads" else len(RESERVED))
        if self.given_tags is not None:
            columns["xpos"] = self.given_tags[types]
        stacked = torch.as_tensor(np.stack(list(columns.values())) * (positions >= 0), device=self.device)
        return dict(zip(columns, stacked, strict=True)) | {"lengths": lengths}

    def training(self, size: int) -> Iterator[Batch]:
        groups = self.corpus.groups
        repeats = np.select([groups == DEV, groups == 0], [0, self.recipe.treebank_repeats], 1)
        sentences = np.repeat(np.arange(len(groups)), repeats)
        for batch in training_batches(self.corpus, sentences, size, self.random, self.recipe.unpunctuated):
            yield self._batch(*batch)


def _tagger_batch(batch: Batch) -> DataBatch:
    blank = DataBatch(*[None] * len(DataBatch._fields))
    return blank._replace(
        words=batch["words"], tags=[batch["upos"], batch["xpos"]], lens=batch["lengths"].tolist()
    )


@torch.no_grad()
def _tags(tagger: Any, batch: Batch) -> list[Tensor]:
    lengths = batch["lengths"].tolist()
    return tagger.model.eval()(batch["words"], None, None, None, None, None, None, lengths, None, None)[1][:2]


def _parser_batch(batch: Batch, tagger: Any) -> tuple[Any, ...]:
    """The parser learns from the tagger's tags, mistakes and all."""
    tags = _tags(tagger, batch) if tagger else (batch["upos"], batch["xpos"])
    inputs = torch.stack([batch["words"], batch["details"], *tags])
    words, details, upos, xpos = torch.nn.functional.pad(inputs, (1, 0), value=ROOT_ID)
    characters = words.new_empty(int(batch["lengths"].sum()), 0)  # Stanza counts words by this
    tensors = (words, words == 0, characters, None, upos, xpos, None, None, details)
    return (
        *tensors,
        batch["heads"],
        batch["relations"],
        None,
        None,
        (batch["lengths"] + 1).tolist(),
        None,
        None,
    )


def network_options(recipe: Recipe) -> dict[str, dict[str, Any]]:
    # Universal tags that come from a tokeniser's own tell the parser nothing more.
    use_upos = LANGUAGES[recipe.language].has_tagger
    return recipe.networks | {"parser": recipe.networks["parser"] | {"use_upos": use_upos}}


def _train(network: str, lessons: Lessons, start: Weights | None, shape: Callable[[Batch], Any]) -> Any:
    recipe = lessons.recipe
    schedule = recipe.schedules[network]
    torch.manual_seed(recipe.seed)
    options = network_options(recipe)[network] | {"lr": schedule.learning_rate}
    trainer = new_trainer(network, options, lessons.vocabularies, lessons.device)
    for name, weights in trainer.model.named_parameters():
        if name.endswith("_emb.weight"):
            weights.data *= 0.2  # a rare word would never outgrow a start at unit variance
    if start:
        load_weights(trainer, start)
    (optimizer,) = (trainer.optimizers if network == "tagger" else trainer.optimizer).values()
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, schedule.rate_share)
    for step, batch in enumerate(islice(lessons.training(schedule.batch_words), schedule.steps), 1):
        loss = trainer.update(shape(batch))
        scheduler.step()
        if step % 1000 == 0:
            log.info("%s step %d: loss %.3f", network, step, loss if network == "tagger" else loss[0])
    return trainer


def train_students(lessons: Lessons, starts: dict[str, Weights] | None = None) -> dict[str, Weights]:
    """Return each network's weights, under Stanza's names. Training goes on from `starts`, if given."""
    trainers, starts = {}, starts or {}
    if LANGUAGES[lessons.recipe.language].has_tagger:
        trainers["tagger"] = _train("tagger", lessons, starts.get("tagger"), _tagger_batch)
    trainers["parser"] = _train(
        "parser", lessons, starts.get("parser"), lambda batch: _parser_batch(batch, trainers.get("tagger"))
    )
    return {
        network: {name: weights.cpu().numpy() for name, weights in trainer.model.state_dict().items()}
        for network, trainer in trainers.items()
    }
