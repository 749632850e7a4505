import io

import openpyxl
import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from formats.office.handling import edited, found, members, saved, texts, translated, zipped
from text.stand_in import backwards

SLIDE = "ppt/slides/slide1.xml"
PLACE = (0, 0, 10**6, 10**6)


def deck():
    presentation = pptx.Presentation()
    slide = presentation.slides.add_slide(presentation.slide_layouts[5])
    slide.shapes.title.text = "spring"
    return presentation, slide


def first_slide(content):
    return pptx.Presentation(io.BytesIO(content)).slides[0]


def test_shapes_tables_and_notes():
    presentation, slide = deck()
    slide.shapes.add_table(1, 1, *PLACE).table.cell(0, 0).text = "cat\vdog"
    paragraph = slide.shapes.add_group_shape().shapes.add_textbox(*PLACE).text_frame.paragraphs[0]
    for text in ("Cli", "ck the ", "red", " button now."):
        (run := paragraph.add_run()).text = text
        run.hyperlink.address = "https://example.com" if text == "red" else None
    slide.notes_slide.notes_text_frame.text = "thanks"
    content = translated("a.pptx", saved(presentation), "en", backwards)
    result = first_slide(content)
    title, table, group = result.shapes
    assert (title.text, table.table.cell(0, 0).text) == ("春", "猫\v犬")
    assert [(run.text, run.hyperlink.address) for run in group.shapes[0].text_frame.paragraphs[0].runs] == [
        ("今ボタン", None),
        ("赤い", "https://example.com"),
        ("クリック。", None),
    ]
    assert result.notes_slide.notes_text_frame.text == "感謝"
    assert found(content, SLIDE, "//a:rPr[@lang='ja-JP']/*[1]/@typeface") == ["Yu Gothic"] * 6


def test_a_template_s_prompts_and_fields_are_not_translated():
    number = '<a:fld id="{1}" type="datetime4"><a:t>May</a:t></a:fld>'
    original = edited(saved(deck()[0]), SLIDE, "</a:r>", f"</a:r>{number}")
    assert len(texts("a.pptx", original)) == 1
    assert number.encode() in members(translated("a.pptx", original))[SLIDE]


def test_a_chart_agrees_with_its_workbook():
    presentation, slide = deck()
    data = CategoryChartData()
    data.categories = ["cat", "dog"]
    data.add_series("sales", [1, 2])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, *PLACE, data).chart.chart_title.text_frame.text = "shop"
    chart = first_slide(translated("a.pptx", saved(presentation))).shapes[1].chart
    assert chart.chart_title.text_frame.text == "店" and list(chart.plots[0].categories) == ["猫", "犬"]
    assert [(series.name, series.values) for series in chart.series] == [("売上", (1, 2))]
    sheet = openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob)).active
    assert list(sheet.values) == [(None, "売上"), ("猫", 1), ("犬", 2)]
    without = {name: xml for name, xml in members(saved(presentation)).items() if not name.endswith(".xlsx")}
    assert {"cat", "dog", "sales"} < set(texts("a.pptx", zipped(without)))


def test_diagrams_and_comments():
    text = '<a:p xmlns:a="urn:a"><a:r><a:t>cat</a:t></a:r></a:p>'
    parts = {
        "ppt/diagrams/data1.xml": f"<dataModel><pt><t>{text}</t></pt></dataModel>",
        "ppt/diagrams/drawing1.xml": f"<drawing><txBody>{text}</txBody></drawing>",
        "ppt/comments/comment1.xml": "<cmLst><cm><text>cat</text></cm></cmLst>",
    }
    content = translated("a.pptx", zipped(members(saved(deck()[0])) | parts))
    assert [found(content, name, "//text()") for name in parts] == [["猫"]] * 3
