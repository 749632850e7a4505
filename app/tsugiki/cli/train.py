"""`tsugiki train`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tsugiki.cli import options
from tsugiki.errors import InputError


def _overrides(assignments: list[str]) -> dict[str, str]:
    for assignment in assignments:
        if "=" not in assignment:
            raise InputError(f"--set takes KEY=VALUE, not {assignment!r}.")
    return {key.strip(): value.strip() for key, _, value in (each.partition("=") for each in assignments)}


def train(
    corpora: Annotated[
        list[Path], Argument(metavar="CORPUS...", help="TSV, CSV, xlsx, TMX, XLIFF or PO files.")
    ],
    source: options.Source,
    target: options.Target,
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help="The folder to write the model to.")],
    dev: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Pairs to tune on; by default some are held out.")
    ] = None,
    base: Annotated[
        str | None,
        Option(metavar="NAME|DIR", help="Adapt this model, such as en-ja, instead of starting afresh."),
    ] = None,
    dictionaries: Annotated[
        list[Path] | None,
        Option("--dictionary", metavar="FILE", help="An EDICT file, for words that no rule has."),
    ] = None,
    lm_text: Annotated[
        list[Path] | None, Option(metavar="FILE", help="More text in the target language, a sentence a line.")
    ] = None,
    manual_alignments: Annotated[
        Path | None, Option(metavar="FILE", help="Learn the preordering from these word alignments.")
    ] = None,
    recipe: Annotated[Path | None, Option(metavar="FILE", help="A TOML file of settings.")] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one setting.")
    ] = None,
    stages: Annotated[
        Path | None, Option(metavar="DIR", help="Keep every finished stage here, to share between runs.")
    ] = None,
    scheduler: options.Scheduler = None,
    analyzer: options.Analyzer = "onnx",
    parsers: options.Parsers = None,
) -> None:
    """Train and tune a model on a parallel corpus."""
    from tsugiki.executors import cluster
    from tsugiki.model.catalog import model_folder, parsers_for
    from tsugiki.request.translation import language_of
    from tsugiki.training import pipeline
    from tsugiki.training.run import TrainingRun
    from tsugiki.training.settings import read_settings

    source, target = language_of(source), language_of(target, "target")
    run = TrainingRun(
        corpora,
        source,
        target,
        out,
        dev=dev or (),
        settings=read_settings(recipe, _overrides(assignments or [])),
        analyzer=analyzer,
        parsers=parsers_for(parsers and parsers.resolve(), source),
        stages=stages,
        manual_alignments=manual_alignments,
        base=model_folder(base) if base else None,
        dictionaries=dictionaries or (),
        lm_text=lm_text or (),
    )
    with cluster(scheduler) as executor:
        pipeline.train(run, executor)
    print(f"Wrote {out}. Try it: tsugiki translate --model {out}", file=sys.stderr)
