"""Short runs that try what a ja-en network is given to read, written into docs/experiments/neural.md."""

import random
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

import torch

from experiments import argument_parser, publish
from tsugiki.backends.neural.word_pieces import WordPieces
from tsugiki.backends.search.lexicon import Lexicon
from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.text.markers import MARKERS
from tsugiki.text.spans import protect
from tsugiki.training.data.bitext import read_targets
from tsugiki.training.neural.examples import Example, Examples, learn_pieces
from tsugiki.training.neural.fitting import Fitting, Schedule
from tsugiki.training.neural.neighbours import with_neighbours
from tsugiki.training.neural.transformer import Shape, Transformer

CORPORA = {"tatoeba": 60_000, "ui": 30_000, "manuals": 30_000}
SCHEDULE, PIECES, SIZES = Schedule(passes=2, batch_pieces=3000, rate=0.005, seed=1), 4096, (128, 3, 1)

Readings = dict[str, list[Example]]  # the same pairs, with each way of giving their sources


def read(engine: Engine, pairs: Sequence[tuple[str, str]]) -> Readings:
    """Pairs with markers are left out, since these runs have no word links to name them by."""
    texts = [(protect(one, "ja", "en").text, protect(other, "en", "ja").text) for one, other in pairs]
    texts = [pair for pair in texts if all(pair) and not set(MARKERS) & set("".join(pair))]
    system, readings = engine.manifest.choose("pbmt"), {"words": [], "empty": [], "ordered": []}
    for first in range(0, len(texts), 1000):
        sources, targets = zip(*texts[first : first + 1000], strict=True)
        prepared = engine.backend(system).prepare(engine.analyze(sources, system))
        for own, target in zip(prepared, read_targets(targets, "en", False, False), strict=True):
            sentence = own.analysed.sentence
            spoken = [at for at, start in enumerate(sentence.starts) if start < sentence.ends[at]]
            ordered = [at for at in own.pieces["token"].tolist() if at in spoken]
            for examples, order in zip(
                readings.values(), (spoken, range(len(sentence)), ordered), strict=True
            ):
                words, lemmas = ([side[at] for at in order] for side in (sentence.words, sentence.lemmas))
                examples.append(Example(words, target.words, lemmas=lemmas))
    return readings


def losses(train: list[Example], devs: Iterable[list[Example]], gloss, scratch: Path) -> list[float]:
    """Train a network, and return its nats for each word of each dev set."""
    spelling = WordPieces(*learn_pieces(train, PIECES), gloss)
    source, target = map(len, spelling.vocabularies())
    torch.manual_seed(SCHEDULE.seed)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:

        def spelt(examples: list[Example]) -> Examples:
            return Examples(examples, spelling, Path(tempfile.mkdtemp(dir=folder)), SCHEDULE.seed)

        fitting = Fitting(Transformer(Shape(source - target, target, *SIZES)), SCHEDULE, Path(folder, "run"))
        fitting.run(spelt(train), spelt([]), print, lambda _: None)
        return [
            fitting.dev_loss(own := spelt(dev))
            * int(own.rows["sizes"][:, 1].sum())
            / sum(len(example.target) for example in dev)
            for dev in devs
        ]


def main() -> None:
    arguments, engine = argument_parser(__doc__).parse_args(), Engine(SHIPPED_MODELS / "ja-en")
    torch.set_num_threads(1)

    def pairs(file: str) -> list[tuple[str, str]]:
        return read_corpus([arguments.data / "en-ja" / file], "ja", "en").pairs

    chance = random.Random(1)
    drawn = [
        pair for name, size in CORPORA.items() for pair in chance.sample(pairs(f"{name}.train.tsv.xz"), size)
    ]
    train, devs = read(engine, drawn), [read(engine, pairs(f"{name}.dev.tsv")) for name in CORPORA]
    words = train["words"]
    hinted = list(with_neighbours([*words, *(example for dev in devs for example in dev["words"])]))
    helped = [at for at, example in enumerate(hinted[len(words) :]) if example.similar]
    for readings in (train, *devs):
        readings["similar"], hinted = hinted[: len(readings["words"])], hinted[len(readings["words"]) :]
    devs.append({name: [[one for dev in devs for one in dev[name]][at] for at in helped] for name in train})
    backwards = [Example(example.target, example.source) for example in words]
    variants = {
        "The words alone": ("words", [], None),
        "With empty categories": ("empty", [], None),
        "Preordered": ("ordered", [], None),
        "With glosses of rare words": ("words", [], engine.model.shared(Lexicon).best),
        "With a similar unit's translation": ("similar", [], None),
        "One network for both directions": ("words", backwards, None),
    }
    rows = []
    for title, (name, more, gloss) in variants.items():
        own = losses(
            train[name] + more, [dev[name] for dev in devs], gloss or (lambda *_: ()), arguments.scratch
        )
        rows.append([title, *(f"{loss:.2f}" for loss in own)])
        print(rows[-1], flush=True)
    header = ["The source", *(f"`{name}.dev`" for name in CORPORA), f"The {len(helped)} with a similar unit"]
    publish("experiments/neural.md", "inputs", header, rows)


if __name__ == "__main__":
    main()
