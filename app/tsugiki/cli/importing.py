"""`tsugiki import`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tsugiki.cli import options


def import_model(
    network: Annotated[
        str,
        Argument(metavar="SOURCE", help="An .argosmodel, a Marian model's folder, or its name on the hub."),
    ],
    source: options.Source,
    target: options.Target,
    out: Annotated[Path, Option(metavar="DIR", help="The model folder to make.")],
    fallback: Annotated[
        str | None, Option(metavar="DIR", help="The model whose rules take over; by default the shipped one.")
    ] = None,
) -> None:
    """Make a model from a published neural network."""
    from tsugiki.request.translation import language_of
    from tsugiki.training.neural.importing import import_network

    kept, tried = import_network(network, language_of(source), language_of(target, "target"), out, fallback)
    print(
        f"Wrote {out}. The network kept the placeholders and numbers of {kept} of {tried} trial sentences.",
        file=sys.stderr,
    )
    if kept < tried:
        print("Wherever it loses one, the statistical model's translation is given instead.", file=sys.stderr)
