"""HTML files. The text layer reads HTML, so only the page's declarations are changed here."""

import re

from tsugiki.formats.common.parts import Slot, Text
from tsugiki.formats.format import Contents, File, Task

_PAGE_LANGUAGE = re.compile(r"""(<html\s[^<>]{0,500}?(?<![\w:-])lang\s*=\s*["']?)[\w-]+""", re.I)


def read_page(file: File, task: Task) -> Contents:
    page = _PAGE_LANGUAGE.sub(rf"\g<1>{task.target}", file.declared_text(is_page=True), count=1)
    return Contents.of([Slot([Text(page, "html")], str)], file.output_encoding)
