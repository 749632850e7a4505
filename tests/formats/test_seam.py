import io
import zipfile
from pkgutil import resolve_name

import pytest

from tsugiki.errors import InputError
from tsugiki.formats.common.archives import Archive
from tsugiki.formats.format import File, Task
from tsugiki.formats.plain import read_plain
from tsugiki.formats.registry import FORMATS


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def test_every_listed_reader_exists():
    for format in FORMATS:
        readers = list(filter(None, [format.contents, format.pairs, format.joined]))
        assert readers and all(callable(resolve_name(reader)) for reader in readers)


def test_a_container_changes_only_its_translated_members():
    original = zipped({"b.txt": "Dog", "picture": b"\x89\0", "a.txt": "Cat"})
    archive = Archive(File("a.zip", original))
    members = {
        name: archive.read(name, lambda f: read_plain(f, Task("en", "ja"))) for name in ("a.txt", "b.txt")
    }
    contents = archive.contents(members)
    assert contents.write([text.text for text in contents.texts]) == original
    written = zipfile.ZipFile(io.BytesIO(contents.write(["1", "2"])))
    assert [(name, written.read(name)) for name in written.namelist()] == [
        ("b.txt", b"2"),
        ("picture", b"\x89\0"),
        ("a.txt", b"1"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: zipped({"a": bytes(21 * 2**20)}), "expands to 21 MB"),
        (lambda: b"PK\3\4", "not a readable zip"),
    ],
)
def test_a_bad_container_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        Archive(File("a.zip", content()))
