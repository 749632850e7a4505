"""`tsugiki translate`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option

from tsugiki.cli import options
from tsugiki.cli.folders import translate_folder
from tsugiki.cli.reading import read_batches, split_lines
from tsugiki.cli.translators import open_translator, read_wording
from tsugiki.cli.writing import output, refuse_binary_on_terminal
from tsugiki.errors import InputError
from tsugiki.formats.files.saving import is_stream

if TYPE_CHECKING:
    from tsugiki.translator import Translator


def _is_whole(file: Path | None, joins_lines: bool) -> bool:
    """Whether to translate it as a file, and not line for line. One that either would ruin is refused."""
    if file is None:
        return False
    from tsugiki.formats.registry import PLAIN_TEXT, format_to_translate, peek

    format = format_to_translate(peek(file))
    return format is not None and (joins_lines or format != PLAIN_TEXT)


def _line_for_line(translator: "Translator", file: Path | None, asked: dict[str, Any]) -> Iterator[bytes]:
    import orjson

    translator.translations([], **asked)  # a wrong option is refused before anyone types
    is_page = asked["format"] == "html"
    asked = asked | {"lines_apart": not is_page}  # so a line's result is the same however the lines arrive
    for batch in ["".join(read_batches(file))] if is_page else read_batches(file):
        if asked["alternatives"] or asked["explain"] or asked["review"]:
            for found in translator.translations([batch] if is_page else split_lines(batch), **asked):
                yield orjson.dumps(found, default=lambda step: step._asdict()) + b"\n"
        else:
            (found,) = translator.translations([batch], **asked)
            yield (found.text.removesuffix("\n") + "\n").encode()
            if found.confidence and found.steps:  # a later heading in kanji must not pass for Chinese
                asked = asked | {"source": found.source}


def translate(
    file: Annotated[
        Path | None,
        Argument(metavar="[PATH]", help="A file or a folder. Without one, standard input is read."),
    ] = None,
    source: Annotated[
        str | None,
        Option("--source", "-s", metavar="LANG", help="en, ja, zh or auto; by default the model's, or auto."),
    ] = None,
    target: Annotated[
        str | None, Option("--target", "-t", metavar="LANG", help="en or ja; by default the model's.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="PATH", help="Write here, not to standard output.")
    ] = None,
    update: Annotated[
        Path | None,
        Option(metavar="PATH", help="Add the missing keys to this translation of an app's strings."),
    ] = None,
    model: options.Model = None,
    backend: options.Backend = "auto",
    preorder: options.Preorder = None,
    quality: options.Quality = "default",
    formality: options.Formality = "default",
    glossary: options.Glossary = None,
    memory: options.Memory = None,
    exact_matches: options.ExactMatches = True,
    format: Annotated[
        Literal["text", "html"] | None, Option(help="How to read the input; by default, as its name says.")
    ] = None,
    alternatives: Annotated[int, Option(min=0, max=1000, metavar="N", help="Print JSON, with N others.")] = 0,
    explain: Annotated[
        bool, Option("--explain", help="Print JSON, with each sentence's derivation.")
    ] = False,
    review: Annotated[
        bool, Option("--review", help="Print JSON, with each sentence's origin and confidence.")
    ] = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    analyzer: options.Analyzer = "onnx",
    parsers: options.Parsers = None,
) -> None:
    """Translate text line for line, or a document, an app's strings or a folder of them."""
    file = None if str(file) == "-" else file
    is_folder = file is not None and file.is_dir()
    if (update or is_folder) and (format or alternatives or explain or review):
        raise InputError(
            "--format, --alternatives, --explain and --review do not go with --update or a folder."
        )
    if update and not file:
        raise InputError("--update needs the name of the file to translate, which gives its format.")
    asked: dict[str, Any] = {"backend": backend, "preorder": preorder}
    asked |= {"quality": quality, "formality": formality, "exact_matches": exact_matches}
    opening = open_translator(model, analyzer, parsers, workers, scheduler)
    if file and is_folder:
        if not (folder := out or update) or (out and update) or str(folder) == "-":
            raise InputError(f"{file} is a folder. Name the folder for its translations, with --out.")
        with opening as translator:
            return translate_folder(
                translator,
                file,
                folder,
                asked | {"source": source, "target": target, "glossary": glossary, "memory": memory},
            )
    out = None if str(out) == "-" else out or update
    joins_lines = out is not None and not is_stream(out) and not (alternatives or explain or review)
    is_whole = bool(update) or (format is None and _is_whole(file, joins_lines))
    if is_whole and (alternatives or explain):
        raise InputError(f"{file} has no place for alternatives or explanations. Add --format text or html.")
    if is_whole and review:
        raise InputError(f"{file} has no place for a review. Add --format text or html.")
    if file and is_whole:
        refuse_binary_on_terminal(file, out)
    inputs = [file, *map(Path, filter(None, [glossary, *(memory or [])]))]
    with output(out, inputs) as stream, opening as translator:
        if file and update:
            source, target = translator.named_languages(file, update, source, target)
        asked |= {"source": source, "target": target}
        asked |= read_wording(translator, glossary, memory, source, target)
        if file and is_whole:
            pieces = iter([translator.translate_file(file, update=update, **asked)])
        else:
            asked |= {
                "format": format or "text",
                "alternatives": alternatives,
                "explain": explain,
                "review": review,
            }
            pieces = _line_for_line(translator, file, asked)
        for piece in pieces:
            stream.write(piece)
            stream.flush()
