"""Glossaries, exact matches, files and quality: the same through HTTP, the command line and Python."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from service.harness import TSUGIKI, Server, refusal, tsugiki
from tsugiki import Translator
from tsugiki.errors import InputError
from tsugiki.memory.building import build_memory
from tsugiki.model.manifest import file_checksum, part_path, read_manifest, write_manifest
from tsugiki.model.parts import MEMORY, write_part
from tsugiki.text.reading.markup import DEEPEST_ALLOWED

APPLE, RINGO, FUJI = "She ate an apple.", "彼女はりんごを食べました。", "彼女はふじを食べました。"
UNIT = "Copied 3 files.", "3 件コピーしました。"
XLIFF = (
    '<xliff version="1.2"><file source-language="en" target-language="ja"><body>'
    '<trans-unit id="1"><source>{}</source></trans-unit></body></file></xliff>'
)
FILES = {
    "a.txt": "  {}\n\n",
    "a.md": "# {}\n\n```\ncode\n```\n",
    "a.html": '<p class="x">{}</p>\n',
    "a.srt": "1\n00:00:01,000 --> 00:00:02,000\n{}\n",
    "a.vtt": "WEBVTT\n\n00:01.000 --> 00:02.000\n{}\n",
    "a.po": 'msgid "{}"\nmsgstr ""\n',
    "a.xliff": XLIFF,
}


@pytest.fixture(scope="module")
def model(tiny_models, tmp_path_factory):
    """en-ja, with a memory."""
    folder = shutil.copytree(tiny_models / "en-ja", tmp_path_factory.mktemp("remembering") / "en-ja")
    write_part(part_path(folder, MEMORY), build_memory([UNIT], "en", "ja"), zipfile.ZIP_DEFLATED)
    manifest = read_manifest(folder)
    manifest.checksums[MEMORY] = file_checksum(part_path(folder, MEMORY))
    write_manifest(manifest, folder)
    return folder


@pytest.fixture(scope="module")
def front(model, new_notes):
    with Server(new_notes(), models=model, workers=1, max_depth=DEEPEST_ALLOWED) as server:
        yield server.wait_for_workers(1)


@pytest.fixture(scope="module")
def translator(model):
    return Translator(model)


@pytest.fixture
def terms(tmp_path):
    (file := tmp_path / "terms.csv").write_text("en,ja\napple,ふじ\n", "utf-8")
    return file


@pytest.mark.parametrize("backend", ["t2s", "pbmt"])
def test_a_glossary_holds_for_its_own_request_alone(front, translator, terms, backend):
    for _ in range(2):  # the second time, from the caches
        for glossary, wanted in (({"apple": "ふじ"}, FUJI), (None, RINGO), ({}, RINGO)):
            assert front.translate(APPLE, backend=backend, glossary=glossary)["translatedText"] == wanted
            assert translator.translate(APPLE, backend=backend, glossary=glossary) == wanted
    assert translator.translate(APPLE, backend=backend, glossary=terms) == FUJI


def test_a_glossary_in_a_form_and_on_the_command_line(front, model, terms):
    form = {"q": APPLE, "source": "auto", "target": "ja", "glossary": '{"Apples": "x", "apple": "ふじ"}'}
    assert front.http.post("/translate", data=form).json()["translatedText"] == FUJI
    assert tsugiki("translate", "--model", model, "--glossary", terms, stdin=APPLE).stdout == f"{FUJI}\n"
    assert "source language" in refusal("translate", "-t", "ja", "--glossary", terms)


@pytest.mark.parametrize("glossary", [["apple"], "apple", {"apple": ["x"]}, {"apple": ""}, {"a": "b" * 201}])
def test_a_bad_glossary(front, translator, glossary):
    reply = front.post(APPLE, glossary=glossary)
    assert reply.status_code == 400 and "glossary" in reply.json()["error"]
    with pytest.raises(InputError, match="glossary"):
        translator.translate(APPLE, glossary=glossary)


def test_a_term_survives_a_pivot(front, require):
    require("zh-ja" in front.http.get("/models").text, "The zh-ja model")
    reply = front.translate("我喜欢苹果。", "zh", "en", glossary={"苹果": "big red dog"})
    assert reply["pivot"] == "ja" and "big red dog" in reply["translatedText"]


def test_exact_matches(front, translator, model):
    text, wanted = f"Copied 40 files. {APPLE}", f"40 件コピーしました。{RINGO}"
    reply = front.translate(text, explain=True)
    match, decoded = reply["sentences"]
    assert match["exact_match"] == {"source": UNIT[0], "target": UNIT[1]}
    assert (match["model"], match["backend"]) == ("en-ja", None) and decoded["rules"]
    assert reply["translatedText"] == translator.translate(text) == wanted
    assert tsugiki("translate", "--model", model, stdin=text).stdout == f"{wanted}\n"

    without = front.translate(text, exact_matches=False)["translatedText"]
    assert without == translator.translate(text, exact_matches=False) != wanted
    assert tsugiki("translate", "--model", model, "--no-exact-matches", stdin=text).stdout == f"{without}\n"


def test_the_memory_is_read_without_numba(model):
    code = "import sys, tsugiki.service.server; from tsugiki import Translator\n"
    code += f"assert Translator(sys.argv[1]).translate({UNIT[0]!r}) == {UNIT[1]!r}\n"
    subprocess.run([sys.executable, "-c", code + "assert 'numba' not in sys.modules", model], check=True)


def test_evaluate_leaves_the_memory_out_unless_asked(model, tmp_path):
    (test := tmp_path / "test.tsv").write_text("\t".join(UNIT), "utf-8")
    command = "evaluate", test, "-s", "en", "-t", "ja", "--model", model, "--metrics", "chrf", "--json"
    without = json.loads(tsugiki(*command, "--against", "quality=best").stdout)
    assert without["chrf"] < 50 and "best" in without["against"]["system"] and "best" not in without["system"]
    assert json.loads(tsugiki(*command, "--exact-matches").stdout)["chrf"] == 100


def test_best_quality_uses_both_backends(front, translator, model):
    front.translate(APPLE, explain=True)
    before = front.metric("sentences_total")
    reply = front.translate(APPLE, quality="best", explain=True)
    assert sorted(reply["backend"].split("+")) == ["pbmt", "t2s"] and not reply["cached"]
    assert reply["sentences"][0]["backend"] in ("pbmt", "t2s")
    assert front.metric("sentences_total") == before + 1
    assert reply["translatedText"] == translator.translate(APPLE, quality="best") == RINGO
    assert front.translate(APPLE, quality="best", backend="t2s")["backend"] == "t2s"
    printed = tsugiki("translate", "--model", model, "--quality", "best", "--explain", stdin=APPLE).stdout
    assert json.loads(printed)["steps"][0]["backend"] == reply["backend"]
    assert "default, best" in front.post(APPLE, quality="good").json()["error"]


@pytest.mark.parametrize("tag", ["div", "b"])
def test_the_depth_of_markup_is_a_setting(front, translator, tag):
    def page(depth):
        return f"<{tag}>" * depth + APPLE + f"</{tag}>" * depth

    deepest = page(DEEPEST_ALLOWED)
    wanted = deepest.replace(APPLE, RINGO)
    assert front.translate(deepest, "auto", format="html")["translatedText"] == wanted
    assert translator.translate(deepest, format="html", max_depth=DEEPEST_ALLOWED) == wanted
    assert f"{DEEPEST_ALLOWED} elements" in front.post(page(DEEPEST_ALLOWED + 1), format="html").text


@pytest.mark.parametrize("name", FILES)
def test_each_kind_of_file(front, translator, terms, tmp_path, name):
    (file := tmp_path / name).write_text(FILES[name].format(APPLE))
    found = front.translate_file(name, file.read_bytes(), glossary='{"apple": "ふじ"}').content
    assert found == translator.translate_file(file, glossary=terms)
    if name in ("a.po", "a.xliff"):
        assert APPLE in found.decode() and FUJI in found.decode()
    else:
        assert found.decode() == FILES[name].format(FUJI)


def test_files_on_the_command_line(model, translator, tmp_path):
    (file := tmp_path / "a.po").write_text(FILES["a.po"].format(APPLE))
    assert tsugiki("translate", file, "--model", model).stdout == translator.translate_file(file).decode()
    (file := tmp_path / "a.txt").write_text("She ate an apple and\nhe is a teacher.\n")
    out = tmp_path / "out"
    assert tsugiki("translate", file, "--model", model, "--out", out).returncode == 0
    assert out.read_text("utf-8").splitlines() == [
        translator.translate(" ".join(file.read_text().splitlines()))
    ]
    before = out.read_bytes()
    assert "missing.md" in refusal("translate", tmp_path / "missing.md", "--model", model, "--out", out)
    assert out.read_bytes() == before


@pytest.mark.parametrize("way", ["name", "symlink_to", "hardlink_to", "stdin", "stdout"])
def test_the_source_is_never_written_to(tmp_path, way):
    (file := tmp_path / "a.md").write_text(APPLE)
    out = file
    if way.endswith("link_to"):
        getattr(out := tmp_path / "b.md", way)(file)
    arguments = {"stdin": ["--out", file], "stdout": [file]}.get(way, [file, "--out", out])
    with file.open("a+") as opened:
        streams = {way: opened} if way.startswith("std") else {}
        done = subprocess.run(
            [*TSUGIKI, "translate", "-t", "ja", *arguments], stderr=subprocess.PIPE, **streams
        )
    assert b"being read" in done.stderr and file.read_text() == APPLE
