"""Dictionaries in the EDICT format, reduced to a few short glosses for each headword."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.errors import InputError
from tsugiki.model.parts import Arrays, pack_words, unpack_words
from tsugiki.text.japanese.romaji import hepburn
from tsugiki.text.reading.width import fold_width
from tsugiki.text.scripts import CJK_CHARACTER, KATAKANA, TO_KATAKANA

MAX_GLOSS_WORDS = 4

_UNCOMMON = 4  # what an entry costs for lacking the mark of a common word
_SENSES = 3
_GLOSS_PROBABILITY = 0.3
_SHORTEST_COMPOUND = 4  # characters

_LINE = re.compile(r"(\S+) (?:\[(\S+)\] )?/(.*)")
_TAGS = re.compile(r"(?:\([^()\s]*\) ?|\{[^{}]*\} ?)*")
_NOTE = re.compile(r" ?\((?:[^()]|\([^()]*\))*\)")
_GLOSS = re.compile(r"[A-Za-z][A-Za-z' -]*")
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
        return 20 * self.is_name + 8 * bool(self.tags & _UNUSUAL_TAGS) + _UNCOMMON * (not self.is_common)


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
    if not entry.glosses or not CJK_CHARACTER.search(entry.word):
        return
    ranked = sorted(entry.glosses, key=lambda gloss: gloss[1] + gloss[0].count(" "))
    gloss = ranked[0][0]
    # A Japanese name's gloss is its reading, which costs nothing to work out when it is needed.
    if entry.is_name and (not _KATAKANA.fullmatch(entry.word) or gloss.lower() == hepburn(entry.word)):
        return
    yield entry.word, gloss, entry.rarity
    yield from ((entry.word, other, entry.rarity + max(distance, 1)) for other, distance in ranked[1:_SENSES])
    if entry.reading and "uk" in entry.tags:  # usually written in kana, and animals and plants in katakana
        yield entry.reading, gloss, entry.rarity + 1
        if "n" in entry.tags:
            yield entry.reading.translate(TO_KATAKANA), gloss, entry.rarity + 5


def _into_japanese(entry: _Entry) -> Iterator[tuple[str, str, int]]:
    if entry.is_name or entry.tags & _UNUSUAL_TAGS or not CJK_CHARACTER.search(entry.word):
        return
    word = entry.reading if entry.reading and "uk" in entry.tags else entry.word
    for gloss, distance in entry.glosses:
        # Several English words mostly explain a rare word, and are a term only if that is a compound.
        if " " in gloss and not entry.is_common and (len(word) < _SHORTEST_COMPOUND or "n" not in entry.tags):
            continue
        # Names keep their spelling, but for those as well known as countries.
        if gloss.islower() or (not distance and (entry.is_common or " " in gloss)):
            yield gloss, word, entry.rarity + distance


class Dictionary(NamedTuple):
    glosses: dict[str, str]  # for headwords of one token, to stand in where no rule knows them
    entries: list[tuple[str, str]]  # to make rules of: common words' senses, and terms of several tokens


def read_edict(
    paths: Iterable[Path | str], source: str, target: str, is_one_token: Callable[[str], bool]
) -> Dictionary:
    """Read `edict` and `enamdict` files."""
    if {source, target} != {"en", "ja"}:
        raise InputError(f"EDICT dictionaries serve English and Japanese, not {source} to {target}.")
    candidates = _into_english if target == "en" else _into_japanese
    costs: dict[str, dict[str, int]] = {}
    for path in paths:
        for entry in _entries(Path(path)):
            for headword, gloss, cost in candidates(entry):
                own = costs.setdefault(headword, {})
                own[gloss] = min(cost, own.get(gloss, cost))
    found = Dictionary({}, [])
    for headword, own in sorted(costs.items()):
        ranked, is_word = sorted(own, key=own.__getitem__), is_one_token(headword)
        if is_word:
            found.glosses[headword] = ranked[0]
        senses = [gloss for gloss in ranked[:_SENSES] if own[gloss] < _UNCOMMON]
        # A rare Japanese word is left to its gloss: there are too many of them to give each a rule.
        if not senses and (source == "en" or not is_word) and own[ranked[0]] == _UNCOMMON:
            senses = ranked[:1]
        found.entries.extend((headword, gloss) for gloss in senses)
    return found


def read_dictionaries(paths: Sequence[Path], source: str, target: str) -> Arrays:
    tokenize = Analyzer(source).tokenize
    glosses, entries = read_edict(paths, source, target, lambda word: len(tokenize([word])[0]) == 1)
    return {
        "headwords": pack_words(list(glosses)),
        "glosses": pack_words(list(glosses.values())),
        "entries": pack_words([side for entry in entries for side in entry]),
    }


def dictionary_entries(read: Arrays) -> list[tuple[str, str]]:
    sides = unpack_words(read["entries"])
    return list(zip(sides[::2], sides[1::2], strict=True))


def dictionary_translations(part: Arrays) -> Iterator[tuple[str, str, float]]:
    for headword, gloss in zip(unpack_words(part["headwords"]), unpack_words(part["glosses"]), strict=True):
        for spelling in dict.fromkeys((gloss, gloss.lower())):
            yield headword.lower(), spelling, _GLOSS_PROBABILITY
