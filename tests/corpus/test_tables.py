import csv
import gzip
import io
import lzma

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from tsugiki.corpus.reading import read_corpus
from tsugiki.errors import InputError

PAIRS = [("Good morning.", "おはよう。"), ("Open the file.", "ファイルを開く。"), ("Table", "表")]
REVERSED = [(ja, en) for en, ja in PAIRS]


def table(template="{en}\t{ja}\n", pairs=PAIRS):
    return "".join(template.format(en=en, ja=ja, n=n) for n, (en, ja) in enumerate(pairs))


@pytest.mark.parametrize("template", ["{en}\t{ja}\n", "{ja}\t{en}\r\n", "{en} \t {ja}\t\r\r"])
def test_one_file_serves_both_directions(read, template):
    assert read("a.tsv", table(template)).pairs == PAIRS
    assert read("a.txt", table(template), "ja-en").pairs == REVERSED


@pytest.mark.parametrize(("suffix", "compress"), [("gz", gzip.compress), ("XZ", lzma.compress)])
def test_compressed(read, suffix, compress):
    packed = compress(table().encode())
    assert read(f"a.tsv.{suffix}", packed).pairs == PAIRS
    with pytest.raises(InputError, match=r"Cannot read .*a\.tsv"):
        read(f"a.tsv.{suffix}", packed[:-12])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp932", "euc_jp"])
@pytest.mark.parametrize("count", [1, 3])
def test_short_files_in_other_encodings(read, encoding, count):
    assert read("a.csv", table('"{en}","{ja}"\r\n', PAIRS[:count]), encoding=encoding).pairs == PAIRS[:count]


def test_damaged_utf8_is_not_read_as_something_else(read):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read("a.tsv", (table() * 30).encode() + b"Broken\t\xe3\x81\n")


@pytest.mark.parametrize(
    "pairs",
    [
        [('"Hello."', "「こんにちは」"), *PAIRS],
        [('"Wait here.', "「待って。"), ('I will be back."', "すぐ戻る」")],
        [('"Yes," he said.', '"はい"と言った。'), ('A 5" disk', "5インチのディスク")],
    ],
)
def test_quotes_in_a_raw_corpus_are_text(read, pairs):
    assert read("a.tsv", table(pairs=pairs)).pairs == pairs


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(st.text('ab ,;"\n', max_size=6), st.text('あ本,;"\n', max_size=6)), min_size=2, max_size=6
    ),
    st.sampled_from([("a.csv", ","), ("a.csv", ";"), ("a.csv", "\t"), ("a.tsv", "\t")]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_spreadsheet_writes_comes_back(read, insides, kind, quoting):
    pairs = [(f"x{en}y", f"あ{ja}ん") for en, ja in insides]
    written = io.StringIO()
    csv.writer(written, delimiter=kind[1], quoting=quoting).writerows(pairs)
    words = [(en.split(), ja.split()) for en, ja in read(kind[0], written.getvalue()).pairs]
    assert words == [(en.split(), ja.split()) for en, ja in pairs]


@pytest.mark.parametrize(
    "header",
    [
        "id;EN-US;ja_JP;note",
        "No.;English;日本語;備考",
        "Key;Source (en);Target (ja);Comment",
        "#;原文;訳文;メモ",
    ],
)
def test_headers_titles_and_extra_columns(read, header):
    body = table("{n};{en};{ja};checked on day {n}, 確認済み\n")
    corpus = read("a.csv", f"Release notes, final\n;;;\n{header}\n{body}{header}\n")
    assert (corpus.pairs, corpus.skipped) == (PAIRS, {"title or header row": 3})


def test_invisible_characters(read):
    row = "\x1b[32mGood\xa0morning.\x1b[0m\0\t\ufeffおはよう。\u3000春だ。\n"
    assert read("a.tsv", table() + row).pairs[-1] == ("Good morning.", "おはよう。\u3000春だ。")


def test_declared_delimiter(read):
    assert read("a.csv", "sep=:\n" + table("{en}:{ja}\n")).pairs == PAIRS


def test_keys_dates_and_statuses_need_no_header(read):
    assert read("a.tsv", table("menu.item_{n}\tapproved\t{ja}\t2020-01-0{n}\t{en}\n")).pairs == PAIRS


def test_language_names_among_the_pairs_are_no_header(read):
    pairs = [("Japanese", "日本語"), *PAIRS, ("English", "日本語")]
    assert read("a.tsv", table(pairs=pairs)).pairs == pairs


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
@pytest.mark.parametrize(
    "pair", [("请打开文件，然后保存。", "ファイルを開いて保存する。"), ("东京站", "東京駅")]
)
def test_chinese_against_japanese(read, pair, encoding):
    for row in (pair, pair[::-1]):
        assert read("a.tsv", table(pairs=[row] * 3), "zh-ja", encoding).pairs == [pair] * 3


def test_three_languages(read):
    assert read("a.tsv", "谢谢\tThank you.\tありがとう\n").pairs == [("Thank you.", "ありがとう")]
    assert read("a.csv", "zh-TW,zh-CN,ja\n謝謝,谢谢,どうも\n", "zh-ja").pairs == [("谢谢", "どうも")]


def test_left_out_rows_are_counted(read):
    corpus = read("a.csv", table("{en},{ja}\n") + "Not yet,\nOK,OK\nnot done,not done\nWell, hello,やあ\n")
    assert corpus.pairs == [*PAIRS, ("OK", "OK")]
    assert corpus.summary() == (
        "4 pairs read; left out: untranslated (1), the translation is a copy of the source (1), "
        "more cells than the other rows (1)."
    )


@pytest.mark.parametrize(
    ("name", "content", "direction", "message"),
    [
        ("a.tsv", "\nGood day\tBonjour Tom\tこんにちは\n", "en-ja", r"a\.tsv, line 2: cannot tell which"),
        ("a.tsv", "大学\t大學\n", "zh-ja", "line 1: cannot tell which"),
        ("a.tsv", table(), "zh-ja", "no column of 'zh'"),
        ("a.tsv", "Thank you.\t谢谢\n", "en-ja", "no column of 'ja'"),
        ("a.tsv", "French\tJapanese\nMerci bien\tありがとう\n", "en-ja", "no column of 'en'"),
        ("a.tsv", "ja\ten\n" + table(), "en-ja", "marked 'en' is in 'ja'"),
        ("a.csv", table("{en},{ja}\n") + '"Open,開く\nShut,閉じる\n', "en-ja", r"a\.csv, line 4"),
        ("a.tsv", "", "en-ja", "Found no 'en' and 'ja' pairs"),
        ("a.txt", "Just one side.\n", "en-ja", "no second file"),
        ("a.xls", "", "en-ja", "cannot read .xls"),
        ("a.xlsx", "not a workbook", "en-ja", "not a readable xlsx"),
        ("a.tsv", table(), "en-ko", "Choose two of"),
    ],
)
def test_refusals_name_the_cause(read, name, content, direction, message):
    with pytest.raises(InputError, match=message):
        read(name, content, direction)


def test_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.tmx: No such file"):
        read_corpus([tmp_path / "gone.tmx"], "en", "ja")


def test_workbook(tmp_path):
    workbook = Workbook()
    workbook.active.append(["How to fill this in"])
    sheets = {
        "Menus": [["Project 12"], [], ["No", "Japanese", "English"], *([1, *pair] for pair in REVERSED)],
        "More": [["Two_x000D_\nlines", "二行です"], ["Failed lookup", "#N/A"]],
        "Empty": [],
    }
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    workbook.save(tmp_path / "a.xlsx")
    corpus = read_corpus([tmp_path / "a.xlsx"], "en", "ja")
    assert corpus.pairs == [*PAIRS, ("Two lines", "二行です")]
    assert corpus.skipped == {
        "on a sheet without both languages": 1,
        "title or header row": 2,
        "untranslated": 1,
    }
    with pytest.raises(InputError, match="no column of"):
        read_corpus([tmp_path / "a.xlsx"], "zh", "ja")


def test_line_aligned_files(write):
    english = write("one.txt", "Up\u2028down\n\nNo partner\n" + table("{en}\n") + "\n\n")
    japanese = write("two.txt", "上下\n\n\n" + table("{ja}\r\n").rstrip(), "utf-16")
    other = write("more.tsv", table())
    corpus = read_corpus([japanese, english, other], "en", "ja")
    assert (corpus.pairs, corpus.skipped) == ([("Up down", "上下"), *PAIRS, *PAIRS], {"untranslated": 1})


def test_file_names_settle_what_script_cannot(write):
    paths = [write("terms.ja", "大学生\n"), write("terms.zh", "学生\n")]
    assert read_corpus(paths, "zh", "ja").pairs == [("学生", "大学生")]


def test_files_of_different_lengths(write):
    paths = [write("a.en", table("{en}\n")), write("a.ja", table("{ja}\n", PAIRS[:2]))]
    with pytest.raises(InputError, match=r"a\.en has 3 lines and .*a\.ja has 2, so line 3"):
        read_corpus(paths, "en", "ja")
