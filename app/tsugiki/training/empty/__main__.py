"""Train the empty-category detector: python -m tsugiki.training.empty RECIPE --data DIR"""

import logging
from pathlib import Path
from typing import Annotated

import typer

from tsugiki.training.empty.pipeline import Recipe, train_detector


def main(
    recipe: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    data: Annotated[Path, typer.Option(exists=True, file_okay=False, help="Holds the recipe's files.")],
    out: Annotated[Path | None, typer.Option(help="By default, the recipe's folder.")] = None,
) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    train_detector(Recipe.read(recipe), data, out or recipe.parent)


if __name__ == "__main__":
    typer.run(main)
