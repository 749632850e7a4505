"""Find which columns of a table hold the two languages."""

import re
from collections.abc import Sequence
from itertools import product

from tsugiki.errors import InputError
from tsugiki.formats.common.languages import (
    ROLES,
    are_language_codes,
    heading_meaning,
    is_traditional,
    possible_languages,
)

SAMPLE_ROWS = 1000
_MOST_TITLE_ROWS = 20
_KEY_HEADING = re.compile(r"(?i)\s*(?:id|no\.|#|key|index)\s*")


class MissingLanguageError(InputError):
    """A table has no column in one of the languages."""


def cell(cells: Sequence[str], column: int) -> str:
    return cells[column].strip() if column < len(cells) else ""


def find_header(rows: Sequence[Sequence[str]]) -> int | None:
    """Return the index of the row that names two languages or roles, or one beside a key, below any title."""
    bilingual_rows = 0
    for index, cells in enumerate(rows[:_MOST_TITLE_ROWS]):
        meanings = {heading_meaning(heading) for heading in cells} - {""}
        is_keyed = not bilingual_rows and meanings - ROLES.keys() and any(map(_KEY_HEADING.fullmatch, cells))
        if len(meanings) >= 2 or is_keyed:
            return index
        bilingual_rows += len({frozenset(possible_languages([text])) for text in cells} - {frozenset()}) >= 2
        if bilingual_rows > 2:  # the pairs have begun, and a later "English, 日本語" is one of them
            break
    return None


def _candidates(language: str, meanings: list[str], scripts: list[set[str]]) -> list[int]:
    """Return the columns headed by the language; failing that, those in its script."""
    if language in meanings:
        return [column for column, meaning in enumerate(meanings) if meaning == language]
    fitting = [column for column, languages in enumerate(scripts) if language in languages]
    with_role = [column for column in fitting if meanings[column] in ROLES]
    if with_role or (sum(map(bool, meanings)) == 2 and ROLES.keys() <= set(meanings)):
        return with_role
    return [column for column in fitting if not meanings[column]]


def choose_columns(
    rows: Sequence[Sequence[str]], headings: Sequence[str], source: str, target: str, place: str, remedy: str
) -> tuple[int, int]:
    """Return the source and target columns of a sample of rows. `place` and `remedy` go into errors."""
    width = max(map(len, [headings, *rows]))
    meanings = [heading_meaning(cell(headings, column)) for column in range(width)]
    # Rows that only repeat one text say nothing of which column is which.
    telling = [cells for cells in rows if len(set(filter(None, cells))) > 1] or rows
    texts = [{cell(cells, column) for cells in telling} - {""} for column in range(width)]
    scripts = [set() if are_language_codes(column) else possible_languages(column) for column in texts]

    def narrowed(language: str) -> list[int]:
        columns = _candidates(language, meanings, scripts)
        if not columns:
            raise MissingLanguageError(
                f"{place}: found no column of '{language}' text. Check the languages, or {remedy}."
            )
        most_varied = max(len(texts[column]) for column in columns)
        # A column of few different values holds a status, an author or the odd note.
        columns = [column for column in columns if 2 * len(texts[column]) >= most_varied]
        columns = [column for column in columns if not is_traditional(cell(headings, column))] or columns
        return [column for column in columns if scripts[column] == {language}] or columns

    choices = [(one, other) for one, other in product(narrowed(source), narrowed(target)) if one != other]
    if len(choices) != 1:
        raise InputError(
            f"{place}: cannot tell which columns hold '{source}' and '{target}'. To settle it, {remedy}."
        )
    first, second = choices[0]
    if scripts[first] == {target} and scripts[second] == {source}:
        raise InputError(
            f"{place}: the text marked '{source}' is in '{target}', and the reverse. Swap the names."
        )
    return first, second
