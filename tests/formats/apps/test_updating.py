import json
from pathlib import PurePath

import pytest
import yaml

from service.harness import refusal, tsugiki
from tsugiki import Translator
from tsugiki.corpus.reading import read_corpus
from tsugiki.errors import InputError
from tsugiki.formats.apps.locales import named_language, translated_path

APPLE, RINGO = "She ate an apple.", "彼女はりんごを食べました。"


@pytest.mark.parametrize(
    ("name", "content", "previous", "expected"),
    [
        (
            "en.json",
            '{\n  "a": "Cat",\n  "b": "Dog",\n  "c": {\n    "d": "Wait"\n  },\n  "e": "Open"\n}',
            '{\r\n    "b": "い\\u306c",\r\n    "old": "昔",\r\n    "e": ""\r\n}',
            '{\r\n    "a": "猫",\r\n    "b": "い\\u306c",\r\n    "c": {\r\n      "d": "待つ"\r\n    },'
            '\r\n    "old": "昔",\r\n    "e": "開け"\r\n}',
        ),
        (
            "en.yml",
            "en:\n  a: Cat\n  # New\n  b: |\n    Dog\n  c:\n    one: A cat\n    other: Files\n  d: Wait\n",
            "# Ours\nja:\n    a: ねこ # checked\n    c: # later\n    d:",
            "# Ours\nja:\n    a: ねこ # checked\n    # New\n    b: |\n      犬\n    c:\n"
            "      other: ファイル # later\n    d: 待つ",
        ),
        ("en.yml", "en:\n  a: Cat\n", "ja:\n", "ja:\n  a: 猫\n"),
        ("en.json", '{"a": "Cat"}', "{}", '{"a": "猫"}'),
        ("en.properties", "# Licence\n\na=Cat\nb=Dog\nc=Wait", "b=いぬ", "a=猫\nb=いぬ\nc=待つ"),
        (
            "a.strings",
            '"a" = "Cat";\n\n/* New */\n"b" = "Dog";\n',
            '"a" = "ねこ"; // ok\n',
            '"a" = "ねこ"; // ok\n\n/* New */\n"b" = "犬";\n',
        ),
        (
            "strings.xml",
            '<resources>\n <string name="a" translatable="false">Cat</string>\n <string name="b">Dog</string>'
            '\n <string name="c">Wait</string>\n</resources>',
            '<resources>\n <string name="c">待て</string>\n</resources>',
            '<resources>\n <string name="b">犬</string>\n <string name="c">待て</string>\n</resources>',
        ),
        (
            "en.arb",
            '{"@@locale": "en", "a": "Cat", "@a": {}, "b": "Dog", "@b": {}}',
            '{"@@locale": "ja", "a": "ねこ"}',
            '{"@@locale": "ja", "a": "ねこ", "b": "犬"}',
        ),
    ],
)
def test_only_missing_keys_are_added(rewritten, name, content, previous, expected):
    assert rewritten(name, content, previous=previous) == expected


def test_a_finished_translation_is_left_as_it_is(samples, rewritten):
    for name, content in samples.items():
        if not name.endswith((".ts", ".xcstrings")):
            done = rewritten(name, content)
            assert rewritten(name, content, previous=done, using=pytest.fail) == done


@pytest.mark.parametrize(
    ("previous", "cause"),
    [
        ("de:\n  a: Katze\n", "for the language 'de'"),
        ("ja:\n  a: [", "earlier.yml, line"),
        ("ja: {a: ねこ}", "brackets"),
        ("a: ねこ", "under a language"),
        ("ja:\n  a: ねこ\n", "no anchor"),
    ],
)
def test_an_update_that_would_do_harm_is_refused(rewritten, previous, cause):
    with pytest.raises(InputError, match=cause):
        rewritten("en.yml", "en:\n  a: &a Cat\n  b: *a\n  c: Dog\n", previous=previous)


def test_two_files_are_joined_by_key(samples, rewritten, tmp_path):
    for name, content in samples.items():
        suffix = PurePath(name).suffix
        paths = [tmp_path / f"b{suffix}", tmp_path / f"a{suffix}"]
        paths[0].write_text(rewritten(name, content), "utf-8")
        paths[1].write_text(content, "utf-8")
        if suffix in (".ts", ".xcstrings"):  # what a machine filled in awaits review
            assert read_corpus(paths[:1], "en", "ja").pairs == [("Dog", "いぬ")]
            continue
        pairs = read_corpus(paths, "en", "ja").pairs
        assert {("Good morning", "朝良い"), ("%ld files", "ファイル%ld")} & set(pairs)
        assert not any("example.com" in english or "plural" in english for english, _ in pairs)


@pytest.mark.parametrize(
    ("path", "language", "translated"),
    [
        ("values/strings.xml", "", "values-ja/strings.xml"),
        ("values-night/strings.xml", "", "values-ja-night/strings.xml"),
        ("values-en-rGB/strings.xml", "en", "values-ja/strings.xml"),
        ("en.lproj/Main.strings", "en", "ja.lproj/Main.strings"),
        ("en-US/hr.json", "en", "ja/hr.json"),
        ("devise.en.yml", "en", "devise.ja.yml"),
        ("messages_zh_CN.properties", "zh", "messages_ja.properties"),
        ("sign_in.properties", "", "sign_in_ja.properties"),
        ("Resources.resx", "", "Resources.ja.resx"),
    ],
)
def test_a_name_states_a_language(path, language, translated):
    assert named_language(PurePath(path)) == language
    assert translated_path(PurePath(path), "ja", must_differ=True) == PurePath(translated)


def test_the_existing_pairs_serve_as_the_memory(tiny_models, tmp_path):
    counted = "{n, plural, one {# cat} other {# cats}}"
    english = {"a": "Step 1", "b": "Step 2", "c": APPLE, "d": "Go to $1", "e": "Go to $1"}
    japanese = {"a": "第1段", "d": "$1へ", "f": "{n, plural, other {ねこ#匹}}"}
    (tmp_path / "en.json").write_text(json.dumps(english | {"f": counted, "g": counted}))
    (tmp_path / "ja.json").write_text(json.dumps(japanese))
    tsugiki(
        "translate", tmp_path / "en.json", "--update", tmp_path / "ja.json", "--model", tiny_models / "en-ja"
    )
    added = {"b": "第2段", "c": RINGO, "e": "$1へ", "g": japanese["f"]}
    assert json.loads((tmp_path / "ja.json").read_bytes()) == japanese | added


def test_a_folder_loses_nothing_and_hides_nothing(tiny_models, tmp_path):
    files = {
        "a.en.yml": "en: [",
        "b.en.yml": f"en:\n  a: Cat\n  b: {APPLE}\n",
        "b.ja.yml": "ja:\n  a: ねこ\n",
        "b.de.yml": "de:\n  a: Katze\n",
        "guide.md": APPLE,
        "guide.ja.md": "手で書いた。",
        "package.json": "{}",
        "res/values/strings.xml": f'<resources><string name="a">{APPLE}</string></resources>',
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, "utf-8")
    shares = []
    results = Translator(tiny_models / "en-ja").translate_folder(
        tmp_path, tmp_path, progress=lambda _, share: shares.append(share)
    )
    assert {result.path.name: result.status for result in results} == {
        "a.en.yml": "failed",
        "b.en.yml": "updated",
        "b.de.yml": "skipped",
        "guide.md": "skipped",
        "package.json": "skipped",
        "strings.xml": "written",
    }
    assert shares == sorted(shares) and shares[-1] == 1
    assert yaml.safe_load((tmp_path / "b.ja.yml").read_bytes()) == {"ja": {"a": "ねこ", "b": RINGO}}
    assert RINGO in (tmp_path / "res/values-ja/strings.xml").read_text("utf-8")
    assert all((tmp_path / name).read_text("utf-8") == files[name] for name in files if name != "b.ja.yml")
    done = tsugiki("translate", tmp_path, "--out", tmp_path, "--model", tiny_models / "en-ja")
    assert done.returncode and "a.en.yml, line" in done.stderr and "2 unchanged" in done.stderr
    assert "--out" in refusal("translate", tmp_path, "-t", "ja")
