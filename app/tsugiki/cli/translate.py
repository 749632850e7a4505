"""`tsugiki translate`."""

from typing import Annotated, Any, Literal

from typer import Option

from tsugiki.cli import options
from tsugiki.cli.reading import read_batches, split_lines


def translate(
    file: options.InputFile = None,
    source: Annotated[
        str | None,
        Option("--source", "-s", metavar="LANG", help="en, ja, zh or auto; by default the model's, or auto."),
    ] = None,
    target: Annotated[
        str | None, Option("--target", "-t", metavar="LANG", help="en or ja; by default the model's.")
    ] = None,
    model: options.Model = None,
    backend: options.Backend = "auto",
    preorder: options.Preorder = None,
    format: Annotated[Literal["text", "html"], Option(help="How to read the input.")] = "text",
    alternatives: Annotated[int, Option(min=0, max=1000, metavar="N", help="Print JSON, with N others.")] = 0,
    explain: Annotated[
        bool, Option("--explain", help="Print JSON, with each sentence's derivation.")
    ] = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    analyzer: options.Analyzer = "onnx",
    parsers: options.Parsers = None,
) -> None:
    """Translate a file or standard input, line for line."""
    import orjson

    from tsugiki.executors import cluster, core_count
    from tsugiki.translator import Translator

    asked: dict[str, Any] = {"format": format, "backend": backend, "preorder": preorder}
    asked |= {"source": source, "target": target, "alternatives": alternatives, "explain": explain}
    with (
        cluster(scheduler) as executor,
        Translator(
            model, analyzer=analyzer, parsers=parsers, workers=workers or core_count(), executor=executor
        ) as translator,
    ):
        translator.translations([], **asked)  # a wrong option is refused before anyone types
        for batch in ["".join(read_batches(file))] if format == "html" else read_batches(file):
            if alternatives or explain:
                for found in translator.translations(
                    [batch] if format == "html" else split_lines(batch), **asked
                ):
                    print(orjson.dumps(found, default=lambda step: step._asdict()).decode(), flush=True)
            else:
                (found,) = translator.translations([batch], **asked)
                print(found.text, end="" if found.text.endswith("\n") else "\n", flush=True)
                if found.confidence and found.steps:  # a later heading in kanji must not pass for Chinese
                    asked["source"] = found.source
