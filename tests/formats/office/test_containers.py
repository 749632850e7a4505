import io
import os
import pty
import subprocess

import docx
import pytest

from formats.office.handling import edited, members, saved, texts, zipped
from service.harness import TSUGIKI, tsugiki
from tsugiki import Translator
from tsugiki.errors import InputError

APPLE, RINGO = "She ate an apple.", "彼女はりんごを食べました。"
ENTITY = '<!DOCTYPE a [<!ENTITY pet "cat">]>'
BOOK = {"xl/workbook.xml": "<workbook/>"}


@pytest.fixture(scope="module")
def letter(tmp_path_factory):
    document = docx.Document()
    document.add_paragraph(APPLE)
    (path := tmp_path_factory.mktemp("office") / "letter.docx").write_bytes(saved(document))
    return path


def sheet(xml):
    return zipped(BOOK | {"xl/worksheets/sheet1.xml": xml})


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("a.docx", lambda _: b"\xd0\xcf\x11\xe0" + bytes(600), "password, or is in Office's old format"),
        ("a.doc", lambda _: b"\xd0\xcf\x11\xe0" + bytes(600), "a .doc file"),
        ("a.docx", lambda content: content[:900], "not a readable zip"),
        ("a.docx", lambda content: zipped(members(content) | {"b": bytes(2**25)}), "expands to 33 MB"),
        (
            "a.docx",
            lambda c: edited(c, "word/document.xml", "<w:document", ENTITY + "<w:document"),
            "entity 'pet'",
        ),
        (
            "a.docx",
            lambda c: edited(c, "word/settings.xml", "<w:settings", ENTITY + "<w:settings"),
            "entity 'pet'",
        ),
        ("a.docx", lambda c: edited(c, "word/document.xml", "</w:p>", ""), "word/document.xml.*well-formed"),
        ("a.pptx", lambda _: zipped({"content.xml": "<a/>"}), "holds no Word document"),
        (
            "a.xlsx",
            lambda _: sheet("<worksheet><sheetData><c></sheetData></worksheet>"),
            "sheet1.xml.*well-formed",
        ),
        (
            "a.xlsx",
            lambda _: sheet(f"<worksheet><sheetData><c><f>{'(' * 999}</f></c></sheetData></worksheet>"),
            "deep",
        ),
    ],
)
def test_a_bad_file_is_refused_by_name(letter, name, spoil, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        texts(name, spoil(letter.read_bytes()))


def test_a_file_is_known_by_its_content_and_may_be_in_utf_16(letter):
    parts = members(letter.read_bytes())
    wide = parts["word/document.xml"].decode().replace("UTF-8", "UTF-16").encode("utf-16")
    assert texts("upload", zipped(parts | {"word/document.xml": wide})) == [APPLE]


def test_python_and_the_command_line(letter, tiny_models, tmp_path):
    content = Translator(tiny_models / "en-ja").translate_file(letter)
    assert docx.Document(io.BytesIO(content)).paragraphs[0].text == RINGO
    tsugiki("translate", letter, "--model", tiny_models / "en-ja", "--out", tmp_path / "out.docx")
    assert (tmp_path / "out.docx").read_bytes() == content


@pytest.mark.parametrize("is_named", [False, True])
def test_a_terminal_gets_no_binary_file(letter, is_named):
    screen, terminal = pty.openpty()
    command = [*TSUGIKI, "translate", letter, "-t", "ja", *(["--out", os.ttyname(terminal)] * is_named)]
    done = subprocess.run(command, stdout=terminal, stderr=subprocess.PIPE, text=True, timeout=120)
    os.write(terminal, b"nothing before")
    assert done.returncode and "Add --out" in done.stderr and os.read(screen, 99) == b"nothing before"
    os.close(screen)
    os.close(terminal)
