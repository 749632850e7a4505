"""`tsugiki analyze`."""

from typing import Annotated, Literal

from typer import Option

from tsugiki.cli import options
from tsugiki.cli.reading import read_batches, split_lines


def analyze(
    source: options.Source,
    file: options.InputFile = None,
    format: Annotated[
        Literal["conllu", "tree", "tokens"] | None,
        Option(help="What to print. The default is conllu, or tokens with --preorder."),
    ] = None,
    preorder: options.Preorder = None,
    binarize: Annotated[
        Literal["head", "left", "right", "none", "dependency"],
        Option(help="With --format tree, how to split a phrase that has many children."),
    ] = "head",
    model: options.Model = None,
    analyzer: options.Analyzer = "onnx",
    parsers: options.Parsers = None,
) -> None:
    """Show the dependencies, trees or preordered tokens that the backends are given."""
    from tsugiki.engine.inspection import describe
    from tsugiki.model.catalog import model_folder, parsers_for
    from tsugiki.request.translation import language_of

    language, shown = language_of(source), format or ("tokens" if preorder else "conllu")
    folder, parsers = model_folder(model) if model else None, parsers_for(parsers, language)
    for batch in read_batches(file):
        described = describe(
            split_lines(batch), language, shown, preorder, binarize, folder, analyzer, parsers
        )
        ending = "" if shown == "conllu" else "\n"
        print(*described, sep=ending, end=ending, flush=True)
