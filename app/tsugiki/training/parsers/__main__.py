"""Train a language's tagger and parser: python -m tsugiki.training.parsers RECIPE --data DIR --work DIR"""

import logging
from pathlib import Path
from typing import Annotated

import torch
import typer

from tsugiki.training.parsers.continuing import teach_software
from tsugiki.training.parsers.pipeline import train_parsers
from tsugiki.training.parsers.recipe import Recipe


def main(
    recipe: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    data: Annotated[Path, typer.Option(exists=True, file_okay=False, help="Holds treebanks/ and the texts.")],
    work: Annotated[Path, typer.Option(help="Keeps the labelled text, for later runs to use again.")],
    out: Annotated[Path | None, typer.Option(help="By default, the recipe's folder.")] = None,
    start: Annotated[Path | None, typer.Option(help="A parser that needs only the [software] step.")] = None,
) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if start:
        teach_software(Recipe.read(recipe), data, start, out or recipe.parent, device)
    else:
        train_parsers(Recipe.read(recipe), data, work, out or recipe.parent, device)


if __name__ == "__main__":
    typer.run(main)
