import json
import plistlib
from xml.etree import ElementTree

import javaproperties
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from tsugiki.errors import InputError
from tsugiki.formats.apps.android import parse_android
from tsugiki.formats.apps.apple import parse_strings
from tsugiki.formats.apps.keyed.members import leaves
from tsugiki.formats.apps.prose import is_prose
from tsugiki.formats.format import File
from tsugiki.formats.reading import read_file
from tsugiki.text.document import read_document
from tsugiki.text.rendering import Link, Rendering

KEYED = [
    "strings.xml",
    "Localizable.strings",
    "Localizable.stringsdict",
    "en.json",
    "app_en.arb",
    "messages.json",
    "en.yml",
    "messages.properties",
    "Resources.resx",
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("name", KEYED)
def test_the_identity_gives_the_same_file(samples, rewritten, name, newline):
    content = samples[name].replace("\n", newline)
    assert rewritten(name, content, "en", "en", using=str) == content


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        (
            "strings.xml",
            [
                'tools:locale="ja"',
                'translatable="false">Cat Shop<',
                ">朝良い</string> <!-- short -->",
                ">%2$d今%1$s送る<",
                '<xliff:g id="brand">Cat Shop</xliff:g>、<b>ここ</b>クリック',
                '<xliff:g id="who">%2$s</xliff:g>今<xliff:g id="what">%1$s</xliff:g>送る',
                "<![CDATA[<i>ここ</i>クリック]]>",
                "\\n送る&amp;入力",
                ">https://example.com/cat<",
                ">@string/greeting<",
                '"theme_key">dog<',
                '<!-- A count -->\n        <item quantity="other">ファイル%d</item>\n',
                "<item>犬</item>",
            ],
            '"one"',
        ),
        (
            "Localizable.strings",
            ['"朝良い"; // short', '"%2$lld今%1$@送る";', 'escapes = "待つ。\\n', '"Cat" = "猫";'],
            "Send",
        ),
        ("Resources.resx", ["{0:N2}開け(&amp;O)", ">Cat Shop<", ">Return<", ">Button<", "Open the"], "Good"),
        ("messages.json", ['"$2今$WHAT$送る"', "// Chrome", "Open the shop", '"example": "Cat"'], "Good"),
        (
            "app_en.arb",
            ['"@@locale": "ja"', '"{count, plural, other{ファイル{count}送る}}"', "Open the shop"],
            "Good",
        ),
        (
            "en.yml",
            ["# The shop's strings\n\nja:\n", ": 朝良い # short", "wait: '待つ'", "letter: |"],
            "one:",
        ),
        (
            "shop.ts",
            [
                'language="ja"',
                '"unfinished">%1開け(&amp;O)<',
                '"unfinished">\n            <numerusform>ファイル%n送る</numerusform>\n'
                "        </translation>",
                "<translation>いぬ<",
                '"vanished"></',
            ],
            "猫",
        ),
    ],
)
def test_only_the_words_change(samples, rewritten, name, present, absent):
    written = rewritten(name, samples[name])
    assert [part for part in present if part not in written] == [] and absent not in written


def test_json(samples, rewritten):
    assert json.loads(rewritten("en.json", samples["en.json"])) == {
        "greeting": "朝良い",
        "menu": {"moved": "$t(menu.cat)今{{what}}送る", "pets": ["猫", "犬"], "size": 1.5},
        "file_other": "ファイル{{count}}",
        "kinds": {"cat": "猫", "other": "犬"},
        "site": "https://example.com/cat",
        "date": "MMM d, yyyy",
        "colour": "#ff0000",
    }


def test_yaml(samples, rewritten):
    strings = yaml.safe_load(rewritten("en.yml", samples["en.yml"]))["ja"]
    assert strings["menu"] == {
        "wait": "待つ",
        "moved": "今%{what}送る",
        "pets": ["猫", "犬"],
        "open": True,
        "order": [":year", "犬"],
    }
    assert strings["files"] == {"zero": "待つ", "other": "ファイル%{count}"}
    assert [strings[key] for key in ("letter", "folded", "date")] == [
        "朝良い。\n\n感謝。\n",
        "朝良い。",
        "%B %d, %Y",
    ]


def test_properties_keep_their_encoding(samples, rewritten):
    written = rewritten("messages.properties", samples["messages.properties"])
    assert written.isascii() and javaproperties.loads(written) == {
        "greeting": "朝良い",
        "moved": "''{1}''今{0}送る",
        "long key": "ここクリック",
        "files": "{0,choice,1#猫|1<ファイル{0}}",
        "site": "https://example.com/café",
        "empty": "",
    }
    assert rewritten("messages.properties", "# café\na=Cat") == "# café\na=猫"


def test_apple_strings_stay_in_utf_16():
    file = read_file("a.strings", '"a" = "Cat";'.encode("utf-16"), "en", "ja")
    assert file.write(["猫"]) == '"a" = "猫";'.encode("utf-16")


def test_a_string_dictionary(samples, rewritten):
    name = "Localizable.stringsdict"
    assert plistlib.loads(rewritten(name, samples[name]).encode())["files"] == {
        "NSStringLocalizedFormatKey": "%#@count@送る",
        "count": {
            "NSStringFormatSpecTypeKey": "NSStringPluralRuleType",
            "NSStringFormatValueTypeKey": "ld",
            "zero": "待つ",
            "other": "ファイル%ld",
        },
    }


def test_a_string_catalog_gains_a_language(samples, rewritten):
    name = "Localizable.xcstrings"
    written = rewritten(name, samples[name])
    strings = json.loads(written)["strings"]
    added = {key: string.get("localizations", {}).get("ja") for key, string in strings.items()}
    assert added["Cat"] == {"stringUnit": {"state": "needs_review", "value": "猫"}} and not added["Cat Shop"]
    assert added["Dog"]["stringUnit"] == {"state": "translated", "value": "いぬ"}
    assert added["Send %@ now %lld"]["stringUnit"]["value"] == "%2$lld今%1$@送る"
    assert list(strings["Send %@ now %lld"]["localizations"]) == ["de", "ja", "zh-Hans"]
    assert list(added["files"]["substitutions"]["count"]["variations"]["plural"]) == ["other"]
    assert rewritten(name, written) == written


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "ja.json",
            '{"a_other": "{{count}}件", "b": 1}',
            '{"a_one": "{{count}} entry","a_other": "{{count}} entries", "b": 1}',
        ),
        (
            "ja.yml",
            "ja:\n  a:\n    # A count\n    other: '%{count}件'\n",
            "en:\n  a:\n    # A count\n    one: '%{count} entry'\n    other: '%{count} entries'\n",
        ),
        (
            "strings.xml",
            '<resources><plurals name="a">\n <item quantity="other">%d件</item>\n</plurals></resources>',
            '<resources><plurals name="a">\n <item quantity="one">%d entry</item>\n'
            ' <item quantity="other">%d entries</item>\n</plurals></resources>',
        ),
        (
            "a.ts",
            '<TS><message numerus="yes"><source>%n件</source></message></TS>',
            '<TS language="en"><message numerus="yes"><source>%n件</source><translation type="unfinished">'
            "<numerusform>%n entry</numerusform><numerusform>%n entries</numerusform>"
            "</translation></message></TS>",
        ),
    ],
)
def test_english_gets_both_of_its_forms(rewritten, name, content, expected):
    assert rewritten(name, content, "ja", "en", using={"47件": "47 entries"}.get) == expected


def test_icu_messages_in_bilingual_files(rewritten):
    catalogue = 'msgid "Send {n, plural, one {cat} other {files}}"\nmsgstr ""\n'
    assert 'msgstr "{n, plural, other {ファイル送る}}"' in rewritten("a.po", catalogue)
    count = '<x id="INTERPOLATION"/>'
    angular = '<xliff><file><trans-unit id="a"><source>{}</source></trans-unit></file></xliff>'.format
    bold = '<x id="START_BOLD_TEXT"/>files<x id="CLOSE_BOLD_TEXT"/>'
    written = rewritten("a.xlf", angular(f"{{VAR_PLURAL, plural, one {{cat}} other {{{count} {bold}}}}}"))
    assert (
        f">{{VAR_PLURAL, plural, other {{{bold.replace('files', 'ファイル')}{count}}}}}</target>" in written
    )
    message = angular(f"{{VAR_PLURAL, plural, other {{{count}件}}}}")
    file = read_file("a.xlf", message.encode(), "ja", "en")
    document = read_document(file.texts[0].text, "ja", "en", "html")
    renderings = [
        Rendering([sentence[0], "entries"], [Link(0, 1, 0), Link(1, 2, 1)]) for sentence in document.sentences
    ]
    assert (
        f"one {{{count} entry}} other {{{count} entries}}"
        in file.write([document.write(renderings)]).decode()
    )


def test_percentages_are_no_directives_to_android(rewritten):
    written = rewritten(
        "a.xml", '<resources><string name="a">Cat</string></resources>', using=lambda _: "5%か9%"
    )
    assert ElementTree.fromstring(written)[0].attrib == {"name": "a", "formatted": "false"}


def _only_value(parse):
    return lambda written: next(leaves(parse(File("a", written.encode())).root)).value.text


_READ_BACK = [
    ("en.json", '{"a": "Cat"}', lambda written: json.loads(written)["a"]),
    ("en.properties", "a Cat", lambda written: javaproperties.loads(written)["a"]),
    ("a.strings", '"a" = "Cat";', _only_value(parse_strings)),
    ("a.xml", '<resources><string name="a">Cat</string></resources>', _only_value(parse_android)),
    *(
        ("en.yml", content, lambda written: yaml.safe_load(written)["a"])
        for content in ("a: Cat # b", "a: 'Cat'", "{a: Cat, b: 1}", "a: |-\n  Cat\nb: 1", "a: >-\n  Cat\n")
    ),
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from([*"猫😀 \n\t\\\"'<&#:,=@?-[{*!\u2028", "no", "1", "]]>"]), min_size=1).map(
        "".join
    )
)
def test_any_translation_reads_back_as_it_was_written(rewritten, translation):
    for name, content, read in _READ_BACK:
        written = rewritten(name, content, using=lambda _: translation)
        # A block's header says whether it ends in a line end.
        assert read(written) == translation or (
            "-\n" in content and read(written) == translation.rstrip("\n")
        )


def test_what_is_prose():
    words = [
        "OK",
        "Add",
        "Adds",
        "sign-in",
        "May",
        "Loading...",
        "e.g.",
        "1st",
        "%d of %d",
        "Yes/No",
        "保存",
        "24-hour",
    ]
    others = [
        "a@b.co",
        "/help/{id}",
        "#FFF",
        "user_id",
        "darkMode",
        "logo.png",
        "12px",
        "en-US",
        "%1$s: %2$s",
    ]
    others += [
        "yyyy-MM-dd'T'HH:mm",
        "h:mm a",
        "%Y年%m月%d日",
        "yyyy年M月d日",
        "?attr/title",
        "true",
        "—",
        "{{name}}",
    ]
    assert [text for text in words + others if is_prose(text, "label")] == words


_BOMB = "en:\n  a0: &a0 [x, x]\n" + "".join(
    f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30)
)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("app.ts", "export const cat = 'Cat';", "TypeScript"),
        ("package.json", '{"name": "shop", "description": "A cat shop"}', "file of settings"),
        ("a.json", '{"name": "Shop", "version": "1.0.0", "scripts": {"a": "run it"}}', "file of settings"),
        ("a.json", '{"port": 80, "host": "localhost", "debug": true}', "few of its values"),
        ("a.json", '[{"a": "Cat"}]', "a list"),
        ("ci.yml", "name: Run the tests\non: push\njobs: {}", "file of settings"),
        ("gradle.properties", "a=Cat", "file of settings"),
        ("main.xml", '<LinearLayout text="Cat"/>', "<LinearLayout>"),
        ("a.resx", "<root><b>Cat</b></root>", "not a .NET"),
        ("a.xcstrings", '{"a": "Cat"}', "not an Xcode"),
        ("a.strings", '"a" = "Cat";\n"b" = "Dog"\n', "line 2"),
        ("en.json", '{"a": "Cat",\n"b" "Dog"}', "line 2"),
        ("en.yml", "en:\n  a: [Cat\n", "line 3"),
        ("en.properties", "a=Cat\nb=\\u12", "line 2"),
        ("a.yml", "de:\n  a: Katze\n", "source language 'de'"),
        ("a.yml", "en:\n  a: Cat\nja:\n  a: 猫\n", "several languages"),
        ("a.xml", '<!DOCTYPE r [<!ENTITY a "b">]><resources/>', "entity"),
        pytest.param("en.yml", _BOMB, "aliases expand", id="aliases"),
        pytest.param("en.yml", "a: " + "[" * 100_000, "(?:100 levels|nesting depth)", id="deep YAML"),
        pytest.param("en.json", '{"a":' * 100_000, "100 levels", id="deep JSON"),
    ],
)
def test_a_file_is_refused_with_its_name_and_the_cause(name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read_file(name, content.encode(), "en", "ja")
