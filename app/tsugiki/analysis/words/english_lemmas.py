"""English dictionary forms: the stems that regular endings allow, and the best one for a tagged word."""

import re
from collections.abc import Iterable
from functools import lru_cache

# The regular endings of each tag, and what may stand in their place, the likeliest first.
_PLURAL = {
    "sses": ["ss"],
    "shes": ["sh"],
    "ches": ["ch", "che"],
    "xes": ["x", "xe"],
    "ies": ["y", "ie"],
    "ves": ["ve", "f", "fe"],
    "men": ["man"],
    "es": ["e", ""],
    "ses": ["sis"],  # after "es", so that a tagged word never takes it
    "ss": ["ss"],
    "s": [""],
}
_PAST = {"ied": ["y", "ie"], "eed": ["ee", "eed"], "ed": ["e", ""]}
_COMPARED = {"ier": ["y"], "iest": ["y"], "er": ["e", ""], "est": ["e", ""]}
_ENDINGS = {
    "NNS": _PLURAL,
    "VBZ": _PLURAL,
    "VBD": _PAST,
    "VBG": {"ying": ["y", "ie", "ye"], "ing": ["e", ""]},
    "JJR": _COMPARED,
}
_DOUBLING = {"ed", "ing", "er", "est"}  # these may double a final consonant, or take the place of a silent e
_SAME_FORMS = {"VBN": "VBD", "JJS": "JJR", "RBR": "JJR", "RBS": "JJR", "VBP": "VB"}
_NAMES = {"NNP", "NNPS"}
_BEFORE_SILENT_E = re.compile(r"(?:[cuvz]|[aeiou]s|dg|[b-gkpt]l|[^aeiou](?:a[gkt]|[ou]k|u[rt]|[iu]d|in))$")
BASE_TAGS = {"NNS": "NN", "VBZ": "VB", "VBD": "VB", "VBG": "VB", "JJR": "JJ"}


def form_key(word: str, xpos: str) -> str:
    return f"{_SAME_FORMS.get(xpos, xpos)} {word.lower()}"


def regular_stems(word: str, tag: str) -> dict[str, list[str]]:
    """Return, for each of the tag's endings that a lower-case word has, the stems that it may come from."""
    found = {}
    for ending, replacements in _ENDINGS[tag].items():
        if word.endswith(ending):
            cut = word.removesuffix(ending)
            found[ending] = [cut + replacement for replacement in replacements]
            if ending in _DOUBLING and _is_doubled(cut):
                found[ending].append(cut[:-1])
    return found


def _is_doubled(cut: str) -> bool:
    return len(cut) > 3 and cut[-1] == cut[-2]


class Lemmatizer:
    """Both tables go by `form_key`: the irregular forms' lemmas, and the words known to be base forms."""

    def __init__(self, irregular: dict[str, str], bases: Iterable[str]) -> None:
        self._irregular = irregular
        self._bases = frozenset(bases)
        self._stem = lru_cache(maxsize=1 << 14)(self._find_stem)

    def lemma(self, word: str, xpos: str) -> str:
        if xpos in _NAMES:
            return word
        key = form_key(word, xpos)
        if key in self._irregular:
            return self._irregular[key]
        tag, _, lower = key.partition(" ")
        return self._stem(lower, tag) if tag in _ENDINGS and len(word) < 40 else lower

    def _find_stem(self, word: str, tag: str) -> str:
        found = regular_stems(word, tag)
        ending = next((ending for ending in found if ending != word), None)
        if ending is None:
            return word
        cut, stems = word.removesuffix(ending), found[ending]
        guess = stems[0]
        if ending in _DOUBLING:
            doubled = _is_doubled(cut)
            # After one vowel a final consonant would have been doubled: "hoped", but "bathed", "singing".
            if not (len(cut) < 3 or (cut[-2] in "aeiouy" and cut[-3] not in "aeo")):
                stems[:2] = stems[1], stems[0]
            if doubled and cut[-1] not in "flsz":
                guess = cut[:-1]
            elif doubled or not _BEFORE_SILENT_E.search(cut):
                guess = cut
        return next((stem for stem in stems if f"{BASE_TAGS[tag]} {stem}" in self._bases), guess)
