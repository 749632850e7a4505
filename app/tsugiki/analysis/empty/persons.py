"""The dropped subjects that an English translation must state."""

from collections.abc import Sequence

from tsugiki.analysis.source import Analysed

_PRONOUNS = {"speaker": ("I",), "hearer": ("you",)}


def stated_persons(analysed: Analysed) -> dict[int, Sequence[str]]:
    """Return each empty category that stands for I or you, with the English words that say so."""
    return {
        found.token: _PRONOUNS[found.person]
        for found in analysed.empty_categories
        if found.person in _PRONOUNS
    }
