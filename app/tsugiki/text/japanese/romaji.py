"""Hepburn readings of Japanese."""

import re
import unicodedata

from anyascii import anyascii

from tsugiki.text.japanese.readings import morphemes
from tsugiki.text.scripts import CJK, TO_KATAKANA

_ROWS = {
    "アイウエオ": "a i u e o",
    "カキクケコガギグゲゴ": "ka ki ku ke ko ga gi gu ge go",
    "サシスセソザジズゼゾ": "sa shi su se so za ji zu ze zo",
    "タチツテトダヂヅデド": "ta chi tsu te to da ji zu de do",
    "ナニヌネノマミムメモ": "na ni nu ne no ma mi mu me mo",
    "ハヒフヘホバビブベボパピプペポ": "ha hi fu he ho ba bi bu be bo pa pi pu pe po",
    "ヤユヨラリルレロワヰヱヲンヴヵヶヮ": "ya yu yo ra ri ru re ro wa i e o n vu ka ke wa",
    "ァィゥェォャュョ": "a i u e o ya yu yo",
}
_SOUNDS = {
    kana: sound for row, sounds in _ROWS.items() for kana, sound in zip(row, sounds.split(), strict=True)
}
_GLIDES = {"ウ": "w", "イ": "y", "ク": "kw", "グ": "gw"}
_SYLLABLE = re.compile("(ッ*+)([^ッ]?)((?<![ンー])[ァィゥェォャュョ])?")
_KANA = re.compile("[ぁ-ゖァ-ヶー]+")
_JAPANESE = re.compile(f"[{CJK}]{{1,200}}")


def hepburn(kana: str, long_mark: str = "") -> str:
    """Spell kana in ASCII. By default long vowels are not marked, as in Tokyo and ramen."""
    sounds = [""]
    for doubled, base, small in _SYLLABLE.findall(kana.translate(TO_KATAKANA)):
        sound = _SOUNDS.get(base, "")
        if small and not sound.endswith(_SOUNDS[small]):
            stem, glide = _GLIDES.get(base, sound[:-1]), _SOUNDS[small]
            sound = stem + (glide[-1] if stem in ("sh", "ch", "j", "y") else glide)
        if doubled and sound[:1] not in "aiueo":
            sound = ("t" if sound.startswith("ch") else sound[0]) + sound
        lengthens = not small and (sounds[-1][-1:], base) in (("o", "ウ"), ("u", "ウ"), ("o", "オ"))
        sounds.append(long_mark if lengthens or base == "ー" else sound)
    return "".join(sounds)


def _read(run: str) -> str:
    if _KANA.fullmatch(run):
        return hepburn(run) or "-"
    sounds = []
    for word in morphemes(unicodedata.normalize("NFKC", run)):
        kana = word.surface if _KANA.fullmatch(word.surface) else word.kana
        # A rare character with no Japanese reading on record gets its Chinese one.
        sounds.append(kana if _KANA.fullmatch(kana) else anyascii(word.surface).lower())
    return _KANA.sub(lambda kana: hepburn(kana[0]), "".join(sounds)) or "-"


def romanize(text: str) -> str:
    """Replace all Japanese script in `text` by its reading."""
    return _JAPANESE.sub(lambda run: _read(run[0]), text)
