"""Train on tanaka50k with default settings, and compare with moses2 and Travatar in one run."""

import time
from pathlib import Path

from experiments import against, argument_parser, best_quality, english_task, measure, publish, timed_training
from peers import peer_run
from plots import quality_and_speed
from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.text.document import read_document

PEERS = {"pbmt": "moses2", "t2s": "travatar"}


def decoding_speed(engine: Engine, system: str, texts: list[str]) -> float:
    """Sentences per CPU-second from parsed input to target words, which is what the peers are timed on."""
    languages = engine.manifest.source, engine.manifest.target
    sentences = [sentence for text in texts for sentence in read_document(text, *languages).sentences]
    decoder, source = engine.backend(system), engine.analyze(sentences, system)
    started = time.process_time()
    for prepared in decoder.prepare(source):
        decoder.decode(prepared, decoder.weights, decoder.limits, 1)
    return len(texts) / (time.process_time() - started)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--shared", type=Path, help="the folder that holds peer-models/; by default above DATA"
    )
    arguments = parser.parse_args()
    rows, training, points = [], [], {}
    for pair in ("en-ja", "ja-en"):
        task, out = (
            english_task(arguments.data, "tanaka50k", pair, arguments.scratch),
            arguments.scratch / f"default-{pair}",
        )
        cost = timed_training([*task.train, "-s", task.source, "-t", task.target, "--dev", task.dev], out)
        training.append([pair, f"{cost.cpu_seconds:.0f}", f"{cost.gigabytes:.1f}"])
        texts = [
            text
            for path in (task.dev, task.test)
            for text, _ in read_corpus([path], task.source, task.target).pairs
        ]
        shared = arguments.shared or arguments.data.parent
        peers = {name: peer_run(name, pair, shared, arguments.scratch / "peers") for name in PEERS.values()}
        points[pair] = {}
        for name, peer in peers.items():
            if peer:
                rows.append(
                    [pair, name, f"{peer.bleu:.1f}", f"{peer.sentences_per_cpu_second:,.0f}", "", "", ""]
                )
                points[pair][f"{name} (decoding alone)"] = peer.sentences_per_cpu_second, peer.bleu
        engine = Engine(out)
        default = measure(engine, engine.manifest.choose(), task.test).report
        for name, system in engine.manifest.systems.items():
            outcome, peer = measure(engine, name, task.test, texts), peers[PEERS[system.backend]]
            speeds = decoding_speed(engine, name, texts), outcome.sentences_per_second
            cells = [
                [f"{speed:,.0f}", f"{speed / peer.sentences_per_cpu_second:.1f}×" if peer else ""]
                for speed in speeds
            ]
            rows.append([pair, name, f"{outcome.bleu:.1f}", *cells[0], *cells[1]])
            points[pair][name] = outcome.sentences_per_second, outcome.bleu
        best = measure(engine, best_quality(engine), task.test, texts)
        rows.append(
            [
                pair,
                "`quality=best`",
                against(default, best.report),
                "",
                "",
                f"{best.sentences_per_second:,.0f}",
                "",
            ]
        )
        points[pair]["quality=best"] = best.sentences_per_second, best.bleu
    header = [
        "Pair",
        "System",
        "BLEU",
        "Decoding",
        "Against its peer",
        "Raw text to raw text",
        "Against its peer",
    ]
    publish("performance.md", "peers", header, rows)
    publish("performance.md", "training", ["Pair", "CPU seconds", "Peak GB"], training)
    quality_and_speed(points, "peers.png")


if __name__ == "__main__":
    main()
