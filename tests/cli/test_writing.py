import os
import resource
import stat
from contextlib import contextmanager

import pytest

from service.harness import refusal, tsugiki
from tsugiki.errors import TsugikiError
from tsugiki.formats.files.saving import write_file


@contextmanager
def full_disk(room):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_file_is_written_whole_or_not_at_all(tmp_path, link):
    (file := tmp_path / "file").write_bytes(b"earlier")
    file.chmod(0o640)
    link(file, name := tmp_path / "link")
    with pytest.raises(TsugikiError, match="as it was"), full_disk(100):
        write_file(name, b"new" * 100)
    assert file.read_bytes() == b"earlier" and len(list(tmp_path.iterdir())) == 2
    write_file(name, b"new")
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o640)


def test_wrapped_lines_are_joined_only_in_a_file(tiny_models, tmp_path):
    (file := tmp_path / "in.txt").write_text("She ate an\napple.\n")
    command = "translate", file, "--model", tiny_models / "en-ja", "--out"
    tsugiki(*command, tmp_path / "out.txt")
    assert (tmp_path / "out.txt").read_text("utf-8") == "彼女はりんごを食べました。\n"
    assert tsugiki(*command, "/dev/stdout").stdout.count("\n") == 2


def test_a_structure_that_would_be_lost_is_refused(tmp_path):
    (file := tmp_path / "book.dat").write_text('<?xml version="1.0"?><book>An apple</book>')
    assert "book.dat': it is XML" in refusal("translate", file, "-s", "en", "-t", "ja")
