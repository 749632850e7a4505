from functools import partial

import polib
import pytest

from tsugiki import Translator
from tsugiki.errors import InputError
from tsugiki.formats.translating import Report, translate_file
from tsugiki.memory.building import build_memory
from tsugiki.memory.lookup import Memory
from tsugiki.memory.variables import carry_over, variables
from tsugiki.request.translation import Request


@pytest.fixture(scope="module")
def translator(tiny_models):
    return Translator(tiny_models / "en-ja")


def test_the_report_counts_segments(translator):
    entries = {"She ate an apple. He is a teacher.": "", "He is a teacher.": "", "Dog": "犬"}
    content = "".join(f'msgid "{key}"\nmsgstr "{value}"\n\n' for key, value in entries.items()).encode()
    request = Request((), "auto", "ja", model="en-ja", exact_matches=False)
    done = translator._carry_out(partial(translate_file, "a.po", content, request))
    assert done.report == Report("en", "ja", ["en-ja"], from_memory=0, translated=3, left=1, characters=50)


@pytest.mark.parametrize("source", ["en", "auto"])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "", "no text"),
        ("a.md", "```\ncode\n```\n", "no text"),
        ("a.html", "<img src='a'>", "no text"),
        ("a.md", "# Tsugiki\n\n彼女は `git` でりんごを食べました。\n", "already in"),
        ("a.txt", '{"key": "An apple"}', "JSON"),
        ("a.txt", '<?xml version="1.0"?>\n<book>An apple</book>', "XML"),
        ("a.odt", "An apple", ".odt"),
        ("notes", "%PDF-1.7", "PDF"),
    ],
)
def test_a_message_instead_of_a_file(translator, tmp_path, source, name, content, cause):
    (tmp_path / name).write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        translator.translate_file(tmp_path / name, source, "ja")


@pytest.mark.parametrize(
    ("target", "asked", "expected"),
    [
        ("%sを%sに", "%1$s to %2$s", "%1$sを%2$sに"),
        ("%2$sに%1$sを", "%1$s to %2$s", "%2$sに%1$sを"),
        ("%1$sを%2$sに", "%d to %s", "%dを%sに"),
        ("%2$sに%1$sを", "%d to %s", None),
    ],
)
def test_a_memory_matches_arguments_that_were_numbered(target, asked, expected):
    assert carry_over(variables("%s to %s"), variables(asked), target, "ja") == expected


def test_approved_strings_come_back_as_they_were_approved(translator, monkeypatch):
    approved = {"_Open": "開く(_K)", "Move %s to %s": "%2$sへ%1$sを移動", "Run `ls` now": "今`ls`を実行"}
    memory = Memory(build_memory(approved.items(), "en", "ja"))
    monkeypatch.setitem(vars(translator.catalog.named("en-ja")), "memory", memory)
    content = "".join(f'#, c-format\nmsgid "{key}"\nmsgstr ""\n\n' for key in approved).encode()
    request = Request((), "en", "ja", model="en-ja")
    written, report, _ = translator._carry_out(partial(translate_file, "a.po", content, request))
    assert {entry.msgid: entry.msgstr for entry in polib.pofile(written.decode())} == approved
    assert (report.from_memory, report.translated) == (3, 0)
