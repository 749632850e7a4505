"""Options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

InputFile = Annotated[Path | None, Argument(metavar="[FILE]", help="Without one, standard input is read.")]
Source = Annotated[str, Option("--source", "-s", metavar="LANG", help="en, ja or zh.")]
Target = Annotated[str, Option("--target", "-t", metavar="LANG", help="en or ja.")]
Model = Annotated[str | None, Option(metavar="DIR", help="A model's folder, or a shipped model's name.")]
Models = Annotated[Path | None, Option(metavar="DIR", help="A folder of models, beside the shipped ones.")]
Backend = Annotated[Literal["auto", "t2s", "pbmt", "neural"], Option(help="auto chooses among the model's.")]
Preorder = Annotated[
    Literal["head-final", "learned", "none"] | None, Option(help="The source order for pbmt.")
]
Quality = Annotated[
    Literal["fast", "default", "best"], Option(help="Each is better than the last, and takes longer.")
]
Formality = Annotated[
    Literal["default", "more", "less"],
    Option(help="Into Japanese, more is polite (desu, masu) and less plain."),
]
Glossary = Annotated[
    str | None,
    Option(metavar="NAME|FILE", help="Terms to obey: a stored glossary, or a CSV, TSV, xlsx or TBX file."),
]
Memory = Annotated[
    list[str] | None,
    Option(
        metavar="NAME|FILE",
        help="Translations to reuse: a stored memory, or a corpus. Repeat for more files.",
    ),
]
ExactMatches = Annotated[bool, Option(help="Take sentences that a memory holds from it.")]
Analyzer = Annotated[
    Literal["onnx", "stanza"], Option(envvar="TSUGIKI_ANALYZER", help="What runs the tagger and parser.")
]
Parsers = Annotated[
    Path | None,
    Option(metavar="DIR", envvar="TSUGIKI_PARSERS", help="Parsers to use in place of the shipped ones."),
]
Workers = Annotated[int | None, Option(min=1, metavar="N", help="Worker processes; by default, one a core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Spread the work over this Dask cluster.")]
