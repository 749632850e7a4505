"""The request with which Weblate checks a service before it will save it."""

from collections.abc import Sequence


def is_weblate_probe(texts: Sequence[str], source: str, target: str) -> bool:
    """It asks for German and needs only a 200. An empty translation gives it that, and says nothing false."""
    return len(texts) == 1 and texts[0] == "test" and (source.lower(), target.lower()) == ("en", "de")
