import json
import shutil
import subprocess

import pytest

from service.harness import TSUGIKI, new_sentence, refusal, tsugiki
from tsugiki import Translator
from tsugiki.model.manifest import read_manifest, write_manifest

APPLE, RINGO = "She ate an apple.", "彼女はりんごを食べました。"


def test_each_line_is_answered_before_the_next_is_typed(tiny_models):
    command = [*TSUGIKI, "translate", "--model", tiny_models / "en-ja", "--backend", "t2s"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for line, answer in (
            (f"\ufeff{APPLE}\n", f"{RINGO}\n"),
            ("\n", "\n"),
            (f"{APPLE} {APPLE}\r\n", f"{RINGO}{RINGO}\r\n"),
        ):
            process.stdin.write(line.encode())
            process.stdin.flush()
            assert process.stdout.readline().decode() == answer
        assert process.communicate(APPLE.encode())[0].decode() == f"{RINGO}\n"
    assert process.returncode == 0


def test_a_shift_jis_file_with_details(tiny_models, tmp_path):
    (file := tmp_path / "in.txt").write_text(f"{RINGO}\n\n彼は先生です。\n", "cp932")
    done = tsugiki("translate", file, "--model", tiny_models / "ja-en", "--explain", "--alternatives", 2)
    lines = list(map(json.loads, done.stdout.splitlines()))
    assert [line["text"] for line in lines] == [APPLE, "", "He is a teacher."]
    assert lines[0]["alternatives"] and lines[0]["sentences"][0]["tree"]


def test_many_lines_on_two_workers_keep_their_order(tiny_models, tmp_path):
    lines = [new_sentence().ljust(100) for _ in range(3000)]
    (file := tmp_path / "in.txt").write_text("\n".join(lines))
    done = tsugiki("translate", file, "--model", tiny_models / "en-ja", "--workers", 2)
    assert done.stdout.splitlines() == Translator(tiny_models / "en-ja").translate(lines)


@pytest.mark.parametrize(
    ("arguments", "stdin", "named"),
    [
        (["-s", "fr", "-t", "ja"], "", "en, ja, zh"),
        (["-s", "en"], "", "target"),
        (["missing.txt", "-s", "en", "-t", "ja"], "", "missing.txt"),
        (["--model", "nowhere"], "", "nowhere"),
        (["-s", "en", "-t", "ja"], "1\n\udc8c\udca2\n", "Line 2"),
    ],
)
def test_an_error_is_one_line(arguments, stdin, named):
    assert named in refusal("translate", *arguments, stdin=stdin)


def test_analyze_answers_line_for_line():
    done = tsugiki("analyze", "-s", "en", "--preorder", "head-final", stdin="John hit a ball.\n\nHello.")
    first, empty, _ = (line.lower().split() for line in done.stdout.splitlines())
    assert first.index("john") < first.index("ball") < first.index("hit") and not empty
    rows = [
        line.split("\t") for line in tsugiki("analyze", "-s", "ja", stdin="犬が走る。").stdout.splitlines()
    ]
    assert [(row[1], row[6]) for row in rows if len(row) == 10] == [
        ("犬", "3"),
        ("が", "1"),
        ("走る", "0"),
        ("。", "3"),
    ]


def test_analyze_reads_as_the_model_does(tiny_models, tmp_path):
    folder = shutil.copytree(tiny_models / "ja-en", tmp_path / "ja-en")
    manifest = read_manifest(folder)
    manifest.empty_categories, manifest.endings_apart = False, True
    write_manifest(manifest, folder)
    done = tsugiki("analyze", "-s", "ja", "--format", "tokens", "--model", folder, stdin="本を読む。")
    assert done.stdout == "本 を 読 む 。\n"
