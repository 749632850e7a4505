"""The default quality's speed against a Transformer-base, written into docs/performance.md."""

import io
import random
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import ctranslate2
import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from experiments import argument_parser, options_at, publish
from shipped import SHIPPED_TESTS
from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.training.finishing import translate_lines
from tsugiki.training.neural.conversion import export
from tsugiki.training.neural.transformer import Shape, Transformer

PIECES, BEAM, BATCH = 32_000, 4, 32
SENTENCES, ALONE, PASSES = 256, 30, 3
CORPORA = "tatoeba", "ui", "prose"  # from which the baseline's pieces are learnt

Pairs = Sequence[tuple[str, str]]


def learn_pieces(folder: Path, source: str, scratch: Path) -> SentencePieceProcessor:
    if not (path := scratch / f"{folder.name}.spm").exists():
        pairs = read_corpus([folder / f"{name}.train.tsv.xz" for name in CORPORA], source, "ja").pairs
        drawn, model = random.Random(1).sample(pairs, min(100_000, len(pairs))), io.BytesIO()
        SentencePieceTrainer.train(
            sentence_iterator=(text for pair in drawn for text in pair),
            model_writer=model,
            vocab_size=PIECES,
            minloglevel=2,
        )
        path.write_bytes(model.getvalue())
    return SentencePieceProcessor(model_file=str(path))


class Baseline:
    """Its weights are random, so its output is made as long as the references are."""

    def __init__(self, cutter: SentencePieceProcessor) -> None:
        network = Transformer(Shape(0, PIECES, width=512, encoder_layers=6, decoder_layers=6))
        for parameter in network.parameters():
            torch.nn.init.normal_(parameter, std=0.05)
        pieces = cutter.id_to_piece(list(range(PIECES)))
        files = {name: io.BytesIO(content) for name, content in export(network, pieces, pieces).items()}
        self._translator = ctranslate2.Translator("base", files=files, compute_type="int8", intra_threads=1)
        self._cutter = cutter

    def translate(self, pairs: Pairs) -> list[str]:
        cut = sorted((len(self._cutter.encode(b)), self._cutter.encode(a, out_type=str)) for a, b in pairs)
        texts = []
        for first in range(0, len(cut), BATCH):
            lengths, sources = zip(*cut[first : first + BATCH], strict=True)
            length = round(statistics.mean(lengths))
            results = self._translator.translate_batch(
                sources, beam_size=BEAM, min_decoding_length=length, max_decoding_length=length
            )
            texts += [self._cutter.decode(result.hypotheses[0]) for result in results]
        return texts


def ours(engine: Engine, pairs: Pairs) -> list[str]:
    return translate_lines(engine, options_at(engine, "default"), [text for text, _ in pairs])


def milliseconds(translate: Callable[[Pairs], object], batches: Sequence[Pairs]) -> float:
    started = time.process_time()
    for batch in batches:
        translate(batch)
    return 1000 * (time.process_time() - started) / sum(map(len, batches))


def main() -> None:
    arguments, rows = argument_parser(__doc__).parse_args(), []
    torch.set_num_threads(1)
    for pair, tests in SHIPPED_TESTS.items():
        source, target = pair.split("-")
        folder = (arguments.data / tests[0]).parent
        engine = Engine(SHIPPED_MODELS / pair)
        engine.warm_up()
        baseline = Baseline(learn_pieces(folder, folder.name[:2], arguments.scratch))
        systems = partial(ours, engine), baseline.translate
        for test in (arguments.data / f"{name}.tsv" for name in tests):
            pairs = random.Random(1).sample(read_corpus([test], source, target).pairs, SENTENCES)
            row = [pair, f"`{test.stem}`"]
            for batches in [pairs], [[one] for one in pairs[:ALONE]]:
                # Each pass times both, so that other work on the machine meets them alike.
                passes = [[milliseconds(system, batches) for system in systems] for _ in range(PASSES)]
                own, theirs = map(statistics.median, zip(*passes, strict=True))
                row += [f"{own:.1f}", f"{theirs:.0f}", f"{theirs / own:.1f}×"]
            print(row, flush=True)
            rows.append(row)
    header = ["Model", "Test", "In bulk", "Baseline", "Ratio", "Alone", "Baseline", "Ratio"]
    publish("performance.md", "transformer", header, rows)


if __name__ == "__main__":
    main()
