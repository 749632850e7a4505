import asyncio
import importlib.util
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tsugiki import Translator
from tsugiki.errors import InputError, ModelError
from tsugiki.model.catalog import Catalog, Setup
from tsugiki.model.manifest import file_checksum, part_path, read_manifest, write_manifest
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


def retrain(folder):
    """Put another version of the model in its place, with one of its parts changed too."""
    manifest = read_manifest(folder)
    for part in manifest.checksums:
        with zipfile.ZipFile(part_path(folder, part), "a") as archive:
            archive.comment += b"newer"
        manifest.checksums[part] = file_checksum(part_path(folder, part))
    write_manifest(manifest, folder)


@pytest.mark.parametrize("threads", [0, 1])
def test_a_translator_goes_on_with_a_model_that_was_retrained(tiny_models, tmp_path, threads):
    folder = shutil.copytree(tiny_models / "en-ja", tmp_path / "mine")
    translator = Translator(folder, executor=ThreadPoolExecutor(threads) if threads else None)
    first = translator.catalog.named("mine").version
    retrain(folder)  # before it has loaded anything
    assert translator.translate(APPLE, backend="t2s") == RINGO
    second = translator.catalog.named("mine").version
    retrain(folder)  # and before it has loaded this backend
    assert translator.translate(APPLE, backend="pbmt") == RINGO
    assert first != second


def test_a_catalog_follows_its_folder_but_keeps_a_model_whose_successor_is_damaged(tiny_models, tmp_path):
    catalog = Catalog(Setup((tmp_path,)))
    assert catalog.refreshed() is catalog
    folder = shutil.copytree(tiny_models / "en-ja", tmp_path / "mine")
    assert catalog.refreshed(lambda entry: False) is catalog
    added = catalog.refreshed()
    assert added.route("en", "ja")[0].name == "mine" and added.refreshed() is added

    retrain(folder)
    part = next(folder.glob("lm*.npz"))
    whole = part.read_bytes()
    part.write_bytes(whole[:100])  # as while it is being copied
    kept = added.refreshed()
    assert kept.named("mine") is added.named("mine") and part.name in kept.problems["mine"]
    part.write_bytes(whole)
    mended = kept.refreshed()
    assert mended.named("mine").version != added.named("mine").version and not mended.problems

    shutil.rmtree(folder)
    assert mended.refreshed().route("en", "ja")[0].shipped


def test_only_the_models_last_used_stay_loaded(tiny_models, tmp_path):
    for name in "abc":
        folder = shutil.copytree(tiny_models / "en-ja", tmp_path / name)
        manifest = read_manifest(folder)
        manifest.credits.append(name)
        write_manifest(manifest, folder)
    engines = Engines(Catalog(Setup((tmp_path,))), most=2)
    entries = dict(engines.catalog.entries)

    def run(name):
        method = Method(name, entries[name].version, Options(entries[name].manifest.choose()))
        return engines.run(Job(method, [Segment(APPLE)])).results[0]

    assert all("りんご" in run(name) for name in "abac")
    for name in "abc":
        shutil.rmtree(tmp_path / name)
    engines.refresh()
    assert "りんご" in run("a") and "りんご" in run("c")
    with pytest.raises(ModelError, match="'b'"):
        run("b")


def test_one_text_in_an_unserved_language_is_refused_but_does_not_fail_a_list(translator):
    assert translator.translate(["Привет, мир", APPLE], target="ja") == ["Привет, мир", RINGO]
    with pytest.raises(InputError, match="not served"):
        translator.translate("Привет, мир", target="ja")


def test_the_shipped_models():
    assert "犬" in Translator().translate("I like dogs.", "en", "ja")
    assert "dog" in Translator("ja-en").translate("私は犬が好きです。")


@pytest.mark.parametrize(
    ("arguments", "options", "named"),
    [
        (("Hi",), {}, "target"),
        (([b"Hi"], "en", "ja"), {}, "string"),
        (("Hi", "de", "ja"), {}, "en, ja, zh"),
        (("Hi", "en", "de"), {}, r"Choose from: en, ja\.$"),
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
