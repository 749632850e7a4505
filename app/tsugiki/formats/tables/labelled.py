"""Tables in which each row names its own two languages, as DeepL's glossaries do."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.formats.common.languages import ROLES, are_language_codes, code_language, heading_meaning
from tsugiki.formats.pairs.columns import cell
from tsugiki.formats.pairs.units import Skip, Unit


class Labelled(NamedTuple):
    """The first column of codes gives the language of the first column of text, and so with the second."""

    texts: Sequence[int]
    codes: Sequence[int]

    def languages(self, cells: Sequence[str]) -> tuple[str, ...]:
        return tuple(code_language(cell(cells, column)) for column in self.codes)


def find_labels(rows: Sequence[Sequence[str]], name: str) -> Labelled | None:
    body = rows[1:] or rows  # the first may be a header
    columns = [{cell(cells, column) for cells in body} - {""} for column in range(max(map(len, body)))]
    codes = [
        column
        for column, values in enumerate(columns)
        if values and (are_language_codes(values) or are_language_codes({cell(rows[0], column), *values}))
    ]
    worded = [at for at, values in enumerate(columns) if any(c.isalpha() for value in values for c in value)]
    texts = [column for column in worded if column not in codes]
    headed = {heading_meaning(cell(rows[0], column)) for column in texts} - {"", *ROLES}
    if len(codes) != 2 or not texts or len(headed) > 1:
        return None
    if len(texts) == 1:
        raise InputError(f"{name}: its rows name two languages, but hold only one column of text.")
    before = [column for column in texts if column < codes[0]]
    return Labelled(before[-2:] if len(before) > 1 else texts[:2], codes)


def labelled_units(
    rows: Iterable[Sequence[str]], table: Labelled, source: str, target: str, is_glossary: bool
) -> Iterator[Unit]:
    """A glossary's rows hold for one direction, so those of the other are used only if it has no others."""
    reverse: tuple[str, ...] = (target, source)
    if is_glossary:
        rows = list(rows)
        reverse = () if any(table.languages(cells) == (source, target) for cells in rows) else reverse
    for cells in rows:
        first, second = (cell(cells, column) for column in table.texts)
        languages = table.languages(cells)
        if languages == (source, target):
            yield first, second
        else:
            yield (second, first) if languages == reverse else Skip.OTHER_LANGUAGES
