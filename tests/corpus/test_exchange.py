from collections import Counter

import pytest

from tsugiki.corpus.reading import iterate_pairs
from tsugiki.errors import InputError


def tu(*variants):
    body = "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in variants)
    return f"<tu>{body}</tu>\n"


def tmx(*units, prologue=""):
    return f'{prologue}<tmx version="1.4"><header/><body>\n{"".join(units)}</body></tmx>'


def xliff1(units, languages='source-language="en-US" target-language="ja"'):
    namespace = "urn:oasis:names:tc:xliff:document:1.2"
    return f'<xliff xmlns="{namespace}" version="1.2"><file {languages}><body>{units}</body></file></xliff>'


def trans_unit(source, target, state="", rest=""):
    return f"<trans-unit><source>{source}</source><target {state}>{target}</target>{rest}</trans-unit>"


THANKS = tu(
    ("EN-US", "Thank you."), ("fr", "Merci."), ("zh-TW", "謝謝"), ("zh_cn", "谢谢"), ("ja_JP", "どうも")
)


def test_tmx_in_several_languages(read):
    memory = tmx(THANKS, tu(("en", "Yes"), ("de", "Ja")), tu(("en", "No"), ("ja", "")))
    corpus = read("a.tmx", memory, "ja-en")
    assert corpus.pairs == [("どうも", "Thank you.")]
    assert corpus.skipped == {"not in both languages": 1, "untranslated": 1}
    assert read("a.tmx", memory, "zh-ja").pairs == [("谢谢", "どうも")]


@pytest.mark.parametrize("encoding", ["UTF-16", "Shift_JIS", "EUC-JP"])
def test_declared_encodings(read, encoding):
    memory = tmx(
        tu(("en", "Table"), ("ja", "表です")), prologue=f'<?xml version="1.0" encoding="{encoding}"?>'
    )
    assert read("a.tmx", memory, encoding=encoding).pairs == [("Table", "表です")]


@pytest.mark.parametrize(
    ("english", "japanese", "expected"),
    [
        (
            '<bpt i="1">&lt;b></bpt>Save<ept i="1">&lt;/b></ept> it',
            "<hi>保存</hi>する",
            ("Save it", "保存する"),
        ),
        (
            '<ph x="7">%s</ph> of <ph x="8">%s</ph>',
            '<ph x="8">%s</ph>の<ph x="7">%s</ph>',
            ("{ph1} of {ph2}", "{ph2}の{ph1}"),
        ),
        ("Hello <ph>%s</ph> there", "やあ", ("Hello there", "やあ")),
        ("One<ph>&lt;br/></ph>two", "一<ph>&lt;img/></ph>二", ("One two", "一二")),
        ("A <!-- note -->&amp; <![CDATA[<b>]]>\n   c", "あ", ("A & <b> c", "あ")),
    ],
)
def test_inline_codes(read, english, japanese, expected):
    assert read("a.tmx", tmx(tu(("en", english), ("ja", japanese)))).pairs == [expected]


@pytest.mark.parametrize("label", ["Shift_JIS", "windows-31j"])
def test_shift_jis_as_windows_writes_it(read, label):
    pair = ("Step 1: C:\\temp", "手順①：C:\\temp")
    declaration = f'<?xml version="1.0" encoding="{label}"?>'
    memory = tmx(tu(("en", pair[0]), ("ja", pair[1])), prologue=declaration)
    assert read("a.tmx", memory, encoding="cp932").pairs == [pair]


def test_external_entities_and_dtds_are_never_loaded(read, write):
    outside = write("outside.txt", "private words")
    definitions = write("outside.dtd", '<!ENTITY e "private words">')
    unit = tu(("en", "See &e;"), ("ja", "見て"))
    for doctype in (f'[<!ENTITY e SYSTEM "{outside.as_uri()}">]', f'SYSTEM "{definitions.as_uri()}"'):
        with pytest.raises(InputError, match="Entity 'e' not defined"):
            read("a.tmx", tmx(unit, prologue=f"<!DOCTYPE tmx {doctype}>"))
    assert read("a.tmx", tmx(unit, prologue='<!DOCTYPE tmx [<!ENTITY e "this">]>')).pairs == [
        ("See this", "見て")
    ]
    assert len(read("a.tmx", tmx(THANKS, prologue='<!DOCTYPE tmx SYSTEM "tmx14.dtd">')).pairs) == 1


def test_pairs_come_before_the_file_is_read_to_its_end(write):
    path = write("a.tmx", tmx(*[THANKS] * 2000, "<tu></broken>"))
    pairs = iterate_pairs([path], "en", "ja", Counter())
    assert next(pairs) == ("Thank you.", "どうも")
    with pytest.raises(InputError, match=r"a\.tmx, line 2002"):
        list(pairs)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<html/>", "neither TMX nor XLIFF"),
        ("", "line 1: not well-formed"),
        (
            xliff1(trans_unit("Yes", "Oui"), 'source-language="en" target-language="fr"'),
            "not in both languages",
        ),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read("a.xml", content)


def test_xliff_1(read):
    units = [
        trans_unit('<g id="1">Open</g> <x id="2"/>', '<x id="2"/>を<g id="1">開く</g>', 'state="final"'),
        trans_unit(
            "Close", "閉じる", rest="<alt-trans><source>Shut</source><target>閉める</target></alt-trans>"
        ),
        trans_unit("Save", "保存", 'state="needs-review-translation"'),
        trans_unit("Print", "印刷", 'state-qualifier="fuzzy-match"'),
        trans_unit("Quit", "Quit", 'state="needs-translation"'),
        "<trans-unit><source>Cut</source><alt-trans><target>切る</target></alt-trans></trans-unit>",
        '<group translate="no">' + trans_unit("Logo", "ロゴ") + "</group>",
        trans_unit(
            "Stop. Go.",
            '<mrk mtype="seg" mid="1">止まれ。</mrk><mrk mtype="seg" mid="2">行け。</mrk>',
            rest='<seg-source><mrk mtype="seg" mid="1">Stop.</mrk> '
            '<mrk mtype="seg" mid="2">Go.</mrk></seg-source>',
        ),
    ]
    corpus = read("a.xlf", xliff1("".join(units)))
    assert corpus.pairs == [
        ("Open {ph1}", "{ph1}を開く"),
        ("Close", "閉じる"),
        ("Stop.", "止まれ。"),
        ("Go.", "行け。"),
    ]
    assert corpus.skipped == {
        "fuzzy or awaiting review": 2,
        "untranslated": 2,
        "marked as not to be translated": 1,
    }


@pytest.mark.parametrize(
    "languages", ['source-language="en"', 'source-language="en" target-language="en"', ""]
)
def test_script_stands_in_for_undeclared_languages(read, languages):
    assert read("a.xliff", xliff1(trans_unit("Close", "閉じる"), languages), "ja-en").pairs == [
        ("閉じる", "Close")
    ]


def test_xliff_2(read):
    document = """<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0"
      version="2.0" srcLang="ja" trgLang="EN-gb"
      xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0"><file id="f"><unit id="u">
      <mtc:matches><mtc:match ref="#s">
        <source>似た文</source><target>A near match</target>
      </mtc:match></mtc:matches>
      <segment id="s"><source><pc id="1">やあ</pc>、<ph id="2"/></source>
        <target><pc id="1">Hi</pc>,<cp hex="000B"/><ph id="2"/></target></segment>
      <ignorable><source> </source></ignorable>
      <segment state="initial"><source>まだ</source><target>Draft</target></segment>
      <segment><source>次</source></segment>
    </unit></file></xliff>"""
    corpus = read("a.xliff", document)
    assert (corpus.pairs, corpus.skipped) == ([("Hi, {ph1}", "やあ、{ph1}")], {"untranslated": 2})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_control_character_costs_no_unit(read, encoding):
    units = [tu(("en", f"Up&#xB;down\x1e{n}"), ("ja", "上&#11;した")) for n in range(1500)]
    corpus = read("a.tmx", tmx(*units), encoding=encoding)
    assert corpus.pairs == [(f"Up down {n}", "上 した") for n in range(1500)]
