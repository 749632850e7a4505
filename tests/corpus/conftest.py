import pytest

from tsugiki.corpus.reading import read_corpus


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def read(write):
    def read(name, content, direction="en-ja", encoding="utf-8"):
        return read_corpus([write(name, content, encoding)], *direction.split("-"))

    return read
