"""Scores of the shipped models, written into docs/models.md."""

from pathlib import Path

from experiments import against, argument_parser, measure, options_at, publish
from tsugiki.engine.engine import Engine
from tsugiki.paths import SHIPPED_MODELS

_ENGLISH = "ui.test pydocs.test wmt21-from-{}.test flores.dev business.test tatoeba.test"
SHIPPED_TESTS = {
    "en-ja": [f"en-ja/{name}" for name in _ENGLISH.format("en").split()],
    "ja-en": [f"en-ja/{name}" for name in _ENGLISH.format("ja").split()],
    "zh-ja": [f"zh-ja/{name}" for name in ("ui.test", "docs.test", "pud.dev", "tatoeba.test")],
}
COLUMNS = {  # each one's quality and backend
    "`fast`": ("fast", "auto"),
    "`fast`, pbmt": ("fast", "pbmt"),
    "`fast`, t2s": ("fast", "t2s"),
    "`fast`, neural": ("fast", "neural"),
    "`default`": ("default", "auto"),
    "`best`": ("best", "auto"),
}


def megabytes(folder: Path) -> str:
    return f"{sum(path.stat().st_size for path in folder.iterdir()) / 1e6:.0f}"


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sample", type=int, metavar="N", help="score only N sentences of each test set")
    parser.add_argument("--unpruned", type=Path, help="a folder of models trained with larger sizes")
    arguments, rows, pruning = parser.parse_args(), [], []
    for pair, tests in SHIPPED_TESTS.items():
        engine = Engine(SHIPPED_MODELS / pair)
        choices = {
            name: options_at(engine, quality, backend)
            for name, (quality, backend) in COLUMNS.items()
            if backend != "neural" or engine.manifest.neural
        }
        for test in (arguments.data / f"{name}.tsv" for name in tests):
            outcomes = {
                name: measure(engine, options, test, arguments.sample) for name, options in choices.items()
            }
            fast = outcomes["`fast`"].report
            cells = dict.fromkeys(COLUMNS, "") | {
                name: f"{against(fast, outcome.report)} at {outcome.sentences_per_second:,.0f}/s"
                for name, outcome in outcomes.items()
            }
            rows.append([pair, f"`{test.stem}`", f"{len(fast.references):,}", *cells.values()])
            if arguments.unpruned and (whole := arguments.unpruned / pair).is_dir():
                report = measure(Engine(whole), options_at(engine, "fast"), test, arguments.sample).report
                sizes = megabytes(engine.model.folder), megabytes(whole)
                pruning.append([pair, f"`{test.stem}`", against(fast, report), *sizes])
    publish("models.md", "shipped", ["Model", "Test", "Sentences", *COLUMNS], rows)
    if pruning:
        publish(
            "models.md", "pruning", ["Model", "Test", "BLEU unpruned", "MB shipped", "MB unpruned"], pruning
        )


if __name__ == "__main__":
    main()
