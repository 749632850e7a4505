import io
import random

import docx
import pytest
from lxml import etree

from formats.office.handling import found, members, saved, texts, translated, zipped
from text.stand_in import backwards, careless

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
NAMESPACES = f'xmlns:w="{W}" xmlns:mc="urn:mc" xmlns:wp="urn:wp" xmlns:v="urn:v" xmlns:r="urn:r"'
BODY = "word/document.xml"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{step}"/></w:r>' for step in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{separate}{result}{end}"


def document(*paragraphs, **others):
    body = "".join(f"<w:p>{paragraph}</w:p>" for paragraph in paragraphs)
    return zipped({BODY: f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>", **others})


def shown(content, path="//w:t", name=BODY):
    return "".join(found(content, name, f"{path}/text()"))


def test_every_story_is_translated_and_marked_as_japanese():
    original = docx.Document()
    original.add_comment(original.add_paragraph("cat").runs, "thanks", author="A")
    original.add_table(1, 1).cell(0, 0).text = "dog"
    original.sections[0].header.paragraphs[0].text = "spring"
    original.sections[0].footer.paragraphs[0].text = "station"
    content = translated("a.docx", saved(original))
    result = docx.Document(io.BytesIO(content))
    section = result.sections[0]
    assert [result.paragraphs[0].text, result.tables[0].cell(0, 0).text] == ["猫", "犬"]
    assert [section.header.paragraphs[0].text, section.footer.paragraphs[0].text] == ["春", "駅"]
    assert [comment.text for comment in result.comments] == ["感謝"]
    assert result.core_properties.language == "ja-JP"
    for name, path in ((BODY, "//w:r[w:t='猫']"), ("word/styles.xml", "//w:rPrDefault")):
        assert found(content, name, f"{path}/w:rPr/*/@w:eastAsia") == ["Yu Gothic", "ja-JP"]


@pytest.mark.parametrize("story", ["footnote", "endnote"])
def test_a_note_and_its_reference(story):
    reference = f'<w:r><w:{story}Reference w:id="2"/></w:r>'
    note = f'<w:{story} w:id="2"><w:p><w:r><w:{story}Ref/></w:r>{run(" spring")}</w:p></w:{story}>'
    notes = {f"word/{story}s.xml": f"<w:{story}s {NAMESPACES}>{note}</w:{story}s>"}
    content = translated(
        "a.docx", document(run("cat") + reference + run(" likes dog"), **notes), "en", backwards
    )
    assert shown(content, f"//w:{story}Reference/preceding::w:t") == "犬好き猫"
    assert shown(content, f"//w:{story}Ref/following::w:t", f"word/{story}s.xml") == " 春"


def test_formatting_follows_a_word_that_is_split_over_runs():
    paragraph = (
        f'{run("Cli")}<w:proofErr w:type="spellStart"/>{run("ck the ", "<w:noProof/>")}{run("r", "<w:b/>")}'
        f'<w:bookmarkStart w:id="0" w:name="_GoBack"/><w:bookmarkEnd w:id="0"/>'
        + run("ed", '<w:b/><w:lang w:val="en-GB"/>').replace("<w:r>", '<w:r w:rsidR="00A1">')
        + run(" button now.")
    )
    content = translated("a.docx", document(paragraph), "en", backwards)
    assert shown(content) == "今ボタン赤いクリック。" and shown(content, "//w:r[w:rPr/w:b]/w:t") == "赤い"
    assert found(content, BODY, "//w:bookmarkEnd/preceding::w:bookmarkStart/@w:name") == ["_GoBack"]


@pytest.mark.parametrize(
    ("wrapped", "path"),
    [
        (f'<w:hyperlink r:id="rId9">{run("red")}</w:hyperlink>', "//w:hyperlink[@r:id='rId9']//w:t"),
        (f'<w:ins w:id="1" w:author="A">{run("red")}</w:ins>', "//w:ins//w:t"),
        (f"<w:sdt><w:sdtPr/><w:sdtContent>{run('red')}</w:sdtContent></w:sdt>", "//w:sdt[w:sdtPr]//w:t"),
        (field('HYPERLINK "https://example.com"', run("red")), "//w:t[count(preceding::w:fldChar) = 2]"),
        (
            f'<w:commentRangeStart w:id="1"/>{run("red")}<w:commentRangeEnd w:id="1"/>',
            "//w:t[preceding::w:commentRangeStart and following::w:commentRangeEnd]",
        ),
    ],
)
def test_a_pair_goes_around_the_translation_of_its_words(wrapped, path):
    content = translated("a.docx", document(run("Click ") + wrapped + run(" button now.")), "en", backwards)
    assert shown(content) == "今ボタン赤いクリック。" and shown(content, path) == "赤い"


def test_fields_deletions_symbols_and_values_stay():
    kept = [
        field("REF dog", run("dog")),
        f'<w:fldSimple w:instr="TITLE">{run("dog")}</w:fldSimple>',
        '<w:del w:id="1" w:author="A"><w:r><w:delText>dog</w:delText></w:r></w:del>',
        run("dog", '<w:rFonts w:ascii="Wingdings"/>'),
        run("dog", '<w:rStyle w:val="VerbatimChar"/>'),
        f"<w:sdt><w:sdtPr><w:dropDownList/></w:sdtPr><w:sdtContent>{run('dog')}</w:sdtContent></w:sdt>",
    ]
    original = document(*(run("cat ") + each + run(" came") for each in kept))
    content = translated("a.docx", original)
    assert all(each.encode() in members(content)[BODY] for each in kept)
    assert shown(content).count("猫") == len(kept) and "犬" not in shown(content)


def test_a_table_of_contents_is_translated_but_for_its_pages():
    opening, closing = field("TOC", "|").split("|")
    entry = f"<w:hyperlink>{run('spring')}<w:r><w:tab/></w:r>{field('PAGEREF a', run('iv'))}</w:hyperlink>"
    content = translated("a.docx", document(opening + entry, entry + closing), "en", backwards)
    assert shown(content, "//w:hyperlink//w:t") == "春iv春iv"
    steps = "begin separate begin separate end begin separate end end"
    assert found(content, BODY, "//@w:fldCharType") == steps.split()


def test_tabs_and_breaks_keep_their_order():
    paragraph = "<w:r><w:t>cat</w:t><w:tab/><w:t>dog</w:t><w:br/><w:t>spring</w:t></w:r>"
    content = translated("a.docx", document(paragraph), "en", backwards)
    order = [
        node.text or etree.QName(node).localname for node in found(content, BODY, "//w:t|//w:tab|//w:br")
    ]
    assert order == ["猫", "tab", "犬", "br", "春"]


def test_both_branches_of_a_text_box_and_a_watermark():
    box = f"<w:txbxContent><w:p>{run('dog')}</w:p></w:txbxContent>"
    branches = (
        f'<mc:Choice><wp:anchor>{box}</wp:anchor></mc:Choice><mc:Fallback>{box}<v:textpath string="spring"/>'
    )
    shape = f"<w:r><mc:AlternateContent>{branches}</mc:Fallback></mc:AlternateContent></w:r>"
    content = translated("a.docx", document(run("red ") + shape + run("cat")))
    assert (
        shown(content, "//w:txbxContent//w:t") == "犬犬"
        and shown(content, "//w:body/w:p/w:r/w:t") == "赤い猫"
    )
    assert found(content, BODY, "//v:textpath/@string") == ["春"]


def test_phonetic_guides_do_not_leak():
    ruby = f"<w:r><w:ruby><w:rt>{run('ねこ')}</w:rt><w:rubyBase>{run('猫')}</w:rubyBase></w:ruby></w:r>"
    formula = field(r"EQ \* jc2 \o\ad(\s\up 9(いぬ),犬)", "")
    original = document(ruby + run("は") + formula + run("が好き", '<w:rFonts w:hint="eastAsia"/>'))
    assert texts("a.docx", original, "ja") == ["猫は犬が好き"]
    content = translated("a.docx", original, "ja")
    assert shown(content).lower() == "cat dog likes" and "いぬ".encode() not in members(content)[BODY]
    assert found(content, BODY, "//w:lang/@w:val") == ["en-US"]


def test_numbers_survive_superscripts_and_tracked_changes():
    raised = '<w:vertAlign w:val="superscript"/>'
    change = f"<w:del><w:r><w:delText>23</w:delText></w:r></w:del><w:ins>{run('24')}</w:ins>"
    original = document(
        run("cat 10") + run("3", raised), run("dog 20") + change, run("1") + run("st", raised) + run(" cat")
    )
    content = translated("a.docx", original, "en", backwards)
    assert shown(content, "//w:p[1]//w:t").replace(" ", "") == "103猫"
    assert shown(content, "//w:p[1]/w:r[.//w:vertAlign]/w:t") == "3" and "2024" in shown(
        content, "//w:ins//w:t"
    )
    assert texts("a.docx", original)[2] == "1st cat"
    area = translated("a.docx", document(run("cat 25 m") + run("2", raised) + run(" dog")), "en", backwards)
    assert "25 m2" in shown(area)


def test_a_bound_control_changes_its_store():
    binding = '<w:sdtPr><w:dataBinding w:xpath="/ns0:cover[1]/ns0:title[1]"/></w:sdtPr>'
    control = f"<w:sdt>{binding}<w:sdtContent>{run('cat')}</w:sdtContent></w:sdt>"
    store = {"customXml/item1.xml": "<cover><title>cat</title><key>cat</key></cover>"}
    content = translated("a.docx", document(control, **store))
    assert found(content, "customXml/item1.xml", "/cover/*/text()") == ["猫", "cat"]


def test_a_japanese_font_is_kept_and_properties_stay_in_order():
    own = '<w:rStyle w:val="A"/><w:rFonts w:eastAsia="ＭＳ 明朝"/><w:b/><w:rPrChange w:id="1"/>'
    content = translated("a.docx", document(run("cat", own), run("dog", '<w:rStyle w:val="A"/><w:b/>')))
    names = [etree.QName(node).localname for node in found(content, BODY, "//w:rPr/*")]
    assert " ".join(names) == "rStyle rFonts b lang rPrChange rStyle rFonts b lang"
    assert found(content, BODY, "//w:rFonts/@w:eastAsia") == ["ＭＳ 明朝", "Yu Gothic"]


def test_text_stays_text_whatever_the_prefix():
    original = zipped({BODY: f'<document xmlns="{W}"><body><p><r><t>cat</t></r></p></body></document>'})
    content = translated("a.docx", original, wording={"cat": "&lt;x:b/&gt; &amp;\x0c猫"})
    assert shown(content, "//x:t") == "<x:b/> & 猫"


def random_content(generator, ids, depth=0):
    pieces = []
    for _ in range(generator.randint(1, 6)):
        kind, number = generator.randrange(9), next(ids)
        if kind < 4 or depth > 2:
            words = " ".join(generator.choices(["cat", "dog", "12", "red.", "(now", "shop)", ""], k=3))
            pieces.append(run(words, generator.choice(["", "<w:b/>", '<w:vertAlign w:val="subscript"/>'])))
        elif kind == 4:
            pieces.append(
                f'<w:r><w:{generator.choice(["tab", "footnoteReference", "drawing"])} w:id="{number}"/></w:r>'
            )
        elif kind == 5:
            pieces.append(field(generator.choice(["PAGE", "HYPERLINK a"]), run("cat")))
        elif kind == 6:  # it may overlap the others
            pieces.insert(generator.randint(0, len(pieces)), f'<w:bookmarkStart w:id="{number}"/>')
            pieces.append(f'<w:bookmarkEnd w:id="{number}"/>')
        else:
            tag = generator.choice(["hyperlink", "ins"])
            pieces.append(f'<w:{tag} w:id="{number}">{random_content(generator, ids, depth + 1)}</w:{tag}>')
    return "".join(pieces)


def test_every_code_survives_a_careless_translation():
    generator, ids = random.Random(1), iter(range(10**6))
    original = document(*(random_content(generator, ids) for _ in range(300)))
    content = translated("a.docx", original, "en", careless(generator))
    for path in ("//@w:id", "//@w:fldCharType", "//w:instrText/text()"):
        assert sorted(found(content, BODY, path)) == sorted(found(original, BODY, path))
    started = set()
    for mark in found(content, BODY, "//w:bookmarkStart|//w:bookmarkEnd"):
        assert mark.tag.endswith("End") == (mark.get(f"{{{W}}}id") in started)
        started.add(mark.get(f"{{{W}}}id"))
    steps = "".join(step[0] for step in found(content, BODY, "//@w:fldCharType"))
    assert not steps.replace("bse", "").replace("bse", "")  # a field may move into a link's words
