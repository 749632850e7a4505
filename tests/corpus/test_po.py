import pytest

from tsugiki.errors import InputError

CATALOGUE = r"""#, fuzzy
msgid ""
msgstr "Language: ja_JP\n"

msgctxt "menu"
msgid "Show the \"big\"\n"
"table"
msgstr "大きな表を"
"表示"

msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d 個のファイル"

#, fuzzy, c-format
msgid "Save"
msgstr "開く"

msgid "Quit"
msgstr ""

#~ msgid "Old"
#~ msgstr "古い"
"""
PAIRS = [
    ('Show the "big" table', "大きな表を表示"),
    ("%d file", "%d 個のファイル"),
    ("%d files", "%d 個のファイル"),
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_catalogue(read, encoding):
    corpus = read("a.po", CATALOGUE, encoding=encoding)
    assert corpus.pairs == PAIRS
    assert corpus.skipped == {"fuzzy or awaiting review": 1, "untranslated": 1, "obsolete": 1}


def test_reversed_and_without_a_declared_language(read):
    assert read("a.po", CATALOGUE.replace("ja_JP", ""), "ja-en").pairs == [pair[::-1] for pair in PAIRS]


def test_line_separator_inside_a_message(read):
    assert read("a.po", 'msgid "Up\u2028down"\nmsgstr "うえした"').pairs == [("Up down", "うえした")]


@pytest.mark.parametrize(
    ("content", "direction", "message"),
    [
        (CATALOGUE, "zh-ja", "no column of 'zh'"),
        ('msgid "menu.open"\nmsgstr "開く"\n', "en-ja", "no column of 'en'"),
        ('msgid "Open"\nnonsense\n', "en-ja", r"a\.po.*line 2"),
    ],
)
def test_refusals(read, content, direction, message):
    with pytest.raises(InputError, match=message):
        read("a.po", content, direction)
