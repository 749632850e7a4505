"""Scores of the shipped models, written into docs/models.md."""

from pathlib import Path

from experiments import against, argument_parser, best_quality, measure, publish
from tsugiki.engine.engine import Engine
from tsugiki.paths import SHIPPED_MODELS

SHIPPED_TESTS = {
    "en-ja": ("en-ja/tatoeba.test", "en-ja/flores.dev"),
    "ja-en": ("en-ja/tatoeba.test", "en-ja/flores.dev"),
    "zh-ja": ("zh-ja/tatoeba.test", "zh-ja/docs.test", "zh-ja/pud.dev"),
}


def megabytes(folder: Path) -> str:
    return f"{sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.0f}"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--unpruned", type=Path, help="a folder of models trained with larger sizes")
    arguments, rows, pruning = parser.parse_args(), [], []
    for pair, tests in SHIPPED_TESTS.items():
        engine = Engine(SHIPPED_MODELS / pair)
        choices = {name: engine.manifest.choose(name) for name in ("pbmt", "t2s")}
        for test in (arguments.data / f"{name}.tsv" for name in tests):
            outcomes = {name: measure(engine, system, test) for name, system in choices.items()}
            default = outcomes[engine.manifest.systems[engine.manifest.choose()].backend].report
            outcomes["best"] = measure(engine, best_quality(engine), test)
            cells = [
                f"{against(default, outcome.report)} at {outcome.sentences_per_second:,.0f}/s"
                for outcome in outcomes.values()
            ]
            rows.append([pair, f"`{test.stem}`", *cells])
            if arguments.unpruned and (whole := arguments.unpruned / pair).is_dir():
                report = measure(Engine(whole), engine.manifest.choose(), test).report
                sizes = megabytes(engine.model.folder), megabytes(whole)
                pruning.append([pair, f"`{test.stem}`", against(default, report), *sizes])
    publish("models.md", "shipped", ["Model", "Test", "pbmt", "t2s", "`quality=best`"], rows)
    if pruning:
        publish(
            "models.md", "pruning", ["Model", "Test", "BLEU unpruned", "MB shipped", "MB unpruned"], pruning
        )


if __name__ == "__main__":
    main()
