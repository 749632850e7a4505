import os
import shutil

from tsugiki.analysis.parsing.stanza_resources import resources_checksum


def test_the_version_of_stanzas_models_depends_on_their_content_alone(tmp_path):
    first, name = tmp_path / "first", "zh-hans/pos/gsd.pt"
    (first / name).parent.mkdir(parents=True)
    (first / name).write_bytes(b"weights")
    (first / "resources.json").write_text("{}")
    second = shutil.copytree(first, tmp_path / "second")
    os.utime(second / name, (0, 0))
    assert resources_checksum(first, "zh") == resources_checksum(second, "zh")
    (second / name).write_bytes(b"Weights")
    assert resources_checksum(first, "zh") != resources_checksum(second, "zh")
