"""The learning curve of adapting the shipped en-ja model to Python's documentation, into docs/training.md."""

from experiments import argument_parser, english_task, measure, publish, timed_training
from plots import curves
from tsugiki.engine.engine import Engine
from tsugiki.paths import SHIPPED_MODELS

SIZES = (100, 300, 1000, 5000, 34_549)


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    data, scratch, out = arguments.data, arguments.scratch, arguments.scratch / "adapted"
    test, base = english_task(data, "pydocs", "en-ja", scratch).test, Engine(SHIPPED_MODELS / "en-ja")
    lines: dict[str, list[float]] = {"adapted": [], "the memory alone": []}
    before, rows = measure(base, base.manifest.choose(), test).bleu, []
    for size in SIZES:
        (memory,), seconds = english_task(data, "pydocs", "en-ja", scratch, size).train, []
        for line, options in zip(lines.values(), (["--base", "en-ja"], []), strict=True):
            seconds.append(timed_training([memory, "-s", "en", "-t", "ja", *options], out).cpu_seconds)
            engine = Engine(out)
            line.append(measure(engine, engine.manifest.choose(), test).bleu)
        adapted, alone = (line[-1] for line in lines.values())
        rows.append(
            [f"{size:,}", f"{adapted:.1f} ({adapted - before:+.1f})", f"{seconds[0]:.0f}", f"{alone:.1f}"]
        )
    header = ["Pairs", "BLEU, adapted", "CPU seconds", "BLEU, the memory alone"]
    publish("training.md", "adaptation", header, [["0", f"{before:.1f}", "", ""], *rows])
    curves(SIZES, lines | {"the base alone": [before] * len(SIZES)}, "adaptation.png")


if __name__ == "__main__":
    main()
