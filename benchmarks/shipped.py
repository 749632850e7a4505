"""Scores of the shipped models, written into docs/models.md."""

from pathlib import Path

from experiments import argument_parser, best_quality, measure, publish
from tsugiki.engine import Engine
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.results import Options

SHIPPED_TESTS = {
    "en-ja": ("en-ja/tatoeba.test", "en-ja/flores.dev"),
    "ja-en": ("en-ja/tatoeba.test", "en-ja/flores.dev"),
    "zh-ja": ("zh-ja/tatoeba.test", "zh-ja/docs.test", "zh-ja/pud.dev"),
}


def cells(engine: Engine, test: Path) -> list[str]:
    manifest = engine.manifest
    choices = (
        Options(manifest.choose("pbmt")),
        Options("t2s"),
        best_quality(engine),
    )
    outcomes = [measure(engine, options, test) for options in choices]
    return [
        manifest.choose(),
        *(f"{outcome.bleu:.1f} at {outcome.sentences_per_second:,.0f}/s" for outcome in outcomes),
    ]


def main() -> None:
    data, rows = argument_parser(__doc__).parse_args().data, []
    for pair, tests in SHIPPED_TESTS.items():
        engine = Engine(SHIPPED_MODELS / pair)
        rows += [[pair, f"`{Path(test).name}`", *cells(engine, data / f"{test}.tsv")] for test in tests]
    publish("models.md", "shipped", ["Model", "Test", "Default", "pbmt", "t2s", "`quality=best`"], rows)


if __name__ == "__main__":
    main()
