"""Writing a file again with a reviewer's corrections."""

import json
from functools import partial
from pathlib import Path

import polib
import pytest

from tsugiki import Translator
from tsugiki.errors import InputError
from tsugiki.formats.format import File
from tsugiki.formats.review.correcting import Verdicts, corrected_file
from tsugiki.formats.review.record import shown_rows
from tsugiki.formats.translating import translate_file
from tsugiki.request.translation import Request

SAMPLES = sorted((Path(__file__).parent / "apps" / "samples").iterdir())
PAGE = (
    '<p>He ran. <b>Tom</b> &amp; I\n read <a href="/a">a <i>book</i></a> <img src="b"> &lt;1&gt; today.</p>'
)
PLURAL = '{"a": "You have {n, plural, one {# dog} other {# dogs}}."}'


@pytest.fixture(scope="module")
def reviewed():
    """Return a file's translation, its rows, and a function that writes it with corrections."""
    translator = Translator()

    def run(name, content, source="en", target="ja"):
        file, request = File(name, content.encode()), Request((), source, target, quality="fast", review=True)
        done = translator._carry_out(partial(translate_file, *file, request))

        def write(corrections, confirmed=()):
            return corrected_file(file, request, None, done.record, Verdicts(corrections, confirmed)).decode()

        return done.content.decode(), shown_rows(done.record), write

    return run


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
def test_every_sentence_of_an_apps_strings_can_be_corrected_and_nothing_else_changes(reviewed, sample):
    translated, rows, write = reviewed(sample.name, sample.read_text("utf-8"))
    same = {number: row["translation"] for number, row in enumerate(rows, 1)}
    assert rows and write({}) == write(same) == translated
    for number, text in same.items():
        written = write({number: f"鬱{text}"})
        assert "鬱" in written or "\\u9b31" in written.lower()


def test_tags_are_numbered_and_may_move(reviewed):
    translated, (first, second), write = reviewed("a.html", PAGE)
    assert second["source"] == "<2>Tom</2> & I read <3>a <4>book</4></3> <5/> <1> today."
    written = '<img src="b"><a href="/a"><i>本</i></a>&amp;&lt;1&gt;&lt;script&gt;<b>トム</b>'
    assert (
        write({2: "<5/><3><4>本</4></3>&<1><script><2>トム</2>"}) == f"<p>{first['translation']}{written}</p>"
    )
    assert write({1: "走った。"}) == translated.replace(first["translation"], "走った。")


@pytest.mark.parametrize(
    ("name", "content", "correction", "message"),
    [
        ("a.md", "Read **it** now.", "読む</1>", "Sentence 1 lacks <1>"),
        ("a.md", "Read **it** now.", "<1>読</1><1>む</1>", "adds <1> </1>"),
        ("a.md", "Read **it** and *this*.", "<1>読<2></1>む</2>", "must not overlap"),
        ("a.md", "Read it now.", "読\nむ", "line break"),
        ("a.json", '{"a": "Hello, {name}!"}', "やあ{名前}", "lacks {name}"),
        ("a.json", '{"a": "Hello, {name}!"}', "やあ{name}{", "brace"),
        ("a.json", PLURAL, "{n, plural, other 犬が#匹}", "out of place"),
        ("a.po", '#, python-format\nmsgid "Copy %s to %d."\nmsgstr ""\n', "%dへ%s", "%s %d in that order"),
        ("a.po", 'msgid "Copy it."\nmsgstr ""\n', "%sを写す", "adds %s"),
    ],
)
def test_a_correction_that_would_break_the_file_is_refused(reviewed, name, content, correction, message):
    with pytest.raises(InputError, match=message):
        reviewed(name, content)[2]({1: correction})


def test_a_correction_never_gives_way_to_the_original_in_silence(reviewed):
    _, _, write = reviewed("a.json", '{"a": "{count}件のファイルがあります。"}', "ja", "en")
    with pytest.raises(InputError, match=r"a\.json: .*'There are files\.' cannot be written"):
        write({1: "There are files."})


def test_a_message_with_branches_is_corrected_whole(reviewed):
    message = "{n, plural, other {犬が#匹います。}}"
    assert json.loads(reviewed("a.json", PLURAL)[2]({1: message})) == {"a": message}


def test_only_an_entry_whose_sentences_are_all_confirmed_loses_its_mark(reviewed):
    _, _, write = reviewed("a.po", 'msgid "He ran."\nmsgstr ""\n\nmsgid "I ran. It is hot."\nmsgstr ""\n')
    assert [entry.fuzzy for entry in polib.pofile(write({2: "走った。"}, [1, 2]))] == [False, True]
    with pytest.raises(InputError, match="no sentence 4"):
        write({}, [4])
