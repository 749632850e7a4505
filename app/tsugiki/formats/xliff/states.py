"""How far a translation in XLIFF has come, by the standard's states and by those of Trados and memoQ."""

from collections.abc import Mapping
from enum import Enum, auto

# What marks a new translation of each origin. XLIFF 2 has no state for "needs review", but has a subState.
MARKS_1 = {
    "memory": {"state": "translated", "state-qualifier": "exact-match"},
    "fuzzy": {"state": "needs-review-translation", "state-qualifier": "fuzzy-match"},
    "machine": {"state": "needs-review-translation", "state-qualifier": "mt-suggestion"},
}
MARKS_2 = {
    "memory": {"state": "translated", "subState": "tsugiki:exact-match"},
    "fuzzy": {"state": "translated", "subState": "tsugiki:fuzzy-match"},
    "machine": {"state": "translated", "subState": "tsugiki:needs-review"},
}

_UNTRANSLATED = {"new", "needs-translation", "initial"}
_ACCEPTED = {"translated", "reviewed", "signed-off", "final"}
_SUGGESTIONS = {"fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt"}
_VENDORS_ACCEPTED = {"Translated", "ApprovedTranslation", "ApprovedSignOff"}  # Trados
_VENDORS_ACCEPTED |= {"ManuallyConfirmed", "Reviewer1Confirmed", "Proofread"}  # memoQ
_VENDORS_UNREVIEWED = {"Draft", "RejectedTranslation", "RejectedSignOff", "MachineTranslated", "Rejected"}


class Progress(Enum):
    UNTRANSLATED = auto()  # any target is a tool's copy of the source, or a guess
    UNREVIEWED = auto()
    ACCEPTED = auto()


def is_gettext_header(unit: Mapping[str, str]) -> bool:
    return unit.get("restype") == "x-gettext-domain-header"


def progress(unit: Mapping[str, str], target: Mapping[str, str], vendors_state: str = "") -> Progress:
    """Judge by the attributes of a <trans-unit> or <segment>, and those of its <target>."""
    if unit.get("approved") == "yes" or vendors_state in _VENDORS_ACCEPTED:
        return Progress.ACCEPTED
    state = target.get("state") or unit.get("state", "")
    if state in _UNTRANSLATED:
        return Progress.UNTRANSLATED
    is_unreviewed = (
        state.startswith("needs-")
        or vendors_state in _VENDORS_UNREVIEWED
        or {name: unit.get(name) for name in ("state", "subState")} in (MARKS_2["fuzzy"], MARKS_2["machine"])
        or (state not in _ACCEPTED and target.get("state-qualifier") in _SUGGESTIONS)
    )
    return Progress.UNREVIEWED if is_unreviewed else Progress.ACCEPTED
