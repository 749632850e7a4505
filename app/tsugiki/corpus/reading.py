"""Read sentence pairs from any mix of the formats that translators keep."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name

from tsugiki.errors import InputError
from tsugiki.formats.files.opening import read_text, unpacked_name
from tsugiki.formats.format import open_file
from tsugiki.formats.pairs.line_aligned import aligned_units
from tsugiki.formats.pairs.units import Pair, Skip, Unit
from tsugiki.formats.registry import format_of_pairs
from tsugiki.formats.tables.delimited import delimited_units, is_tab_separated

LANGUAGES = ("en", "ja", "zh")
_UNREADABLE = {".xls", ".ods", ".doc", ".docx", ".pdf", ".zip", ".bz2", ".mo", ".sdltm", ".jsonl"}
_FORMATS = "TMX, XLIFF, PO, TSV, CSV, xlsx, two files of an app's strings, or two line-aligned text files"
_GAP = re.compile(r"[\x00-\x1f\x7f-\xa0\u2028\u2029]")  # controls, line ends and the no-break space
_INVISIBLE = re.compile(r"\ufeff|\x1b\[[\d;]*m")  # byte-order marks and terminal colours
_PROSE = re.compile(r"\b[a-z]+ [a-z]+\b|[ぁ-ゖ]")


@dataclass(frozen=True)
class Corpus:
    pairs: list[Pair]  # source, then target
    skipped: Counter[str]  # how many units were left out, by reason

    def summary(self) -> str:
        return summary(len(self.pairs), self.skipped)


def summary(count: int, skipped: Counter[str]) -> str:
    used = f"{count:,} {'pair' if count == 1 else 'pairs'} read"
    reasons = ", ".join(f"{reason} ({times:,})" for reason, times in skipped.most_common())
    return f"{used}; left out: {reasons}." if reasons else f"{used}."


def _units(paths: Sequence[Path], source: str, target: str) -> Iterator[Unit]:
    unpaired: list[tuple[Path, str]] = []  # plain text that waits for the other language's lines
    waiting: dict[str, Path] = {}  # by format, a file of keyed strings that waits for the other language's
    for path in paths:
        suffix = unpacked_name(path).suffix.lower()
        format = format_of_pairs(path)
        if format and format.pairs:
            yield from resolve_name(format.pairs)(path, source, target)
        elif format and format.name in waiting:
            files = open_file(waiting.pop(format.name)), open_file(path)
            yield from resolve_name(format.joined)(*files, source, target)
        elif format:
            waiting[format.name] = path
        elif suffix in _UNREADABLE:
            raise InputError(f"{path}: cannot read {suffix} files. Use {_FORMATS}.")
        else:
            text = read_text(path)
            if not unpaired and suffix[1:] not in LANGUAGES and is_tab_separated(text):
                yield from delimited_units(text, path, source, target)
                continue
            unpaired.append((path, text))
            if len(unpaired) == 2:
                yield from aligned_units(unpaired, source, target)
                unpaired = []
    for name, path in waiting.items():
        raise InputError(f"{path} holds one language. Name the other language's {name} file after it.")
    if unpaired:
        raise InputError(
            f"{unpaired[0][0]}, line 1: there are no tab-separated columns, and no second file to pair "
            f"the lines with. Use {_FORMATS}."
        )


def one_line(text: str) -> str:
    if not text.isprintable():
        text = " ".join(filter(None, map(str.strip, _GAP.split(_INVISIBLE.sub("", text)))))
    return text.strip()


def iterate_pairs(paths: Sequence[Path], source: str, target: str, skipped: Counter[str]) -> Iterator[Pair]:
    """Yield (source, target) pairs in file order, and count in `skipped` the units that give none."""
    if source == target or not {source, target} <= set(LANGUAGES):
        raise InputError(f"Cannot read '{source}' to '{target}'. Choose two of: {', '.join(LANGUAGES)}.")
    for unit in _units(paths, source, target):
        if isinstance(unit, Skip):
            skipped[unit.value] += 1
            continue
        original, translation = one_line(unit[0]), one_line(unit[1])
        if not original or not translation:
            skipped[Skip.UNTRANSLATED.value] += 1
        elif original == translation and _PROSE.search(original):  # a name, such as "OK", may stay as it is
            skipped[Skip.COPIED.value] += 1
        else:
            yield original, translation


def read_corpus(paths: Sequence[Path], source: str, target: str) -> Corpus:
    """Read all the files. Line-aligned files pair up in the order given, either language first."""
    skipped: Counter[str] = Counter()
    corpus = Corpus(list(iterate_pairs(paths, source, target, skipped)), skipped)
    if not corpus.pairs:
        names = ", ".join(map(str, paths))
        raise InputError(f"Found no '{source}' and '{target}' pairs in {names}: {corpus.summary()}")
    return corpus
