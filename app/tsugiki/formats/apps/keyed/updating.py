"""Adding the keys that an earlier translation lacks. All that it has stays, byte for byte."""

from collections.abc import Iterator

from tsugiki.errors import InputError
from tsugiki.formats.apps.keyed.members import Member, Strings, leaves
from tsugiki.formats.apps.keyed.writing import Writer
from tsugiki.formats.apps.prose import is_prose
from tsugiki.formats.common.parts import Left, Part, Slot, splice

_Change = tuple[int, int, Part]


class _Updater:
    def __init__(self, source: Strings, previous: Strings, target: str) -> None:
        self._source, self._previous = source, previous
        self._new, self._old = Writer(source, target), Writer(previous, target)

    def _written(self, member: Member, start: int, parent: Member, beside: Member) -> Iterator[Part]:
        """A member of the source, with the indent and the line ends that it needs to stand by `beside`."""
        self._new.parts = []
        self._new.add(member, start, parent.key if parent.is_list else "")
        old = self._new.newline + self._new.indent(member)
        new = self._old.newline + self._old.indent(beside)
        if "\n" not in self._old.space_before(beside, ""):
            new = old.replace(self._new.newline, self._old.newline)

        def moved(text: str) -> str:
            lines = text.replace(old, "\0").replace(self._new.newline, self._old.newline)
            return lines.replace("\0", new)

        def moved_slot(slot: Slot) -> Slot:
            return Slot(slot.texts, lambda translation: moved(slot.write(translation)))

        for part in self._new.parts:
            yield (
                moved(part) if isinstance(part, str) else moved_slot(part) if isinstance(part, Slot) else part
            )

    def _inserted(self, member: Member, ours: Member, theirs: Member, after: Member | None) -> list[_Change]:
        if ours.separator != theirs.separator:
            raise InputError(
                f"{member.key[:80]!r} cannot be added, since only one of the two files has brackets around "
                "its neighbours. Write them alike."
            )
        beside = after or theirs.children[0]
        lead = self._source.content[member.start : member.body]
        # The member comes with the comments above it.
        start = member.body - len(lead.lstrip())
        space = self._old.space_before(beside, theirs.separator)
        gap = self._old.newline * (lead[: start - member.start].count("\n") > 1 and "\n" in space)
        parts = list(self._written(member, start, ours, beside))
        if after:
            return [(after.end, after.end, part) for part in [theirs.separator + gap + space, *parts]]
        own_lead = self._previous.content[beside.start : beside.body]
        at = beside.body - len(own_lead.lstrip())
        return [(at, at, part) for part in [*parts, theirs.separator + space]]

    def changes(self, ours: Member, theirs: Member) -> Iterator[_Change]:
        """`ours` is the source's, and `theirs` the earlier translation's member of the same key."""
        known = {child.key: child for child in theirs.children}
        after = None
        for member, is_wanted in self._new.wanted(ours):
            if old := known.get(member.key):
                after = old
            if not is_wanted or member.is_own:
                continue
            if not old:
                yield from self._inserted(member, ours, theirs, after)
            elif member.children and old.children:
                yield from self.changes(member, old) if member.is_list == old.is_list else ()
            elif old.is_blank and (member.children or (member.value and is_prose(member.value.text, ""))):
                for part in self._written(member, member.body, ours, old):
                    yield old.body, old.body, part
                yield old.body, old.end - old.comment, ""


def updated(source: Strings, previous: Strings, target: str) -> list[Part]:
    """A new key goes after the key that it follows in the source."""
    if previous.root.children:
        changes = _Updater(source, previous, target).changes(source.root, previous.root)
        parts = list(splice(previous.content, changes))
    else:  # there is nothing but comments, or empty brackets
        writer = Writer(source, target)
        writer.add(source.root, 0)
        comments = previous.content.strip() if previous.is_lined and not previous.root.separator else ""
        parts = [comments and comments + writer.newline, *writer.parts]
    return parts + [Left()] * sum(bool(leaf.value and not leaf.is_blank) for leaf in leaves(previous.root))
