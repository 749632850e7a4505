"""The languages that a bilingual file declares, against those that were asked for."""

from tsugiki.errors import InputError
from tsugiki.formats.common.languages import code_language


def check_source(declared: str, source: str) -> None:
    if declared and source != "auto" and code_language(declared) != source:
        raise InputError(f"it declares the source language {declared[:40]!r}, but '{source}' was asked for.")


def needs_target(declared: str, declared_source: str, target: str) -> bool:
    """Whether the target language must be filled in. A file that is meant for another one is refused."""
    language = code_language(declared)
    if language not in ("", target, code_language(declared_source)):  # templates repeat the source's
        raise InputError(
            f"it declares the target language {declared[:40]!r}, but '{target}' was asked for. "
            "Translate its template instead."
        )
    return language != target
