"""Files with a structure that no format here reads. Translated as lines of text, they would be ruined."""

import re

from tsugiki.formats.files.signs import ZIP, Signs
from tsugiki.formats.format import File

_SUFFIXES = frozenset(
    re.findall(
        r"\S+",
        """.xhtml .svg .plist .dita .ditamap .dbk .xaml .tmx .tbx .ttx .txlf .idml .ttml
        .dfxp .jsonl .ndjson .json5 .jsonc .ipynb .toml .ini .cfg .conf .desktop .ftl
        .storyboard .xib .rc .csv .mo .qm .ass .ssa .sbv .lrc
        .rst .adoc .asciidoc .tex .texi .org .mdx .rmd .qmd .rtf .eml .msg .mbox .ics .vcf .pdf .epub .zip
        .doc .dot .ppt .xls .xlsb .odt .ods .odp .pages .key .numbers
        .js .jsx .tsx .mjs .vue .svelte .php .py .rb .java .kt .swift .cs .c .h .cpp .go .rs .sh .sql .css
        .erb .jsp .twig .njk .hbs .j2 .jinja .liquid .cshtml""",
    )
)
_BINARY = {ZIP: "a zip container", b"\xd0\xcf\x11\xe0": "an Office document", b"%PDF-": "PDF"}
_OPENINGS = {
    "JSON": re.compile(
        r'\s*+(?:\[\s*+)?\{\s*+"(?:[^"\\\n]|\\.)*+"\s*+:\s*+(?:["{\[0-9-]|true|false|null)|\s*+\[\s++"'
    ),
    "YAML": re.compile(r"%YAML |(?:#.*\n|\s*\n)*+(?:---\s*\n)?[a-z]{2}(?:[-_]\w{2,4})?:\s*\n +[\w\"'-]+:\s"),
    "RTF": re.compile(r"\{\\rtf"),
    "LaTeX": re.compile(r"(?:%.*\n|\s)*+\\documentclass"),
    "a table of an app's strings": re.compile(r'(?s:\s|/\*.*?\*/|//[^\n]*+)*+"[^"\n]*+"\s*=\s*".*";'),
}


def other_structure(file: File, signs: Signs) -> str:
    """Name the structure that a file has by its name or its content, or return "" for plain text."""
    if file.suffix in _SUFFIXES:
        return f"a {file.suffix} file"
    if signs.root and (signs.opening.lstrip().startswith(("<?xml", "<!DOCTYPE"))):
        return "XML"
    binary = (kind for magic, kind in _BINARY.items() if file.content.startswith(magic))
    textual = (kind for kind, opening in _OPENINGS.items() if opening.match(signs.opening))
    return next(binary, "") or next(textual, "")
