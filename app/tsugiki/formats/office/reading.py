"""Reading a Word, PowerPoint or Excel file. Each part is read as its root element says."""

import io
import zipfile
from collections.abc import Sequence
from itertools import islice

from tsugiki.errors import InputError
from tsugiki.formats.common.parts import Text
from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.format import Contents, File, Task, naming
from tsugiki.formats.office.drawings import CHARTS, DRAWINGS, DrawingText, chart_labels
from tsugiki.formats.office.fonts import declare_language, target_of
from tsugiki.formats.office.package import Editors, Entry, Package, Part, escaped
from tsugiki.formats.office.paragraphs import text_entries
from tsugiki.formats.office.sheets.margins import margin_entries
from tsugiki.formats.office.sheets.workbook import Workbook
from tsugiki.formats.office.word import STORIES, Story, finish_document

_MOST_CHART_DATA = 20 * 2**20  # bytes, that all the workbooks behind a file's charts may expand to


class _Document:
    def __init__(self, file: File, language: str, room: int = _MOST_CHART_DATA) -> None:
        self._package = package = Package(file)
        if not package.parts("document", "presentation", "workbook"):
            raise InputError(
                "it holds no Word document, presentation or workbook. Save it again from Office."
            )
        self._target, self._room = target_of(package, language), room
        self._workbook = Workbook(package, language) if package.parts("workbook") else None
        self._entries: list[Entry] = []
        if self._workbook:
            self._entries += margin_entries(package, language)
        for part in () if self._workbook else package.parts(*STORIES):
            self._entries += Story(part, self._target).entries(part.root)
        for part in package.parts(*DRAWINGS):
            self._entries += DrawingText(part, self._target).entries()
        self._chart_data: dict[str, _Document] = {}
        self._tried: set[str] = set()
        self._copies: list[tuple[Part, Node, str]] = []  # labels, with the member whose cells they copy
        for chart in package.parts(*CHARTS):
            self._read_labels(chart)
        self.texts: list[str] = [entry.html for entry in self._entries]
        self.texts += self._workbook.texts if self._workbook else []
        self.texts += [text for data in self._chart_data.values() for text in data.texts]
        self.left = self._workbook.left if self._workbook else 0

    def _read_labels(self, chart: Part) -> None:
        """A label follows its cell, or it would change back as soon as someone edited the chart's data."""
        links = () if self._workbook else self._package.links(chart).values()
        member = next((name for name in links if name.endswith(".xlsx") and self._read_chart_data(name)), "")
        for node, is_copy in chart_labels(chart):
            if is_copy and (member or self._workbook):
                self._copies.append((chart, node, member))
            else:
                self._entries += text_entries(chart, [node])

    def _read_chart_data(self, name: str) -> bool:
        """A workbook that is missing, locked or too large stays as it is. The chart shows without it."""
        if name not in self._tried:
            self._tried.add(name)
            try:
                file = self._package.archive.member(name)
                self._room -= sum(
                    each.file_size for each in zipfile.ZipFile(io.BytesIO(file.content)).infolist()
                )
            except (ValueError, OSError, NotImplementedError, zipfile.BadZipFile, InputError):
                return False
            if self._room >= 0:
                with naming(name):
                    self._chart_data[name] = _Document(file, self._target.language, room=0)
        return name in self._chart_data

    def write(self, translations: Sequence[str]) -> tuple[bytes, dict[str, str]]:
        """Return the file, and what the texts of its cells have become."""
        if list(translations) == self.texts:
            return self._package.archive.rewritten({}), {}
        editors, given = Editors(), iter(translations)
        for entry, translation in zip(self._entries, given, strict=False):
            if translation != entry.html:
                entry.write(editors[entry.part], translation)
        members: dict[str, bytes] = {}
        cells: dict[str, dict[str, str]] = {"": {}}
        if self._workbook:
            cells[""] = self._workbook.write(editors, list(islice(given, len(self._workbook.texts))))
        else:
            finish_document(self._package, editors, self._target)
        for name, data in self._chart_data.items():
            members[name], cells[name] = data.write(list(islice(given, len(data.texts))))
        for chart, node, member in self._copies:
            if new := cells[member].get(node.text()):
                editors[chart].set_content(node, escaped(new))
        declare_language(self._package, editors, self._target)
        members |= {part.name: editor.written() for part, editor in editors.items()}
        return self._package.archive.rewritten(members), cells[""]


def read_office(file: File, task: Task) -> Contents:
    document = _Document(file, task.target)
    texts = [Text(text, "html") for text in document.texts]
    return Contents(texts, lambda translations: document.write(translations)[0], document.left)
