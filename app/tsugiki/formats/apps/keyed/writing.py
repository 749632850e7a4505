"""Members written again with a slot for each string, and with the target language's plural forms."""

from collections.abc import Iterator
from dataclasses import replace

from tsugiki.formats.apps.keyed.members import Member, Strings
from tsugiki.formats.apps.phrases import Phrase
from tsugiki.formats.apps.prose import is_prose
from tsugiki.formats.common.parts import Left, Part, Slot, line_end
from tsugiki.text.plurals import CARDINALS, ORDINALS


class Writer:
    """`parts` gathers what is written."""

    def __init__(self, strings: Strings, target: str) -> None:
        self._strings, self._content, self._target = strings, strings.content, target
        self.newline = line_end(strings.content)
        self.parts: list[Part] = []

    def indent(self, member: Member) -> str:
        """The space that puts another member under this one."""
        near = max(0, member.body - 400)
        before = self._content[self._content.rfind("\n", near, member.body) + 1 or near : member.body]
        return before if before.isspace() else " " * len(before)

    def space_before(self, member: Member, separator: str) -> str:
        """What leads up to a new neighbour of `member`."""
        lead = self._content[member.start : member.body]
        if "\n" in lead or (self._strings.is_lined and not separator):
            return self.newline + self.indent(member)
        return lead[len(lead.rstrip()) :]

    def wanted(self, parent: Member) -> Iterator[tuple[Member, bool]]:
        """Yield each child, and whether the target language has a use for it, and before `other` any form
        that the language has and the file lacks."""
        keys = None
        for child in parent.children:
            if not child.form:
                yield child, True
                continue
            stem = child.key.removesuffix(child.form)
            forms = (ORDINALS if stem.endswith("_ordinal_") else CARDINALS)[self._target]
            keys = keys or {member.key for member in parent.children}
            for form in forms if child.form == "other" else ():
                if stem + form not in keys:
                    yield replace(child, key=stem + form, form=form), True
            is_zero = child.form == "zero" and self._strings.keeps_zero
            yield child, child.form in forms or is_zero or stem + "other" not in keys

    def add(self, member: Member, start: int, label: str = "") -> None:
        """Write a member from `start`. `label` is the key of the list that it is in."""
        content, parts, value = self._content, self.parts, member.value
        if member.name:
            parts += [content[start : member.name[0]], member.form or self._target]
            start = member.name[1]
        if value and is_prose(value.text, label or member.key):
            parts += [content[start : value.start], self._slot(member)]
            start = value.end
        elif member.children:
            parts.append(content[start : member.children[0].start])
            self._add_children(member)
            start = member.children[-1].end
        elif member.is_locked:
            parts.append(Left())
        parts.append(content[start : member.end])

    def _add_children(self, parent: Member) -> None:
        content, parts = self._content, self.parts
        label = parent.key if parent.is_list else ""
        last: Member | None = None  # that was written
        is_next = True  # whether nothing has been dropped since
        for child, is_wanted in self.wanted(parent):
            if not is_wanted:
                parts.append(content[child.start : child.body].rstrip())  # its comments stay
            elif last and last.body == child.body:
                parts += [parent.separator, self.space_before(child, parent.separator)]
                self.add(child, child.body, label)
            else:
                if last:
                    parts.append(content[last.end : child.start] if is_next else parent.separator)
                self.add(child, child.start, label)
            last, is_next = child if is_wanted else last, is_wanted

    def _slot(self, member: Member) -> Slot:
        value = member.value
        assert value
        is_ordinal = member.key.removesuffix(member.form).endswith("_ordinal_")
        phrase = Phrase(value.markup or value.text, self._target, value.syntax, member.form, is_ordinal)
        text = phrase.text._replace(format="html", stored_as="") if value.markup else phrase.text

        def write(translation: str) -> str:
            written = phrase.write(translation)
            is_same = written == (value.markup or value.text)
            return self._content[value.start : value.end] if is_same else value.spell(written)

        return Slot([text], write)
