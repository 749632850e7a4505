import shutil

import pytest

from service.harness import Notes, RedisServer, Server
from tsugiki.model.manifest import read_manifest, write_manifest


@pytest.fixture(scope="session")
def new_notes(tmp_path_factory):
    return lambda: Notes(tmp_path_factory.mktemp("processes"))


@pytest.fixture(scope="session")
def has_redis(require):
    require(shutil.which("redis-server"), "redis-server")


@pytest.fixture(scope="module")
def redis(has_redis, new_notes):
    with RedisServer(new_notes().folder) as redis:
        yield redis


@pytest.fixture(scope="session")
def server(tiny_models, new_notes, tmp_path_factory):
    """Two local workers, with the tiny models in place of the shipped ones, and one more called mine."""
    models = tmp_path_factory.mktemp("served")
    shutil.copytree(tiny_models, models, dirs_exist_ok=True)
    shutil.copytree(tiny_models / "en-ja", models / "mine")
    with Server(new_notes(), "serve", "--models", models, "--workers", 2) as server:
        yield server.wait_for_workers(2)


@pytest.fixture(scope="session")
def other_model(tiny_models, tmp_path_factory):
    """Another version of en-ja, in a folder of that name."""
    folder = shutil.copytree(tiny_models / "en-ja", tmp_path_factory.mktemp("other") / "en-ja")
    manifest = read_manifest(folder)
    for system in manifest.systems.values():
        system.weights["words"] -= 5
    write_manifest(manifest, folder)
    return folder
