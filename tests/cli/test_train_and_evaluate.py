import contextlib
import importlib.util
import json
import resource
import shutil
import sys

import pytest

from service.harness import Process, environment, eventually, free_port, refusal, tsugiki
from tsugiki.model.manifest import open_model

PAIR = ("-s", "en", "-t", "ja")
QUICK = ("--set", "backends=pbmt", "--set", "preorder=head-final", "--set", "tuner=none")


def test_train_takes_a_recipe_and_settings(fixtures, tmp_path):
    (recipe := tmp_path / "recipe.toml").write_text("lm_order = 3\nseed = 5\n")
    dev = ("--dev", fixtures / "dev.tsv")
    options = ("--out", tmp_path / "m", "--recipe", recipe, "--set", "seed=7", "--stages", tmp_path / "s")
    done = tsugiki("train", fixtures / "corpus.tsv", *PAIR, *QUICK, *dev, *dev, *options)
    assert done.returncode == 0, done.stderr
    manifest = open_model(tmp_path / "m")
    assert (manifest.settings["lm_order"], manifest.settings["seed"]) == (3, 7)
    assert manifest.statistics["dev_pairs"] == 48 and any((tmp_path / "s").iterdir())


def test_a_recipe_and_a_weighted_file_can_be_aligned_without_making_a_model(fixtures, tmp_path):
    (recipe := tmp_path / "recipe.toml").write_text('[[corpora]]\nfiles = "corp*.tsv"\n')
    options = (
        "--recipe",
        recipe,
        "--data",
        fixtures,
        "--weight",
        f"{fixtures / 'dev.tsv'}=3",
        "--align-only",
    )
    done = tsugiki("train", *PAIR, "--out", tmp_path / "m", *options)
    assert done.returncode == 0 and "317 pairs read" in done.stderr, done.stderr
    assert "Aligning:" in done.stderr and "Extracting" not in done.stderr and not (tmp_path / "m").exists()


def test_a_full_disk_leaves_the_old_model_whole(fixtures, tiny_models, tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))

    out = shutil.copytree(tiny_models / "en-ja", tmp_path / "m")
    done = tsugiki("train", fixtures / "corpus.tsv", *PAIR, "--out", out, preexec_fn=fill_disk)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert f"Cannot write {tmp_path}" in done.stderr.splitlines()[-1]
    assert open_model(out) == open_model(tiny_models / "en-ja")


def test_a_bad_setting_is_one_line(fixtures, tmp_path):
    assert "KEY=VALUE" in refusal("train", fixtures / "corpus.tsv", *PAIR, "--out", tmp_path, "--set", "beam")


def test_evaluate_prints_every_metric_and_a_comparison(fixtures, tiny_models):
    system = ("--model", tiny_models / "en-ja", "--preorder", "head-final", "--against", "backend=t2s")
    done = tsugiki("evaluate", fixtures / "dev.tsv", *PAIR, *system)
    assert "en-ja pbmt head-final, on 24 pairs" in done.stdout and "en-ja t2s, on 24 pairs" in done.stdout
    assert all(done.stdout.count(f"{label} ") >= 3 for label in ("BLEU", "RIBES", "TER", "WER", "chrF"))


def test_evaluate_compares_files_of_translations(fixtures, tmp_path):
    references = [line.split("\t")[1] for line in (fixtures / "dev.tsv").read_text("utf-8").splitlines()[1:]]
    (right := tmp_path / "right").write_text("\n".join(references), "utf-8")
    (wrong := tmp_path / "wrong").write_text("\n".join([*references[:2], "違う", *references[3:]]), "utf-8")
    options = ("--translations", right, "--against", f"file={wrong}", "--metrics", "BLEU,wer", "--json")
    found = json.loads(tsugiki("evaluate", fixtures / "dev.tsv", *PAIR, *options).stdout)
    assert (found["bleu"], found["wer"]) == pytest.approx((100, 0)) and "ter" not in found
    assert found["bootstrap"]["bleu"]["difference"] == pytest.approx(100 - found["against"]["bleu"])
    assert [(gain["line"], gain["against"]) for gain in found["gains"]] == [(3, "違う")] and not found[
        "losses"
    ]


@pytest.fixture
def dask_cluster(require, tmp_path):
    require(importlib.util.find_spec("distributed"), "Dask")
    port, dask = free_port(), [sys.executable, "-m", "dask"]
    address, local = (
        f"tcp://127.0.0.1:{port}",
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    worker = [*dask, "worker", address, *local, "--no-nanny", "--nthreads", 2]
    with contextlib.ExitStack() as stack:
        scheduler, *_ = (
            stack.enter_context(Process(command, tmp_path, environment()))
            for command in ([*dask, "scheduler", "--port", port, *local], worker, worker)
        )
        eventually(lambda: scheduler.log.count("Starting worker compute stream") == 2, 60)
        yield address


def test_a_dask_cluster_gives_the_same_model_and_translations(dask_cluster, fixtures, tmp_path):
    from distributed import Client

    corpora = [fixtures / "corpus.tsv"] * 12  # enough for several tasks
    text = "".join(line.split("\t")[0] + "\n" for line in corpora[0].read_text("utf-8").splitlines())
    found = []
    for name, where in (("local", ()), ("dask", ("--scheduler", dask_cluster))):
        done = tsugiki("train", *corpora, *PAIR, *QUICK, "--out", tmp_path / name, *where)
        assert done.returncode == 0, done.stderr
        translated = tsugiki("translate", "--model", tmp_path / name, *where, stdin=text)
        assert translated.stdout.count("\n") == text.count("\n"), translated.stderr
        found.append((open_model(tmp_path / name).checksum, translated.stdout))
    assert found[0] == found[1]
    with Client(dask_cluster) as client:
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(tasks) == 2 and all(tasks.values())
