import asyncio
import importlib.util
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tsugiki import Translator
from tsugiki.errors import InputError, ModelError
from tsugiki.model.catalog import Catalog, Setup
from tsugiki.model.manifest import read_manifest, write_manifest
from tsugiki.request.cache import MemoryCache
from tsugiki.request.engines import Engines
from tsugiki.request.jobs import Job, Method
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment

APPLE, RINGO = "She ate an apple.", "彼女はりんごを食べました。"


@pytest.fixture(scope="module")
def translator(tiny_models):
    return Translator(models=tiny_models)


@pytest.fixture(scope="module")
def english(fixtures):
    return [line.split("\t")[0] for line in (fixtures / "corpus.tsv").read_text("utf-8").splitlines()[1:]]


def test_a_string_or_several(translator):
    assert translator.translate(APPLE, "en", "ja") == RINGO
    assert translator.translate(iter([RINGO, ""]), "ja", "en", backend="t2s") == [APPLE, ""]


def test_languages_come_from_the_model_or_the_text(translator, tiny_models):
    assert Translator(tiny_models / "ja-en").translate(RINGO) == APPLE
    (found,) = translator.translations([RINGO], target="en")
    assert (found.text, found.source, found.steps[0].model) == (APPLE, "ja", "ja-en")
    assert found.confidence > 90


def test_it_works_inside_an_event_loop(translator):
    async def use():
        return translator.translate(APPLE, "en", "ja")

    assert asyncio.run(use()) == RINGO


def test_a_batch_threads_and_single_calls_agree(tiny_models, english):
    translator = Translator(tiny_models / "en-ja", cache_megabytes=0)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(translator.translate, english)) == translator.translate(english)
    assert not translator.translations([english[0]])[0].cached


def test_cached_sentences_carry_their_own_numbers(translator):
    first, second = (translator.translations([f"We bought {n} books."], "en", "ja")[0] for n in (41, 52))
    assert second.cached and "41" in first.text and second.text == first.text.replace("41", "52")


def test_the_cache_is_bounded_and_keeps_the_latest():
    cache, keys = MemoryCache(0.1), [str(number).encode() for number in range(1000)]
    asyncio.run(cache.put(dict.fromkeys(keys, "x" * 1000)))
    found = asyncio.run(cache.get(keys))
    assert found[-1] and 50 < len(keys) - found.count(None) < 105


def test_the_version_follows_the_model_and_the_analyzer(tiny_models, tmp_path, require):
    def version(*setup):
        return Catalog(Setup(*setup)).named("en-ja").version

    folder = shutil.copytree(tiny_models / "en-ja", tmp_path / "en-ja")
    original = version((tiny_models,))
    assert version((folder,)) == original
    manifest = read_manifest(folder)
    manifest.systems["t2s"].weights["words"] += 1
    write_manifest(manifest, folder)
    assert version((folder,)) != original
    require(importlib.util.find_spec("stanza"), "Stanza")
    assert version((tiny_models,), "stanza") != original


def test_a_users_model_is_the_default_for_its_pair(tiny_models, tmp_path):
    shutil.copytree(tiny_models / "en-ja", tmp_path / "mine")
    shutil.copytree(tiny_models / "en-ja", tmp_path / ".mine.draft")
    catalog = Catalog(Setup((tmp_path,)))
    assert [entry.name for entry in catalog.route("en", "ja")] == ["mine"]
    assert catalog.route("en", "ja", "en-ja")[0].shipped and ".mine.draft" not in catalog.entries


def test_a_shipped_model_that_was_let_go_after_warming_up_opens_again(tiny_models, tmp_path):
    folder = shutil.copytree(tiny_models / "en-ja", tmp_path / "en-ja")
    engines = Engines(Catalog(Setup((folder,))))
    engines.warm_up(keep_shipped=False)
    shutil.rmtree(folder)
    for name, text, word in (("en-ja", APPLE, "りんご"), ("ja-en", "私は犬が好きです。", "dog")):
        entry = engines.catalog.named(name)
        job = Job(Method(name, entry.version, Options(entry.manifest.choose())), [Segment(text)])
        assert word in engines.run(job).results[0]


def test_the_shipped_models():
    assert "犬" in Translator().translate("I like dogs.", "en", "ja")
    assert "dog" in Translator("ja-en").translate("私は犬が好きです。")


@pytest.mark.parametrize(
    ("arguments", "options", "named"),
    [
        (("Hi",), {}, "target"),
        (([b"Hi"], "en", "ja"), {}, "string"),
        (("Hi", "de", "ja"), {}, "en, ja, zh"),
        (("Hi", "en", "ja"), {"backend": "neural"}, "t2s, pbmt"),
        (("\ud83d", "ja", "ja"), {}, "surrogate"),
    ],
)
def test_bad_input(translator, arguments, options, named):
    with pytest.raises(InputError, match=named):
        translator.translate(*arguments, **options)


def test_a_missing_model(tmp_path):
    with pytest.raises(ModelError, match="en-ja"):
        Translator(tmp_path / "nothing")


def test_translating_imports_neither_training_nor_pytorch():
    code = "import sys, tsugiki; assert 'numpy' not in sys.modules\n"
    code += "tsugiki.Translator('en-ja').translate('Hi')\n"
    code += "assert not {'torch', 'stanza', 'tsugiki.training', 'fastapi'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_onnx_runtime_is_told_not_to_send_telemetry(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    code = "import os, sys, tsugiki; print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["1", "False"]
