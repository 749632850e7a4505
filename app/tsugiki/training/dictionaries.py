"""Dictionaries in the EDICT format, reduced to one short gloss for each headword."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.text.romaji import hepburn
from tsugiki.text.scripts import CJK, KATAKANA, TO_KATAKANA
from tsugiki.text.width import fold_width

MAX_GLOSS_WORDS = 4

_LINE = re.compile(r"(\S+) (?:\[(\S+)\] )?/(.*)")
_TAGS = re.compile(r"(?:\([^()\s]*\) ?|\{[^{}]*\} ?)*")
_NOTE = re.compile(r" ?\((?:[^()]|\([^()]*\))*\)")
_GLOSS = re.compile(r"[A-Za-z][A-Za-z' -]*")
_JAPANESE = re.compile(f"[{CJK}]")
_KATAKANA = re.compile(f"[{KATAKANA}]+")
_NAME_TAGS = {"s", "p", "u", "g", "f", "m", "h", "pr", "c", "o", "st", "wk", "ch"}
_UNUSUAL_TAGS = {"arch", "obs", "obsc", "rare", "iK", "ik", "oK", "ok", "io", "sl", "vulg", "derog", "X"}


class _Entry(NamedTuple):
    word: str
    reading: str
    glosses: list[tuple[str, int]]  # each with its distance from the entry's plain first meaning
    tags: set[str]  # of the entry and its first sense
    is_common: bool

    @property
    def is_name(self) -> bool:
        return bool(self.tags & _NAME_TAGS)

    @property
    def rarity(self) -> int:
        return 20 * self.is_name + 8 * bool(self.tags & _UNUSUAL_TAGS) + 4 * (not self.is_common)


def _read_entry(word: str, reading: str, fields: list[str]) -> _Entry:
    glosses, tags, sense, place = [], set(), 0, 0
    for field in fields:
        labels = found[0] if (found := _TAGS.match(field)) else ""
        if field is fields[0]:
            tags = set(re.findall(r"[\w-]+", labels))
        elif re.search(r"\([0-9]+\)", labels):
            sense, place = sense + 1, 0
        text = field[len(labels) :]
        gloss = _NOTE.sub("", text).strip()
        is_verb = gloss.startswith("to ") and any(tag.startswith("v") for tag in tags)
        short = gloss[3:] if is_verb else gloss
        if _GLOSS.fullmatch(short) and short.count(" ") < MAX_GLOSS_WORDS:
            glosses.append((short, 3 * min(sense, 2) + min(place, 3) + (gloss != text)))
        place += 1
    return _Entry(fold_width(word), reading, glosses, tags, "(P)" in fields)


def _entries(path: Path) -> Iterator[_Entry]:
    is_empty = True
    try:
        with path.open(encoding="euc_jp") as lines:
            for number, line in enumerate(lines, 1):
                if found := _LINE.match(line.lstrip("\u3000")):
                    is_empty = False
                    yield _read_entry(found[1], found[2] or "", found[3].split("/"))
                elif line.strip() and number > 1:  # the first line may be a heading
                    raise InputError(f"{path}, line {number}, is not an EDICT entry: WORD [READING] /GLOSS/")
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path} as an EDICT dictionary in EUC-JP: {error}") from error
    if is_empty:
        raise InputError(f"{path} holds no entries of an EDICT dictionary.")


def _into_english(entry: _Entry) -> Iterator[tuple[str, str, int]]:
    if not entry.glosses or not _JAPANESE.search(entry.word):
        return
    gloss = min(entry.glosses, key=lambda gloss: gloss[1] + gloss[0].count(" "))[0]
    # A Japanese name's gloss is its reading, which costs nothing to work out when it is needed.
    if entry.is_name and (not _KATAKANA.fullmatch(entry.word) or gloss.lower() == hepburn(entry.word)):
        return
    yield entry.word, gloss, entry.rarity
    if entry.reading and "uk" in entry.tags:  # usually written in kana, and animals and plants in katakana
        yield entry.reading, gloss, entry.rarity + 1
        if "n" in entry.tags:
            yield entry.reading.translate(TO_KATAKANA), gloss, entry.rarity + 5


def _into_japanese(entry: _Entry) -> Iterator[tuple[str, str, int]]:
    if entry.is_name or entry.tags & _UNUSUAL_TAGS or not _JAPANESE.search(entry.word):
        return
    word = entry.reading if entry.reading and "uk" in entry.tags else entry.word
    for gloss, distance in entry.glosses:
        # Names keep their spelling, but for those as well known as countries.
        if " " not in gloss and (gloss.islower() or (entry.is_common and not distance)):
            yield gloss, word, entry.rarity + distance


def read_edict(
    paths: Iterable[Path | str], source: str, target: str, keep: Callable[[str], bool]
) -> dict[str, str]:
    """Read `edict` and `enamdict` files. `keep` is asked once about each headword of the source."""
    if {source, target} != {"en", "ja"}:
        raise InputError(f"EDICT dictionaries serve English and Japanese, not {source} to {target}.")
    candidates = _into_english if target == "en" else _into_japanese
    best: dict[str, tuple[int, str]] = {}
    for path in paths:
        for entry in _entries(Path(path)):
            for headword, gloss, cost in candidates(entry):
                if headword not in best or cost < best[headword][0]:
                    best[headword] = (cost, gloss)
    return {headword: best[headword][1] for headword in sorted(best) if keep(headword)}
