"""The readers that the registry asks for, made of a format's parser."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

from tsugiki.errors import InputError
from tsugiki.formats.apps.keyed.members import Member, Strings, leaves
from tsugiki.formats.apps.keyed.updating import updated
from tsugiki.formats.apps.keyed.writing import Writer
from tsugiki.formats.apps.locales import named_language
from tsugiki.formats.apps.prose import is_prose
from tsugiki.formats.common.declared_languages import check_source
from tsugiki.formats.common.languages import code_language
from tsugiki.formats.common.parts import Part
from tsugiki.formats.format import Contents, File, Task, naming
from tsugiki.formats.pairs.bilingual import oriented
from tsugiki.formats.pairs.units import Skip, Unit
from tsugiki.text.icu.branches import branch_pairs

Parser = Callable[[File], Strings]
# It raises an InputError for a file that parses, but holds something other than an app's strings.
Check = Callable[[File, Strings], None]


def _units(ours: Member, theirs: Member | None) -> Iterator[Unit]:
    known = {child.key: child for child in theirs.children} if theirs else {}
    if ours.is_list and len(known) != len(ours.children):
        known = {}  # nothing says which item is which
    for member in ours.children:
        other = known.get(member.key)
        if member.children:
            yield from _units(member, other)
        elif member.is_locked:
            yield Skip.NOT_FOR_TRANSLATION
        elif member.value and other and other.value:
            label = ours.key if ours.is_list else member.key
            if is_prose(member.value.text, label) and (other.is_blank or is_prose(other.value.text, label)):
                yield from branch_pairs(member.value.text, other.value.text)
        elif member.value and not member.form and is_prose(member.value.text, member.key):
            yield Skip.UNTRANSLATED


def _language(file: File, strings: Strings) -> str:
    return code_language(strings.language) or named_language(PurePath(file.name))


def joined_units(parse: Parser, first: File, second: File, source: str, target: str) -> Iterator[Unit]:
    """Pair up the strings that have the same key."""
    parsed = []
    for file in (first, second):
        with naming(file.name):
            parsed.append(parse(file))
    codes = _language(first, parsed[0]), _language(second, parsed[1])
    return oriented(
        _units(parsed[0].root, parsed[1].root), codes, source, target, f"{first.name} and {second.name}"
    )


def _contents(parts: list[Part], strings: Strings) -> Contents:
    contents = Contents.of(parts, "utf-8")
    return contents._replace(write=lambda translations: strings.encode(contents.write(translations).decode()))


def _update(parse: Parser, strings: Strings, file: File, target: str) -> Contents:
    try:
        with naming(file.name):
            previous = parse(file)
    except InputError as error:
        raise InputError(f"the translation to update cannot be read. {error}") from error
    if (language := _language(file, previous)) not in ("", target):
        raise InputError(f"{file.name} is for the language '{language}', but '{target}' was asked for.")
    if (
        bool(strings.language) != bool(previous.language)
        and "" in (member.key for each in (strings, previous) for member in each.root.children[:1])
        and previous.root.children
    ):
        raise InputError(
            f"only one of it and {file.name} has its keys under a language, so none would match."
        )
    contents = _contents(updated(strings, previous, target), previous)

    def write(translations: Sequence[str]) -> bytes:
        """The result will replace the user's file, so it must first be seen to read as that did."""
        written = contents.write(translations)
        try:
            kept = {leaf.value.text for leaf in leaves(parse(File(file.name, written)).root) if leaf.value}
        except InputError as error:
            raise InputError(
                f"its new keys do not fit into {file.name}, which would fail at {error}"
            ) from error
        if any(
            old.value and not old.is_blank and old.value.text not in kept for old in leaves(previous.root)
        ):
            raise InputError(
                f"its new keys do not fit into {file.name}: they would change one of its strings."
            )
        return written

    # A string that was copied, to be translated later, is no translation.
    pairs = (unit for unit in _units(strings.root, previous.root) if not isinstance(unit, Skip))
    return contents._replace(write=write, pairs=(pair for pair in pairs if pair[0] != pair[1]))


def read_keyed(parse: Parser, file: File, task: Task, check: Check | None = None) -> Contents:
    strings = parse(file)
    if check:
        check(file, strings)
    if code_language(strings.language) != task.target:  # that case has a message of its own
        check_source(strings.language, task.source)
    if task.previous and task.previous.content.strip():
        return _update(parse, strings, task.previous, task.target)
    writer = Writer(strings, task.target)
    writer.add(strings.root, 0)
    return _contents(writer.parts, strings)
