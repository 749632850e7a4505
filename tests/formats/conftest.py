import pytest

from text.stand_in import translate
from tsugiki.formats.reading import read_file


@pytest.fixture(scope="session")
def translated():
    """Translate a file's text word by word."""

    def run(name, content, source="en", rearrange=list):
        file = read_file(name, content.encode(), source, "en" if source == "ja" else "ja")
        written = file.write([translate(text.text, source, text.format, rearrange) for text in file.texts])
        return written.decode()

    return run
