from pathlib import Path

import pytest

from text.stand_in import backwards, translate
from tsugiki.formats.format import File
from tsugiki.formats.reading import read_file


@pytest.fixture(scope="session")
def samples():
    """A file of each format, by name."""
    return {path.name: path.read_text("utf-8") for path in (Path(__file__).parent / "samples").iterdir()}


@pytest.fixture(scope="session")
def rewritten():
    """Translate a file word by word and backwards, or else with `using`."""

    def run(name, content, source="en", target="ja", previous=None, using=None):
        earlier = previous and File("earlier" + Path(name).suffix, previous.encode())
        file = read_file(name, content.encode(), source, target, earlier)
        texts = [
            using(t.text) if using else translate(t.text, source, t.format, backwards) for t in file.texts
        ]
        return file.write(texts).decode()

    return run
