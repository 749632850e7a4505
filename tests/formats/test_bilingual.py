import polib
import pytest

from text.stand_in import backwards
from tsugiki.corpus.reading import read_corpus
from tsugiki.errors import InputError

HEADER = 'msgid ""\nmsgstr ""\n"Language: ja\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
HEADER += '"Plural-Forms: nplurals=1; plural=0;\\n"\n\n'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_po_changes_only_what_is_untranslated(translated, newline):
    kept = (
        HEADER + '#, fuzzy\nmsgid "Dog"\nmsgstr ""\n"い"\n"ぬ"\n\n#, fuzzy\n#~ msgid "Old"\n#~ msgstr ""\n\n'
    )
    original = (
        '# note\n#: a.c:1\n#| msgid "Cats"\nmsgctxt "cat"\nmsgid ""\n"Red \\"cat\\"\\n"\nmsgstr ""\n\n'
        '#, c-format\nmsgid "One cat"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    )
    expected = (
        '# note\n#: a.c:1\n#, fuzzy\n#| msgid "Cats"\nmsgctxt "cat"\nmsgid ""\n"Red \\"cat\\"\\n"\n'
        'msgstr "赤い「猫」\\n"\n\n'
        '#, fuzzy, c-format\nmsgid "One cat"\nmsgid_plural "%d files"\nmsgstr[0] "%dファイル"\n'
    )
    assert translated("a.po", (kept + original).replace("\n", newline)) == (kept + expected).replace(
        "\n", newline
    )


def test_a_template_gets_its_header(translated):
    template = (
        'msgid ""\nmsgstr "Language: \\nContent-Type: text/plain; charset=CHARSET\\n"\n'
        '"Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;\\n"\n\n'
        'msgid "猫"\nmsgid_plural "犬"\nmsgstr[0] ""'
    )
    catalogue = polib.pofile(translated("a.pot", template, "ja"))
    assert catalogue.metadata == {
        "Language": "en",
        "Content-Type": "text/plain; charset=UTF-8",
        "Plural-Forms": "nplurals=2; plural=(n != 1);",
    }
    assert (catalogue[0].msgstr_plural, catalogue[0].fuzzy) == ({0: "Cat", 1: "Dog"}, True)


def test_printf_arguments_that_change_places_are_numbered(translated):
    output = translated("a.po", '#, c-format\nmsgid "%s likes %d"\nmsgstr ""\n', rearrange=backwards)
    assert polib.pofile(output)[0].msgstr == "%2$d好き%1$s"


def first(units, target=' target-language="ja"'):
    return (
        "<?xml version='1.0'?>\r\n<!DOCTYPE xliff SYSTEM 'absent.dtd'><!-- 猫 -->\r\n"
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">'
        f"<file source-language='en-US'{target}><body>{units}</body></file></xliff>"
    )


NEW = '<target state="needs-review-translation" state-qualifier="mt-suggestion">'
SEGMENTS = '<seg-source><mrk mtype="seg" mid="1">Cat.</mrk> <mrk mtype="seg" mid="2">Dog.</mrk></seg-source>'


@pytest.mark.parametrize(
    ("before", "old", "new"),
    [
        ("\n <source>Cat &amp; dog</source>", "", f"\n {NEW}犬&amp;猫</target>"),
        ("<source>Cat</source>", "<target/>", f"{NEW}猫</target>"),
        ("<source>Cat</source>", "<target state='new'>Cat</target>", f"{NEW}猫</target>"),
        ("<source>Cat</source>", "<target state='new'>ねこ</target>", None),
        ("<source>OK</source>", "<target>OK</target>", None),
        ("<source><![CDATA[<b>Cat</b> dog]]></source>", "", f"{NEW}犬&lt;b&gt;猫&lt;/b&gt;</target>"),
        (
            "<source><g id='1'>Cat</g> likes <x id='2'/></source>",
            "",
            f"{NEW}<x id='2'/>好き<g id='1'>猫</g></target>",
        ),
        (
            '<source><bpt id="1">&lt;b></bpt>Cat<ept id="1">&lt;/b></ept> dog</source>',
            "",
            f'{NEW}犬<bpt id="1">&lt;b></bpt>猫<ept id="1">&lt;/b></ept></target>',
        ),
        (
            f"<source>Cat. Dog.</source>{SEGMENTS}",
            "",
            f'{NEW}<mrk mtype="seg" mid="1">猫。</mrk> <mrk mtype="seg" mid="2">犬。</mrk></target>',
        ),
        (
            f"<source>Cat. Dog.</source>{SEGMENTS}",
            '<target><mrk mtype="seg" mid="1">ねこ</mrk><mrk mtype="seg" mid="2"/></target>',
            f'{NEW}<mrk mtype="seg" mid="1">ねこ</mrk><mrk mtype="seg" mid="2">犬。</mrk></target>',
        ),
    ],
)
def test_xliff_1(translated, before, old, new):
    def file(target):
        return first(
            f"<trans-unit id='a'>{before}{target}<note>Cat</note>"
            "<alt-trans><target/></alt-trans></trans-unit>"
            "<group translate='no'><trans-unit id='b'><source>Cat</source></trans-unit></group>"
        )

    assert translated("a.xlf", file(old), rearrange=backwards) == file(new or old)


def test_xliff_2_is_marked_so_that_training_leaves_it_out(translated, tmp_path):
    def file(language, state, target):
        return (
            f'<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"{language}>'
            f'<file id="f"><unit id="u"><segment{state}>'
            f'<source><pc id="1">Cat</pc> <ph id="2"/></source>{target}'
            "</segment><segment><source>Dog</source><target>いぬ</target></segment></unit></file></xliff>"
        )

    output = translated("a.xliff", file("", ' state="initial"', ""))
    state = ' state="translated" subState="tsugiki:needs-review"'
    assert output == file(' trgLang="ja"', state, '<target><pc id="1">猫</pc><ph id="2"/></target>')
    (tmp_path / "a.xliff").write_text(output, encoding="utf-8")
    assert read_corpus([tmp_path / "a.xliff"], "en", "ja").pairs == [("Dog", "いぬ")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.po", 'msgid "a"\nmsgstr "b\n', "a.po, line 2"),
        ("a.po", 'msgid "a"\n', "line 1: an entry needs"),
        ("a.po", HEADER.replace(": ja", ": de"), "target language 'de'"),
        ("a.xlf", first("", ' target-language="fr"'), "target language 'fr'"),
        ("a.xlf", first("").replace("en-US", "zh"), "source language 'zh'"),
        ("a.xlf", "<xliff>\n<file></xliff>", "a.xlf, line 2: not well-formed"),
        ("a.xlf", "<tmx/>", "not XLIFF"),
        ("a.xlf", '<!DOCTYPE xliff [<!ENTITY e SYSTEM "absent.txt">]><xliff>&e;</xliff>', "entity 'e'"),
        ("a.xlf", first("&nbsp;"), "entity 'nbsp'"),
    ],
)
def test_errors(translated, name, content, cause):
    with pytest.raises(InputError, match=cause):
        translated(name, content)
