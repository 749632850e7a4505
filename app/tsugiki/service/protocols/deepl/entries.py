"""A glossary's entries, which DeepL's clients send and fetch as one string."""

import csv
import io
from collections.abc import Iterable

from tsugiki.errors import InputError
from tsugiki.formats.common.languages import code_language
from tsugiki.memory.store.drafts import drafts_of
from tsugiki.memory.store.records import Draft, Unit
from tsugiki.service.protocols.deepl.reading import direction
from tsugiki.service.protocols.deepl.schemas import Dictionary


def read_entries(dictionary: Dictionary) -> list[Draft]:
    """A row of CSV may go on to name its two languages, and is left out if they are others."""
    pair, is_csv = direction(dictionary), dictionary.entries_format == "csv"
    lines = io.StringIO(dictionary.entries.removeprefix("\ufeff"), newline="")
    rows = (
        csv.reader(lines, strict=True) if is_csv else csv.reader(lines, "excel-tab", quoting=csv.QUOTE_NONE)
    )
    drafts: dict[str, Draft] = {}
    try:
        for row in rows:
            cells = [cell.strip() for cell in row]
            languages = tuple(map(code_language, filter(None, cells[2:4]))) if is_csv else ()
            if not any(cells) or (len(languages) == 2 and languages != pair):
                continue
            if len(cells) < 2 or (not is_csv and any(cells[2:])):
                raise InputError(
                    f"It needs a term and its translation, with one {'comma' if is_csv else 'tab'} between."
                )
            (draft,) = drafts_of(Draft(*pair, *cells[:2]), "glossary")
            if drafts.setdefault(draft.text, draft) != draft:
                raise InputError(f"The term {draft.text[:60]!r} has another translation above.")
    except (csv.Error, InputError) as error:
        raise InputError(f"Line {rows.line_num} of the glossary's entries cannot be used. {error}") from None
    if not drafts:
        raise InputError(f"The glossary has no entries from '{pair[0]}' into '{pair[1]}'.")
    return list(drafts.values())


def write_entries(units: Iterable[Unit]) -> str:
    return "\n".join(f"{unit.text}\t{unit.translation}" for unit in units)
