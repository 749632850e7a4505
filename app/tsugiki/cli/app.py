"""The commands put together. Each imports what it needs only when it runs, so that all start quickly."""

import io
import logging
import os
import sys
from concurrent.futures import BrokenExecutor
from typing import Annotated

import typer

from tsugiki import __version__
from tsugiki.cli.analyze import analyze
from tsugiki.cli.evaluate import evaluate
from tsugiki.cli.importing import import_model
from tsugiki.cli.serve import serve, worker
from tsugiki.cli.stored import glossary, memory
from tsugiki.cli.train import train
from tsugiki.cli.translate import translate
from tsugiki.errors import TsugikiError
from tsugiki.executors import ONE_THREAD

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (translate, serve, worker, train, evaluate, analyze):
    app.command()(command)
app.command("import")(import_model)
app.add_typer(memory, name="memory")
app.add_typer(glossary, name="glossary")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tsugiki {__version__}")
        raise typer.Exit


@app.callback()
def _before(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Syntax-based statistical translation for English, Japanese and Chinese."""
    if context.invoked_subcommand != "train":
        os.environ.update(ONE_THREAD | dict(os.environ))


def run() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")
    logging.getLogger("tsugiki").addHandler(logging.StreamHandler())
    try:
        app(prog_name="tsugiki")
    except (TsugikiError, OSError) as error:
        sys.exit(f"tsugiki: {' '.join(str(error).splitlines())}")
    except (MemoryError, BrokenExecutor):
        sys.exit("tsugiki: Memory ran out, or a worker process was killed. Free some, or give less input.")
