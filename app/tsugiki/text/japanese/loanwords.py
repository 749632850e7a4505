"""Finding the English word that a katakana word spells."""

import math
import re
from bisect import bisect_left
from collections.abc import Sequence
from heapq import heappop, heappush

from tsugiki.text.japanese.romaji import hepburn

MAX_SOUNDS = 30

# How English spells what katakana sounds; after a bar come the less likely spellings. "_" is no letter.
# fmt: off
_SPELLINGS = {
    "a": "a u|o e er ar or r re ou ia ah ure", "a-": "ar er or ur ir|ear our ure a al re ah eur",
    "i": "i y|e ey ie ee ui", "i-": "ee ea y e ie ey|i ei", "ia": "ear eer ere ier", "ie": "|ye",
    "u": "u|oo o ou w", "u-": "oo u ew ue|ou o ui eu", "ua": "ure our oor", "e": "e|a ea ai ae",
    "e-": "a ai ay|e ei ey ea eigh", "ei": "a ai ay ey|ea eigh", "ea": "air are|ear ere", "o": "o|au oh",
    "wo": "wa", "o-": "o oa ow or au aw|al a ore our oor ough augh ar ou oe oh", "oa": "ore oor|our oar or",
    "ai": "i y igh|ie ei uy eye ye", "au": "ou ow", "oi": "oy", "yu": "u|ew eu",
    "yu-": "u ew ue eu|iew eau", "ya": "|a", "yua": "ure", "y": "y|i", "k": "c k ck|ch q cc",
    "ku": "c k ck ke|que ch q", "ki": "|k ke", "kus": "x|cc xc", "kusu": "x", "kis": "x", "kisu": "x",
    "kish": "x", "kush": "xi cti|x", "kw": "qu", "kue": "que", "kui": "qui", "kuo": "qua quo",
    "tsui": "twi", "sui": "swi", "sue": "swe", "np": "mp", "nb": "mb", "ho": "|pho", "we": "|wa",
    "wei": "way", "guz": "x", "g": "g gg|gu gh", "gu": "g gg|gue", "s": "s ss c|th sc",
    "su": "s ss ce se|th", "sh": "sh s c ss|ti ssi ci ch th si sc sch", "shu": "sh",
    "shon": "tion sion ssion", "sharu": "tial cial", "jon": "sion gion", "ji": "ge dge", "e-ji": "age",
    "z": "z s zz|th", "zu": "s z se ze es|ds th zz", "j": "j g|dg z s d", "ju": "|ge", "t": "t tt|th",
    "to": "t te tt|tte ght ed", "tsu": "ts tes|t tz", "ch": "ch tch|t", "chi": "ch tch", "cha-": "ture",
    "chon": "tion", "d": "d dd", "do": "d de dd|ed", "n": "n nn|ne kn gn", "h": "h|wh", "how": "wh",
    "f": "f ph ff", "fu": "f ph ff fe|gh", "b": "b v bb", "bu": "b ve be v bb", "v": "v", "vu": "v ve",
    "p": "p pp", "pu": "p pe pp", "m": "m mm", "mu": "m me mm|mb mn", "r": "r l ll rr|wr rh",
    "ru": "l le ll|r el al ol", "w": "w|wh u", "wa": "|wo o", "-": "|_",
}
# fmt: on
_OPTIONS = {
    sound: [
        (spelling.strip("_"), cost)
        for cost, spellings in enumerate(listed.split("|"))
        for spelling in spellings.split()
    ]
    for sound, listed in _SPELLINGS.items()
}
_LONGEST_SOUND = max(map(len, _OPTIONS))
_SILENT_E = re.compile("[kstdfbpmnz]e")


def _may_follow(prefix: str, sound: str, spelling: str) -> bool:
    """A c is soft before e, i and y and nowhere else; so is a g that is soft at all."""
    softens = spelling.startswith(("e", "i", "y"))
    if prefix.endswith("c"):
        return softens == (sound in ("s", "sh", "kus")) and not spelling.startswith("h")
    return softens or not (prefix.endswith("g") and sound == "j")


class Loanwords:
    """A vocabulary, commonest first, that can be searched by sound."""

    def __init__(self, words: Sequence[str]) -> None:
        self._words = words
        self._ranks: dict[str, int] = {}
        for rank, word in enumerate(words):
            if word.isascii() and word.isalpha():
                self._ranks.setdefault(word.lower(), rank)
        self._sorted = sorted(self._ranks)

    def known(self, word: str) -> str | None:
        """The vocabulary's own form of `word`, whatever its case."""
        rank = self._ranks.get(word.lower())
        return None if rank is None else self._words[rank]

    def _starts_a_word(self, prefix: str) -> bool:
        at = bisect_left(self._sorted, prefix)
        return at < len(self._sorted) and self._sorted[at].startswith(prefix)

    def spelled_by(self, katakana: str) -> str | None:
        """The likeliest word that sounds like `katakana`; a short one must fit more closely."""
        sounds = hepburn(katakana, "-").replace("tch", "ch")
        sounds = "".join(
            s for s, after in zip(sounds, sounds[1:] + " ", strict=False) if s != after or s in "aiueon"
        )
        if not 3 <= len(sounds) <= MAX_SOUNDS:
            return None
        allowance = min(3, len(sounds) // 4)
        matches, seen, waiting = [], set(), [(0, 0, "", "")]
        while waiting:
            cost, at, prefix, last_sound = heappop(waiting)
            if (at, prefix) in seen:
                continue
            seen.add((at, prefix))
            if at == len(sounds) and prefix in self._ranks and _may_follow(prefix, last_sound, ""):
                matches.append((cost + math.log10(self._ranks[prefix] + 1) / 2, prefix))
            for end in range(at + 1, min(at + _LONGEST_SOUND, len(sounds)) + 1):
                for spelling, extra in _OPTIONS.get(sounds[at:end], ()):
                    # A silent e makes the vowel before it long: タップ is not "tape".
                    extra += bool(_SILENT_E.fullmatch(spelling)) and last_sound == prefix[-1:] != ""
                    if (
                        cost + extra <= allowance
                        and _may_follow(prefix, last_sound, spelling)
                        and self._starts_a_word(prefix + spelling)
                    ):
                        heappush(waiting, (cost + extra, end, prefix + spelling, sounds[at:end]))
        return self.known(min(matches)[1]) if matches else None
