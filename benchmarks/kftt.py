"""Train on all of KFTT with default settings, into docs/experiments/kftt.md."""

from experiments import against, argument_parser, english_task, measure, options_at, publish, timed_training
from tsugiki.engine.engine import Engine


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("pair", choices=["en-ja", "ja-en"])
    arguments = parser.parse_args()
    task = english_task(arguments.data, "kftt", arguments.pair, arguments.scratch)
    out = arguments.scratch / f"kftt-{arguments.pair}"
    cost = timed_training([*task.train, "-s", task.source, "-t", task.target, "--dev", task.dev], out)
    engine = Engine(out)
    outcomes = {name: measure(engine, name, task.test) for name in engine.manifest.systems}
    for quality in ("default", "best"):
        outcomes[f"`quality={quality}`"] = measure(engine, options_at(engine, quality), task.test)
    first = next(iter(outcomes.values())).report
    rows = [
        [
            name,
            *(against(first, outcome.report, metric) for metric in ("bleu", "ribes")),
            f"{outcome.sentences_per_second:,.0f}",
        ]
        for name, outcome in outcomes.items()
    ]
    rows.append([f"Training: {cost.cpu_seconds / 60:.0f} CPU-minutes, {cost.gigabytes:.1f} GB", "", "", ""])
    header = [arguments.pair, "BLEU", "RIBES", "Sentences/s"]
    publish("experiments/kftt.md", f"kftt-{arguments.pair}", header, rows)


if __name__ == "__main__":
    main()
