import csv
import io
from collections import Counter
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsugiki.corpus.reading import one_line, read_corpus
from tsugiki.errors import InputError
from tsugiki.memory.glossary.reading import read_glossary
from tsugiki.memory.store.exporting import export
from tsugiki.memory.store.importing import read_drafts
from tsugiki.memory.store.records import Draft, Unit

AWKWARD = [
    Draft("en", "ja", "=SUM(A1)", "'=合計"),
    Draft("en", "ja", '+1 <b>"x", y</b> & z;', "＠あ  い"),
    Draft("en", "ja", "leave it as it is", "leave it as it is"),
    Draft("ja", "en", "-犬", "'tis a dog"),
    Draft("zh", "en", "source", "target"),
]
PLAIN = [Draft("en", "ja", "A dog.", "犬です。"), Draft("en", "ja", "A cat.", "猫です。")]


def exported(folder, drafts, kind, format):
    units = [Unit(id, *draft, datetime(2026, 1, 2)) for id, draft in enumerate(drafts)]
    (path := folder / f"out.{format}").write_bytes(b"".join(export(units, kind, format)))
    return path


def imported(path, kind="memory", direction=None):
    return list(read_drafts([path], kind, direction, Counter()))


@pytest.mark.parametrize("kind, format", [("memory", "tmx"), ("memory", "csv"), ("glossary", "tbx")])
def test_an_export_imports_back_the_same(tmp_path, kind, format):
    path = exported(tmp_path, AWKWARD, kind, format)
    assert imported(path, kind) == AWKWARD
    assert imported(path, kind, ("ja", "en")) == AWKWARD[3:4]
    turned = imported(exported(tmp_path, PLAIN, kind, format), kind, ("ja", "en"))
    assert turned == [Draft("ja", "en", each.translation, each.text) for each in PLAIN]


texts = st.text("'=+-@\" ,;<&>\\a犬\t\n\u3000", max_size=6).map(one_line).filter(bool)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.builds(Draft, st.just("en"), st.just("ja"), texts, texts), min_size=1, max_size=4))
def test_any_text_comes_back_and_no_cell_is_a_formula(tmp_path_factory, drafts):
    folder = tmp_path_factory.getbasetemp()
    assert imported(exported(folder, drafts, "memory", "tmx")) == drafts
    path = exported(folder, drafts, "memory", "csv")
    assert imported(path) == drafts
    cells = [cell for row in csv.reader(io.StringIO(path.read_text())) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_an_export_that_a_spreadsheet_saved_again(tmp_path):
    rows = csv.reader(io.StringIO(exported(tmp_path, AWKWARD, "memory", "csv").read_text("utf-8-sig")))
    with (path := tmp_path / "saved.CSV").open("w", encoding="utf-16", newline="") as file:
        moved = [["Our memory"], [], *(row[::-1] for row in rows), ["", "", "", ""]]
        csv.writer(file, delimiter=";", lineterminator="\r").writerows(moved)
    assert imported(path) == AWKWARD


def test_exports_are_corpora_and_glossaries_too(tmp_path):
    pairs = [draft[2:] for draft in PLAIN]
    for format in ("tmx", "csv"):
        assert read_corpus([exported(tmp_path, PLAIN, "memory", format)], "en", "ja").pairs == pairs
    for format in ("tbx", "csv"):
        assert read_glossary(exported(tmp_path, PLAIN, "glossary", format), "en", "ja").terms == dict(pairs)


def test_other_files_need_languages_and_say_what_was_left_out(tmp_path):
    (path := tmp_path / "a.tsv").write_text(f"A dog.\t犬です。\n{'Long. ' * 900}\t長いです。\nNo.\t\n")
    skipped = Counter()
    assert list(read_drafts([path], "memory", ("en", "ja"), skipped)) == PLAIN[:1]
    assert skipped == {"a side is longer than 5,000 characters": 1, "untranslated": 1}
    with pytest.raises(InputError, match="Name the source and target"):
        imported(path)


def test_a_broken_row_is_named(tmp_path):
    path = exported(tmp_path, PLAIN, "memory", "csv")
    path.write_bytes(path.read_bytes() + "Hello, world,こんにちは,en,ja\n".encode())
    with pytest.raises(InputError, match=r"out\.csv, line 4"):
        imported(path)
