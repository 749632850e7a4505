import re
import shutil
import subprocess

import polib
import pytest

from text.stand_in import backwards
from tsugiki.corpus.reading import read_corpus
from tsugiki.errors import InputError
from tsugiki.formats.reading import read_file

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


def catalogue(*messages, flag=""):
    flags = f"#, {flag}-format\n" if flag else ""
    return HEADER + "".join(f'{flags}msgid "{message}"\nmsgstr ""\n\n' for message in messages)


def filled(message, flag, translate):
    """Return what was given to translate, and the msgstr."""
    file = read_file("a.po", catalogue(message, flag=flag).encode(), "en", "ja")
    (text,) = file.texts
    written = file.write([translate(text.text)]).decode()
    return text.text, polib.pofile(written)[0].msgstr, written


@pytest.mark.parametrize(
    ("flag", "message", "sent", "answer", "expected"),
    [
        ("c", "Copied %s to %s", "Copied %1$s to %2$s", "%2$sに%1$sを", None),
        ("c", "Copied %s to %s", "Copied %1$s to %2$s", "%1$sを%2$sに", "%sを%sに"),
        ("objc", "%@ of %@", "%1$@ of %2$@", "%2$@の%1$@", None),
        ("php", "%s of %d", "%1$s of %2$d", "%2$dの%1$s", None),
        ("c", "%.*s at % d", "%2$.*1$s at %3$ d", "%3$ dの%2$.*1$s", None),
        ("c", "%<PRIu64> in %s: %m", "%1$<PRIu64> in %2$s: %m", "%2$sの%1$<PRIu64>：%m", None),
        ("python", "%d files in %s", "%d files in %s", "%d個、%s", None),
        ("python", "%d files in %s", "%d files in %s", "%sの%d個", "%d files in %s"),
        ("python-brace", "{} to {:>3}", "{0} to {1:>3}", "{1:>3}に{0}", None),
        ("python-brace", "{} to {}", "{0} to {1}", "{0}を{1}に", "{}を{}に"),
        ("c", "50 percent of %s", "50 percent of %s", "%sの50%", "%sの50%%"),
        ("c", "50 percent of %s", "50 percent of %s", "50%%s", "50%%%s"),
        ("c", "%d%% or 5 percent", "%d%% or 5 percent", "%d%%か5%です", "%d%%か5%%です"),
        ("c", "half", "half", "50%", "50%%"),
        ("", "half", "half", "50%", None),
        ("gcc-internal", "Use %<a%>", "Use {:~0}a{:~1}", "{:~0}あ{:~1}を", "%<あ%>を"),
        ("java", "Can''t open {0}", "Can't open {0}", "{0}は'だめ'", "{0}は''だめ''"),
        ("", r"caf\303\251 \x41", "café A", "é", None),
        ("", r"Please do not\nclose", "Please do not close", "閉じないで", None),
        ("", "_Open", "Open", "開く", "開く(_O)"),
        ("", "Sa&ve as...", "Save as...", "保存...", "保存(&V)..."),
        ("", "E_xit", "Exit", "終了", "終了(_X)"),
        ("", "Open _recent:", "Open recent:", "最近：", "最近(_R)："),
    ],
)
def test_format_strings_stay_valid(require, flag, message, sent, answer, expected):
    text, msgstr, written = filled(message, flag, lambda _: answer)
    assert (text, msgstr) == (sent, expected or answer)
    require(shutil.which("msgfmt"), "msgfmt")
    subprocess.run(
        ["msgfmt", "--check", "--use-fuzzy", "-o", "-", "-"],
        input=written.encode(),
        check=True,
        capture_output=True,
    )


@pytest.mark.parametrize(
    "message", ["R&D", "Q&A time", "Bad user_name", "Cats & dogs", "&nbsp;a", "_a_ b", "Call _exit()"]
)
def test_what_only_looks_like_a_mnemonic(message):
    assert filled(message, "", str)[0] == message


def test_a_mnemonic_goes_into_an_english_word(translated):
    assert polib.pofile(translated("a.po", 'msgid "猫(&A)"\nmsgstr ""', "ja"))[0].msgstr == "C&at"


@pytest.mark.parametrize(("charset", "escapes"), [("UTF-8", r'\303"\n"\251'), ("ISO-8859-1", r"\351")])
def test_escaped_bytes_are_read_alike_for_training(tmp_path, charset, escapes):
    content = HEADER.replace("UTF-8", charset) + f'msgid "The caf{escapes} \\x41"\nmsgstr ""\n'
    file = read_file("a.po", content.replace('\\n"\\251', '\n"\\251').encode(), "en", "ja")
    (path := tmp_path / "a.po").write_bytes(file.write(["カフェ"]).replace(b"#, fuzzy", b""))
    assert (
        read_corpus([path], "en", "ja").pairs
        == [(file.texts[0].text, "カフェ")]
        == [("The café A", "カフェ")]
    )


def target_of(written):
    return re.findall("<target[^>]*>(.*?)</target>", written)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("%@ likes %@", "%2$@好き%1$@"),
        (
            'Cat <x id="START_LINK_1"/>red dog<x id="CLOSE_LINK"/>',
            '<x id="START_LINK_1"/>犬赤い<x id="CLOSE_LINK"/>猫',
        ),
        ("Cat <ph>&lt;b></ph>dog<ph>&lt;/b></ph>", "<ph>&lt;b></ph>犬<ph>&lt;/b></ph>猫"),
    ],
)
def test_xliff_arguments_and_pairs(translated, source, expected):
    original = first(f"<trans-unit><source>{source}</source></trans-unit>")
    assert target_of(translated("a.xlf", original, rearrange=backwards)) == [expected]


FIXED = '<ph id="1" canReorder="firstNo"/>', '<ph id="2" canReorder="no"/>'


@pytest.mark.parametrize(
    ("attribute", "sources", "expected"),
    [
        ("", [f"{FIXED[0]} likes {FIXED[1]}"], [f"{FIXED[0]}好き{FIXED[1]}"]),
        (
            "",
            ['Cat <sm id="m" translate="no"/>red dog<em startRef="m"/>'],
            ['<sm id="m" translate="no"/>red dog<em startRef="m"/>猫'],
        ),
        (
            "",
            ['Cat<sm id="m" translate="no"/>dog', "Dog", 'dog<em startRef="m"/>cat'],
            ['猫<sm id="m" translate="no"/>dog', 'dog<em startRef="m"/>猫'],
        ),
        (
            'translate="no"',
            ['Cat <mrk translate="yes">dog</mrk>.', "Cat"],
            ['Cat <mrk translate="yes">犬</mrk>.'],
        ),
    ],
)
def test_the_rules_of_xliff_2(translated, attribute, sources, expected):
    segments = "".join(f"<segment><source>{source}</source></segment>" for source in sources)
    original = f'<xliff version="2.0" srcLang="en"><file><unit {attribute}>{segments}</unit></file></xliff>'
    assert target_of(translated("a.xlf", original, rearrange=backwards)) == expected


def test_trados_keeps_its_data_and_its_locks(translated, tmp_path):
    def file(target, conf="Draft"):
        definitions = f'<sdl:seg id="1" conf="{conf}"/><sdl:seg id="2" locked="true"/>'
        return first(
            f'<trans-unit xmlns:sdl="sdl"><source>Cat.&#xB;Dog.</source>{SEGMENTS}'
            f'{target}<mrk mtype="seg" mid="2"/>'
            f"</target><sdl:seg-defs>{definitions}</sdl:seg-defs></trans-unit>"
        )

    done = f'{NEW}<mrk mtype="seg" mid="1">猫。</mrk>'
    assert translated("a.sdlxliff", file('<target><mrk mtype="seg" mid="1"/>')) == file(done)
    (path := tmp_path / "a.sdlxliff").write_text(file(done, "Translated"), encoding="utf-8")
    assert read_corpus([path], "en", "ja").pairs == [("Cat.", "猫。")]


def test_memoq_keeps_its_data_and_its_locks(translated):
    def file(target):
        unit = '<trans-unit xmlns:mq="MQXliff" mq:id="1"{}><source>Cat</source>{}<mq:x/></trans-unit>'
        return first(unit.format("", target) + unit.format(' mq:locked="locked"', "<target/>"))

    assert translated("a.mqxliff", file("<target/>")) == file(f"{NEW}猫</target>")


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("Cat `red dog <https://a.b/c>`_ likes", "好き `犬赤い <https://a.b/c>`_ 猫"),
        ("Cat :ref:`dog <a>` |name| likes", "好き |name| :ref:`犬 <a>` 猫"),
        ("*Cat* *dog* likes ::", "好き *犬* *猫* ::"),
        ("Cat **dog** likes :func:`open`::", ":func:`open` 好き **犬** 猫::"),
        ("Cat B<--red>=I<dog> likes I<red dog>", "I<犬赤い>好きB<--red>=I<dog>猫"),
        ("[a size='red']Cat[/a] likes [red_dog]", "[red_dog]好き[a size='red']猫[/a]"),
    ],
)
def test_the_markup_of_other_tools_still_works(translated, message, expected):
    assert polib.pofile(translated("a.po", catalogue(message), rearrange=backwards))[0].msgstr == expected


def test_angulars_plurals_are_translated_branch_by_branch(translated):
    def message(none, some):
        return f"{{VAR_PLURAL, plural, =0 {{{none}}} other {{{some}}}}}"

    link = '<x id="START_LINK"/>{}<x id="CLOSE_LINK"/>'
    source = message(f"Red {link.format('cat')}", '<x id="INTERPOLATION"/> files')
    output = translated("a.xlf", first(f"<trans-unit><source>{source}</source></trans-unit>"))
    assert target_of(output) == [message(f"赤い{link.format('猫')}", '<x id="INTERPOLATION"/>ファイル')]
