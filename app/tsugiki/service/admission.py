"""The limits on what one request may ask, and on how much work all of them together may hold."""

import contextlib
import io
import zipfile
from collections.abc import Iterator, Sequence

from tsugiki.request.translation import Request
from tsugiki.service.failures import Refusal, Unavailable
from tsugiki.service.settings import Settings

# A request's size is counted in characters, with these for what costs time besides its text.
_STRING_SIZE = 20
_REQUEST_SIZE = 1000


def file_size(content: bytes) -> int:
    """A zip container, such as a Word file, is as much work as what it expands to."""
    if content.startswith(b"PK"):
        # The format's reader says what is wrong with a container that cannot be opened.
        with contextlib.suppress(Exception), zipfile.ZipFile(io.BytesIO(content)) as container:
            return max(len(content), sum(member.file_size for member in container.infolist()))
    return len(content)


class Admission:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.held = 0  # how much of TSUGIKI_MAX_QUEUE is in use

    def check_texts(self, texts: Sequence[str]) -> int:
        """Refuse too much text. Return its size."""
        settings = self._settings
        if len(texts) > settings.max_strings:
            limit = f"{settings.max_strings:,} strings (TSUGIKI_MAX_STRINGS)"
            raise Refusal(400, f"The request has {len(texts):,} strings, but the limit is {limit}. Split it.")
        if (characters := sum(map(len, texts))) > settings.max_characters:
            limit = f"{settings.max_characters:,} characters (TSUGIKI_MAX_CHARACTERS)"
            raise Refusal(
                413, f"The request has {characters:,} characters, but the limit is {limit}. Split it."
            )
        return characters + _STRING_SIZE * len(texts)

    def check_options(self, request: Request) -> int:
        """Refuse too many alternatives or terms. Return the size that the terms add."""
        settings = self._settings
        if request.alternatives > settings.max_alternatives:
            limit = f"{settings.max_alternatives} alternatives (TSUGIKI_MAX_ALTERNATIVES)"
            raise Refusal(400, f"The limit is {limit}.")
        terms = 0 if isinstance(request.glossary, str) else len(request.glossary or ())
        if terms > settings.max_glossary_terms:
            limit = f"{settings.max_glossary_terms:,} terms (TSUGIKI_MAX_GLOSSARY_TERMS)"
            raise Refusal(400, f"The glossary has {terms:,} terms, but the limit is {limit}.")
        return _STRING_SIZE * terms

    def check_file(self, content: bytes) -> None:
        if len(content) > self._settings.max_file_bytes:
            limit = self._settings.file_limit
            raise Refusal(413, f"The file has {len(content):,} bytes, but the limit is {limit}. Split it.")

    @contextlib.contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """Hold room for a request while it is in progress, or refuse it."""
        size += _REQUEST_SIZE
        if self.held and self.held + size > self._settings.max_queue:
            raise Unavailable("The server has more work than it can queue. Try again shortly.")
        self.held += size
        try:
            yield
        finally:
            self.held -= size
