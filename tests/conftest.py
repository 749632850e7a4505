"""Fixtures that every part's tests share."""

import os
from pathlib import Path

import pytest

import tsugiki  # noqa: F401  (it turns ONNX Runtime's telemetry off, before any test imports that)


@pytest.fixture(scope="session", autouse=True)
def no_stored_data(tmp_path_factory):
    """Keep every test, and every process that one starts, from the user's own memories and glossaries."""
    folder = tmp_path_factory.mktemp("data")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(folder))
        patch.setenv("TSUGIKI_DATABASE_URL", f"sqlite:///{folder}/unused.db")
        patch.delenv("TSUGIKI_OWNER", raising=False)
        yield
    assert not list(folder.rglob("*.db")), "a test that stores something must name a database of its own"


@pytest.fixture(scope="session")
def fixtures():
    """The folder of corpus.tsv and dev.tsv: simple English and Japanese sentences, made from templates."""
    return Path(__file__).parent / "fixtures"


@pytest.fixture(scope="session")
def tiny_models(fixtures, tmp_path_factory):
    """A folder that holds the models en-ja and ja-en, trained on the fixtures. Change only copies."""
    from tsugiki.training.pipeline import train
    from tsugiki.training.run import TrainingRun
    from tsugiki.training.settings import Settings

    folder, stages = tmp_path_factory.mktemp("models"), tmp_path_factory.mktemp("stages")
    for source, target in (("en", "ja"), ("ja", "en")):
        run = TrainingRun(
            [fixtures / "corpus.tsv"],
            source,
            target,
            folder / f"{source}-{target}",
            dev=[fixtures / "dev.tsv"],
            settings=Settings(
                target_factors="surface,class,pair",
                tuning_rounds=2,
                tuning_list=20,
                network=True,
                network_width=32,
                network_passes=40,
            ),
            stages=stages,
            quiet=True,
        )
        train(run)
    return folder


@pytest.fixture(scope="session")
def require():
    """`require(found, what)` skips a test whose optional part is missing, but fails it in CI."""

    def check(found, what):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")

    return check


@pytest.fixture(scope="session")
def postgres(require):
    from postgres import INITDB, Postgres

    require(INITDB, "PostgreSQL")
    with Postgres() as server:
        yield server
