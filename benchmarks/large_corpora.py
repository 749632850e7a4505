"""Scores of the shipped models and of models trained on KFTT alone, written into docs/models.md."""

from pathlib import Path

from experiments import argument_parser, english_task, measure, publish, timed_training
from tsugiki.engine import Engine
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.results import Options

SHIPPED_TESTS = {
    "en-ja": ("en-ja/tatoeba.test", "en-ja/flores.dev"),
    "ja-en": ("en-ja/tatoeba.test", "en-ja/flores.dev"),
    "zh-ja": ("zh-ja/tatoeba.test", "zh-ja/docs.test", "zh-ja/pud.dev"),
}
# Long sentences need longer jumps. Longer pairs than these cost much and teach little.
KFTT_SETTINGS = (
    "max_words=50",
    "preorder=learned",
    "distortion_limit=10",
    "rare_rule_size=4",
    "tuning_rounds=3",
)


def cells(engine: Engine, test: Path) -> list[str]:
    manifest = engine.manifest
    choices = (
        Options(manifest.choose("pbmt")),
        Options("t2s"),
        Options(manifest.choose(quality="best"), quality="best"),
    )
    outcomes = [measure(engine, options, test) for options in choices]
    return [
        manifest.choose(),
        *(f"{outcome.bleu:.1f} at {outcome.sentences_per_second:,.0f}/s" for outcome in outcomes),
    ]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("what", choices=["shipped", "kftt"])
    arguments = parser.parse_args()
    data, header, rows = arguments.data, ["Default", "pbmt", "t2s", "`quality=best`"], []
    if arguments.what == "shipped":
        for pair, tests in SHIPPED_TESTS.items():
            engine = Engine(SHIPPED_MODELS / pair)
            rows += [[pair, f"`{Path(test).name}`", *cells(engine, data / f"{test}.tsv")] for test in tests]
        publish("models.md", "shipped", ["Model", "Test", *header], rows)
        return
    for pair in ("en-ja", "ja-en"):
        task, out = english_task(data, "kftt", pair, arguments.scratch), arguments.scratch / f"kftt-{pair}"
        settings = [word for setting in KFTT_SETTINGS for word in ("--set", setting)]
        cost = timed_training(
            [*task.train, "-s", task.source, "-t", task.target, "--dev", task.dev, *settings], out
        )
        rows.append(
            [pair, *cells(Engine(out), task.test), f"{cost.cpu_seconds / 60:.0f}", f"{cost.gigabytes:.1f}"]
        )
        publish("models.md", "kftt", ["Pair", *header, "CPU minutes to train", "Peak GB"], rows)


if __name__ == "__main__":
    main()
