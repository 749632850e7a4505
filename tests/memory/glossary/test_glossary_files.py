import tracemalloc

import openpyxl
import pytest

from tsugiki.corpus.reading import read_corpus
from tsugiki.errors import InputError
from tsugiki.memory.glossary.reading import read_glossary

TERMS = {"cat": "猫", "log in": "ログイン"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "cat,猫\nlog in,ログイン\n".encode()),
        (
            "a.csv",
            "日本語;英語;備考\r\n猫;cat;動物の名前です\r\nログイン;log in;\r\n;dog;\r\n".encode("cp932"),
        ),
        ("a.tsv", "cat\tねこ\ncat\t猫\nlog in\tログイン\n".encode("utf-16")),
    ],
)
def test_tables(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert read_glossary(tmp_path / name, "en", "ja").terms == TERMS
    assert read_glossary(tmp_path / name, "ja", "en").terms["ログイン"] == "log in"


def test_names_that_stay_in_latin_letters(tmp_path):
    (tmp_path / "a.csv").write_text("github,GitHub\ntsugiki,Tsugiki\nfoo,foo\n")
    assert read_glossary(tmp_path / "a.csv", "en", "ja").terms == {
        "github": "GitHub",
        "tsugiki": "Tsugiki",
        "foo": "foo",
    }
    (tmp_path / "a.csv").write_text("source,target\ngithub,GitHub\n")
    assert read_glossary(tmp_path / "a.csv", "en", "ja").terms == {"github": "GitHub"}


def test_kanji_alone_on_both_sides(tmp_path):
    (tmp_path / "a.csv").write_text("手机,携帯電話\n大学,大学\n", encoding="utf-8")
    assert read_glossary(tmp_path / "a.csv", "zh", "ja").terms == {"手机": "携帯電話", "大学": "大学"}


def test_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Terms",), ("en", "ja"), *TERMS.items()]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read_glossary(tmp_path / "a.xlsx", "en", "ja").terms == TERMS


@pytest.mark.parametrize(
    "names", [("martif", "termEntry", "langSet", "tig"), ("tbx", "conceptEntry", "langSec", "termSec")]
)
def test_tbx(tmp_path, names):
    root, entry, language, group = names

    def term(text, status="admittedTerm"):
        note = f'<termNote type="administrativeStatus">{status}-admn-sts</termNote>'
        return f"<{group}><term>{text}</term>{note}</{group}>"

    japanese = term("ねこ", "deprecatedTerm") + term("ネコ") + term("猫", "preferredTerm")
    (tmp_path / "a.tbx").write_text(
        f'<!DOCTYPE {root} SYSTEM "absent.dtd"><{root}><text><body><{entry}>'
        f'<{language} xml:lang="EN-us">{term("cat")}{term("kitty")}</{language}>'
        f'<{language} xml:lang="ja">{japanese}</{language}></{entry}></body></text></{root}>',
        encoding="utf-8",
    )
    assert read_glossary(tmp_path / "a.tbx", "en", "ja").terms == {"cat": "猫", "kitty": "猫"}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", "", "must be a"),
        ("a.csv", "", "Found no"),
        ("a.tbx", "<tmx/>", "not TBX"),
        ("a.csv", "cat,EN,JA\ndog,EN,DE", "only one column"),
    ],
)
def test_errors(tmp_path, name, content, cause):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        read_glossary(tmp_path / name, "en", "ja")


@pytest.mark.parametrize("header", ["", "source,target,source_lang,target_lang\n"])
@pytest.mark.parametrize("end", ["\n", ",checked\n"])
def test_rows_that_name_their_languages(tmp_path, header, end):
    rows = "cat,猫,EN,JA\ncat,Katze,EN,DE\nlog in,ログイン,en-US,ja\n箱,box,JA,EN\n"
    (tmp_path / "a.csv").write_text((header + rows).replace("\n", end), encoding="utf-8")
    assert read_glossary(tmp_path / "a.csv", "en", "ja").terms == TERMS
    assert read_glossary(tmp_path / "a.csv", "ja", "en").terms == {"箱": "box"}


@pytest.mark.parametrize(
    "content", ["id,ja\n1,ねこ\n2,いぬ\n", "1,ねこ\n2,いぬ\n", "手机,けいたい\n这个,これ\n"]
)
def test_a_missing_language_is_named(tmp_path, content):
    (path := tmp_path / "a.csv").write_text(content, encoding="utf-8")
    for read in (lambda: read_glossary(path, "en", "ja"), lambda: read_corpus([path], "en", "ja")):
        with pytest.raises(InputError, match="no column of 'en'"):
            read()


def test_a_status_inside_a_group_of_notes(tmp_path):
    note = '<termNoteGrp><termNote type="administrativeStatus">deprecatedTerm</termNote></termNoteGrp>'
    (tmp_path / "a.tbx").write_text(
        '<martif><termEntry><langSet xml:lang="en"><tig><term>cat</term></tig></langSet>'
        '<langSet xml:lang="ja">'
        f"<ntig><termGrp><term>ねこ</term>{note}</termGrp></ntig>"
        "<tig><term>猫</term></tig></langSet></termEntry></martif>",
        encoding="utf-8",
    )
    assert read_glossary(tmp_path / "a.tbx", "en", "ja").terms == {"cat": "猫"}


def test_a_far_cell_costs_no_memory(tmp_path):
    book = openpyxl.Workbook()
    for row in range(1, 101):
        book.active.append(["cat", "ねこ"])
        book.active.cell(row, 16384).number_format = "0"
    book.save(tmp_path / "a.xlsx")
    tracemalloc.start()
    try:
        assert read_glossary(tmp_path / "a.xlsx", "en", "ja").terms == {"cat": "ねこ"}
        assert tracemalloc.get_traced_memory()[1] < 5e6  # padded, the rows alone take 13 MB
    finally:
        tracemalloc.stop()
