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


def _weights(assignments: list[str]) -> dict[Path, float]:
    weights = {}
    for assignment in assignments:
        name, _, number = assignment.rpartition("=")
        try:
            weights[Path(name)] = float(number if name else "")
        except ValueError:
            raise InputError(
                f"--weight takes FILE=NUMBER, such as memory.tmx=4, not {assignment!r}."
            ) from None
    return weights


def train(
    source: options.Source,
    target: options.Target,
    out: Annotated[Path, Option("--out", "-o", metavar="DIR", help="The folder to write the model to.")],
    corpora: Annotated[
        list[Path] | None, Argument(metavar="[CORPUS]...", help="TSV, CSV, xlsx, TMX, XLIFF or PO files.")
    ] = None,
    weights: Annotated[
        list[str] | None,
        Option("--weight", metavar="FILE=N", help="Count each pair of this corpus N times."),
    ] = None,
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
    recipe: Annotated[
        Path | None, Option(metavar="FILE", help="A TOML file of settings and corpora.")
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="Where the recipe's files are; by default, beside it.")
    ] = None,
    assignments: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one setting.")
    ] = None,
    stages: Annotated[
        Path | None, Option(metavar="DIR", help="Keep every finished stage here, to share between runs.")
    ] = None,
    align_only: Annotated[
        bool, Option("--align-only", help="Stop after aligning, and keep the stages for a later run.")
    ] = False,
    scheduler: options.Scheduler = None,
    analyzer: options.Analyzer = "onnx",
    parsers: options.Parsers = None,
) -> None:
    """Train and tune a model on a parallel corpus."""
    from tsugiki.executors import cluster
    from tsugiki.model.catalog import model_folder, parsers_for
    from tsugiki.request.translation import language_of
    from tsugiki.training import pipeline
    from tsugiki.training.recipe import read_recipe, weighted_corpora
    from tsugiki.training.run import TrainingRun

    source, target = language_of(source), language_of(target, "target")
    settings, listed = read_recipe(recipe, _overrides(assignments or []), data)
    named = weighted_corpora(corpora or [], _weights(weights or []))
    run = TrainingRun(
        (),
        source,
        target,
        out,
        dev=dev or (),
        settings=settings,
        analyzer=analyzer,
        parsers=parsers_for(parsers and parsers.resolve(), source),
        stages=stages,
        manual_alignments=manual_alignments,
        base=model_folder(base) if base else None,
        dictionaries=dictionaries or (),
        lm_text=lm_text or (),
        data=listed.model_copy(update={"corpora": (*listed.corpora, *named)}),
    )
    with cluster(scheduler) as executor:
        if align_only:
            pipeline.train_alignment(run, executor)
            print("Aligned. The same command without --align-only goes on from here.", file=sys.stderr)
            return
        pipeline.train(run, executor)
    print(f"Wrote {out}. Try it: tsugiki translate --model {out}", file=sys.stderr)
