import io

import openpyxl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

from formats.office.handling import edited, found, members, saved, texts, translated, zipped
from text.stand_in import backwards
from tsugiki.formats.reading import read_file

SHEET = "xl/worksheets/sheet1.xml"


def book(*rows):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    return workbook


def written(cells, strings="", **others):
    """A workbook of one row, for what openpyxl cannot write."""
    sheet = f"<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"
    parts = {"xl/workbook.xml": "<workbook><calcPr/></workbook>", SHEET: sheet}
    return zipped(parts | {"xl/sharedStrings.xml": f"<sst>{strings}</sst>"} | others)


def sheet_of(workbook, **options):
    return openpyxl.load_workbook(io.BytesIO(translated("a.xlsx", saved(workbook), **options))).active


def test_text_is_translated_and_all_else_stays():
    workbook = book(["cat", 1.5, "=SUM(A1:B1)", "００７", True], ["dog\nspring", "A"])
    original = workbook.active
    original["A1"].font, original["A1"].comment = Font(name="Arial", b=True), Comment("thanks", "A")
    original.oddHeader.center.text = "sales &P"
    original.add_data_validation(DataValidation(type="whole", prompt="type", error="failed", sqref="B1"))
    sheet = sheet_of(workbook)
    assert [cell.value for cell in sheet[1]] == ["猫", 1.5, "=SUM(A1:B1)", "００７", True]
    assert (sheet["A2"].value, sheet["B2"].value, sheet["A1"].comment.text) == ("犬\n春", "A", "感謝")
    assert sheet.oddHeader.center.text.replace(" ", "") == "売上&P"
    assert [(rule.prompt, rule.error) for rule in sheet.data_validations.dataValidation] == [("入力", "失敗")]
    assert (sheet["A1"].font.name, sheet["A1"].font.b, sheet["B1"].font.name) == (
        "Yu Gothic",
        True,
        "Calibri",
    )


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)"])
def test_text_never_becomes_a_formula(text):
    cell = sheet_of(book(["cat"]), wording={"cat": text})["A1"]
    assert (cell.value, cell.data_type, cell.quotePrefix) == (text, "s", True)


@pytest.mark.parametrize(
    ("formula", "kept"),
    [
        ("SUM(A:A)+COUNTA(A1:A3)", ""),
        ('A1&" and "&A2', ""),
        ('IF(A1="CAT",1,0)', "cat"),
        ('COUNTIF(A:A,"<>dog")', "dog"),
        ('COUNTIF(A:A,"*")', ""),
        ('SUMIFS(B:B,A:A,A1,B:B,">="&B1)', ""),
        ('COUNTIF(A1:A2,"c*")', "cat dog"),
        ('COUNTIF(A1:A2,"*"&A3)', "cat dog shop"),
        ("VLOOKUP(A3,A1:B2,2,FALSE)*2", ""),
        ("VLOOKUP(5,A1:B2,2)", "cat dog"),
        ("LEN(A1)", "cat"),
        ("LEN(IF(A1=A2,A3,0))", "shop"),
        ("IF(A1>A2,1,0)", "cat dog"),
        ("A2+1", "dog"),
        ("LEN(Sheet!$A$2)", "dog"),
        ("LEN('It''s'!A1)", "spring"),
        ("LEN(pets)", "cat dog"),
        ("LEN(B3)", "shop"),  # through another formula
        ("MATCH(A1,C3,0)", "cat shop"),  # with text that another formula puts together
        ("A1=[1]Sheet!A1", "cat"),
    ],
)
def test_text_that_a_result_depends_on_stays(formula, kept):
    workbook = book(["cat", 1, None, f"={formula}"], ["dog", 2], ["shop", "=A3", '=A3&"s"'])
    workbook.create_sheet("It's").append(["spring"])
    workbook.defined_names["pets"] = DefinedName("pets", attr_text="Sheet!$A$1:$A$2")
    contents = read_file("a.xlsx", saved(workbook), "en", "ja")
    assert {"cat", "dog", "shop", "spring"} - {text.text for text in contents.texts} == set(kept.split())
    assert contents.left == len(kept.split())


def test_compared_texts_stay_equal_and_different():
    workbook = book(["shop", "=COUNTIF(A:A,A1)"], ["Shop"], ["store"], ["cat"])
    sheet = sheet_of(workbook, wording={"shop": "店", "Shop": "商店", "store": "店", "cat": "猫*"})
    assert [cell.value for cell in sheet["A"]] == ["店", "店", "店 (store)", "猫＊"]


def test_a_table_s_definition_follows_its_heading():
    workbook = book(["shop", "store", "sales", "red\ncat"], [1, 2, 3, 4], ["=SUM(Shops[sales])"])
    workbook.active.add_table(Table(displayName="Shops", ref="A1:D2"))
    sheet = sheet_of(workbook, wording={"store": "店"})
    assert [cell.value for cell in sheet[1]] == ["店", "店 (store)", "sales", "赤い\n猫"]
    assert sheet.tables["Shops"].column_names == ["店", "店 (store)", "sales", "赤い\n猫"]


def test_lists_rules_and_filters_keep_their_texts():
    workbook = book(["cat", "dog", "red", "shop", "spring"])
    sheet = workbook.active
    sheet.add_data_validation(DataValidation(type="list", formula1='"cat, dog"', sqref="A1"))
    sheet.conditional_formatting.add("C1", CellIsRule("equal", ['"red"']))
    sheet.auto_filter.ref = "D1:D9"
    sheet.auto_filter.add_filter_column(0, ["shop"])
    assert texts("a.xlsx", saved(workbook)) == ["spring"]


def test_a_pivot_table_keeps_its_source():
    cache = '<pivotCacheDefinition><worksheetSource sheet="Sheet" ref="A1:A2"/></pivotCacheDefinition>'
    parts = members(saved(book(["cat", "spring"], ["dog"]))) | {
        "xl/pivotCache/pivotCacheDefinition1.xml": cache
    }
    assert texts("a.xlsx", zipped(parts)) == ["spring"]


def test_a_shared_formula_reads_all_that_it_is_copied_over():
    workbook = book(["cat", "=LEN(A1)"], ["dog"], ["spring"])
    assert texts("a.xlsx", edited(saved(workbook), SHEET, "<f>", '<f t="shared" si="0" ref="B1:B2">')) == [
        "spring"
    ]


def test_runs_inline_strings_and_stored_results():
    rich = "<r><t>cat </t></r><r><rPr><b/></rPr><t>likes</t></r><r><t> dog</t></r>"
    cells = (
        '<c t="s"><v>0</v></c><c t="inlineStr"><is><t>shop</t></is></c><c t="str"><f>B1</f><v>shop</v></c>'
    )
    content = translated("a.xlsx", written(cells, f"<si>{rich}</si>"), "en", backwards)
    assert found(content, "xl/sharedStrings.xml", "//t/text()") == ["犬", "好き", "猫"]
    assert found(content, "xl/sharedStrings.xml", "//r[rPr/b]/t/text()") == ["好き"]
    assert found(content, SHEET, "//text()") == ["0", "店", "B1", "店"]
    assert found(content, "xl/workbook.xml", "//@fullCalcOnLoad") == ["1"]


def test_phonetic_guides_do_not_leak():
    original = written('<c t="s"><v>0</v></c>', '<si><t>猫</t><rPh sb="0" eb="1"><t>ネコ</t></rPh></si>')
    assert texts("a.xlsx", original, "ja") == ["猫"]
    assert found(translated("a.xlsx", original, "ja"), "xl/sharedStrings.xml", "//text()") == ["Cat"]


def test_a_mention_follows_its_name():
    comment = '<text>thanks @Dog</text><mentions><mention startIndex="7" length="4"/></mentions>'
    name = "xl/threadedComments/threadedComment1.xml"
    original = written(
        "", **{name: f"<ThreadedComments><threadedComment>{comment}</threadedComment></ThreadedComments>"}
    )
    content = translated("a.xlsx", original)
    (text,), (start,) = found(content, name, "//text()"), found(content, name, "//@startIndex")
    assert text.startswith("感謝") and text[int(start) :] == "@Dog"


def test_a_chart_s_labels_follow_their_cells():
    workbook, chart = book(["sales"], [1]), BarChart()
    chart.add_data(Reference(workbook.active, 1, 1, 1, 2), titles_from_data=True)
    chart.title = "shop"
    workbook.active.add_chart(chart)
    cache, name = '<strCache><pt idx="0"><v>sales</v></pt></strCache></strRef>', "xl/charts/chart1.xml"
    content = translated("a.xlsx", edited(saved(workbook), name, "</strRef>", cache))
    assert found(content, name, "//*[local-name() = 't' or local-name() = 'v']/text()") == ["店", "売上"]
