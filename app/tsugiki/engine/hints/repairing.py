"""Keeping a close match's wording, and taking from a backend only what differs (Koehn and Senellart 2010)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Indel

from tsugiki.analysis.negation import count_negations
from tsugiki.core.arrays import NONE
from tsugiki.engine.hints.guide import Example, Guide
from tsugiki.text.japanese.honorifics import with_honorifics
from tsugiki.text.markers import LITERAL, MARKERS
from tsugiki.text.rendering import Rendering

_INFLECTING = frozenset(("VERB", "AUX"))
_NOUNS = frozenset(("NOUN", "PROPN"))
_SLIGHT = frozenset(("a", "an", "the", ",", "、", "-"))  # a translation need not change with these


class Word(NamedTuple):
    text: str
    tokens: list[int]  # the sentence's spoken tokens that it stands for
    is_kept: bool  # from the memory


class Difference(NamedTuple):
    """The unit has the tokens `removed` where the sentence has `added`."""

    removed: range
    added: range


def linked_words(guide: Guide, rendering: Rendering) -> list[Word]:
    places = {guide.sentence.starts[token]: at for at, token in enumerate(guide.tokens)}
    words = [Word(text, [], False) for text in rendering.words]
    for start, _, at in rendering.links:
        if start in places:
            words[at].tokens.append(places[start])
    return words


def _differences(theirs: Sequence[str], ours: Sequence[str]) -> Iterator[Difference]:
    last = other_last = 0
    for start, other, size in Indel.opcodes(theirs, ours).as_matching_blocks():
        if start > last or other > other_last:
            yield Difference(range(last, start), range(other_last, other))
        last, other_last = start + size, other + size


def _run_of(words: Sequence[Word], tokens: Sequence[int]) -> slice | None:
    """Return the run of words that stands for these tokens, if there is one that stands for no others."""
    places = [at for at, word in enumerate(words) if any(token in tokens for token in word.tokens)]
    if places and all(token in tokens for word in words[places[0] : places[-1] + 1] for token in word.tokens):
        return slice(places[0], places[-1] + 1)
    return None


class _Repair:
    def __init__(self, guide: Guide, example: Example, draft: list[Word]) -> None:
        self._guide, self._unit, self._draft = guide, example.unit, draft
        source, target, links = example.unit
        self._differences = list(_differences(source.keys, guide.side.keys))
        self._removed = {token for one in self._differences for token in one.removed}
        self._added = {token for one in self._differences for token in one.added}
        kept = zip(
            (token for token in range(len(source.keys)) if token not in self._removed),
            (token for token in range(len(guide.tokens)) if token not in self._added),
            strict=True,
        )
        self._places = dict(kept)
        self._stored = [Word(text, own, True) for text, own in zip(target.words, links, strict=True)]
        self._kept = [
            word._replace(tokens=[self._places[token] for token in word.tokens if token in self._places])
            for word in self._stored
        ]
        self.is_grounded = all(
            example.targets_of[token] for token in self._removed if source.is_content[token]
        )

    def _core(self, tokens: range, is_content: list[bool]) -> range:
        """Leave out the function words at either end."""
        content = [token for token in tokens if is_content[token]]
        return range(content[0], content[-1] + 1) if content else range(0)

    def _tags(self, tokens: range) -> set[str]:
        return {self._guide.sentence.upos[self._guide.tokens[token]] for token in tokens}

    def _place(self, old: range, new: range, following: int) -> slice | None:
        """Find where a phrase's translation goes. A noun that is only added goes before the next one."""
        if old:
            return _run_of(self._stored, old)
        if self._tags(range(new.start, min(new.stop + 1, len(self._guide.tokens)))) <= _NOUNS:
            head = self._places.get(following) == new.stop and _run_of(self._stored, [following])
            return slice(head.start, head.start) if head else None
        return None

    def _filling(self, old: range, new: range, place: slice) -> list[Word] | None:
        ours, theirs = self._guide.side.words, self._unit.source.words[old.start : old.stop]
        # Where the translator left a word in Latin letters, as a name, so is the one in its place.
        is_copied = bool(old) and [word.text for word in self._stored[place]] == theirs
        if is_copied and len(new) == 1 and (ours[new[0]] + theirs[0]).isascii():
            return [Word(ours[new[0]], [new[0]], False)]
        if not self._tags(new).isdisjoint(_INFLECTING):
            return None
        if run := _run_of(self._draft, new):
            return self._draft[run]
        # The backend has scattered the words. A compound's nouns have one order in all three languages.
        runs = [run for token in new if (run := _run_of(self._draft, [token]))]
        is_compound = self._tags(new) <= _NOUNS and len(runs) == len(new)
        return [word for run in runs for word in self._draft[run]] if is_compound else None

    def by_substitution(self) -> list[Word] | None:
        """Put each new noun phrase's translation just where the old one's stood."""
        side, source, changes = self._guide.side, self._unit.source, []
        for removed, added in self._differences:
            old, new = self._core(removed, source.is_content), self._core(added, side.is_content)
            edges = [source.keys[token] for token in removed if token not in old]
            edges += [side.keys[token] for token in added if token not in new]
            if not _SLIGHT.issuperset(edges):
                return None
            if old or new:
                place = self._place(old, new, removed.stop) if new else None
                if not (place and (filling := self._filling(old, new, place))):
                    return None
                changes.append((place, filling))
        words = list(self._kept)
        for place, filling in sorted(
            changes, key=lambda change: (change[0].start, change[0].stop), reverse=True
        ):
            words[place] = filling
        return words

    def by_stitching(self) -> list[Word] | None:
        """Where the two translations part, follow the backend's only if the sources part there too.

        The seams fall at words that both have, so that endings and particles still fit.
        """
        spelt = (
            [LITERAL if w.text in MARKERS else w.text.lower() for w in side]
            for side in (self._kept, self._draft)
        )
        words: list[Word] = []
        done = other_done = 0
        ends = Difference(range(len(self._kept), 0), range(len(self._draft), 0))
        for old, new in [*_differences(*spelt), ends]:
            for at, own in enumerate(self._draft[other_done : new.start], done):
                is_kept = self._removed.isdisjoint(self._stored[at].tokens) and self._added.isdisjoint(
                    own.tokens
                )
                is_placed = own.text in MARKERS or not self._kept[at].tokens or not is_kept
                words.append(own._replace(is_kept=is_kept) if is_placed else self._kept[at])
            is_changed = any(not self._removed.isdisjoint(self._stored[at].tokens) for at in old) or any(
                not self._added.isdisjoint(self._draft[at].tokens) for at in new
            )
            words += [self._draft[at] for at in new] if is_changed else [self._kept[at] for at in old]
            done, other_done = old.stop, new.stop
        return words if self._says_each_once(words) else None

    def with_loose_tokens(self, words: list[Word]) -> list[Word]:
        """Link each kept content word that has no link to its nearest neighbour's translation."""
        words = [word._replace(tokens=list(word.tokens)) for word in words]
        side, linked = self._guide.side, {token for word in words for token in word.tokens}
        hosts = [(own, word) for word in words if word.text not in MARKERS for own in word.tokens or [-1]]
        for token in self._places.values() if hosts else ():
            if side.is_content[token] and token not in linked and side.words[token] not in MARKERS:
                min((abs(own - token), at, word) for at, (own, word) in enumerate(hosts))[2].tokens.append(
                    token
                )
        return words

    def _says_each_once(self, words: list[Word]) -> bool:
        """A phrase that the two translations put in different places may have been doubled, or lost."""
        for token, key in enumerate(self._guide.side.keys):
            if key not in _SLIGHT:
                count, *bounds = (
                    sum(token in w.tokens for w in side) for side in (words, self._kept, self._draft)
                )
                if count > max(bounds) or (not count and min(bounds)):
                    return False
        return True


def repairs(guide: Guide, example: Example, draft: list[Word]) -> Iterator[list[Word]]:
    """Yield the ways to make the unit's translation fit the sentence, the most faithful first."""
    ours, theirs = (
        count_negations([word.lower() for word in side.words]) for side in (guide.side, example.unit.source)
    )
    repair = _Repair(guide, example, draft)
    if ours == theirs and repair.is_grounded:
        for words in filter(None, (repair.by_substitution(), repair.by_stitching())):
            yield repair.with_loose_tokens(words)


def with_terms(guide: Guide, draft: list[Word]) -> list[Word]:
    """Put the memory's words for each run of nouns in place of a backend's own."""
    sentence, words, done = guide.sentence, list(draft), set[int]()
    rules = guide.rules(
        [
            (sentence.starts[t] if sentence.upos[t] in _NOUNS else NONE, sentence.words[t])
            for t in guide.tokens
        ]
    )
    for rule in sorted(rules, key=lambda rule: (rule.start - rule.end, -rule.gain)):
        tokens = range(rule.start, rule.end)
        if (
            all(rule.links)
            and guide.is_term(rule.words)
            and done.isdisjoint(tokens)
            and (place := _run_of(words, tokens))
        ):
            done.update(tokens)
            written = tuple(word.text for word in words[place])
            if any(other[:3] == (rule.start, rule.end, written) for other in rules):
                continue
            start, end = with_honorifics(
                [w.text for w in words], place.start, place.stop, "".join(rule.words)
            )
            words[start:end] = [
                Word(text, [token for token in tokens if bits >> (token - rule.start) & 1], True)
                for text, bits in zip(rule.words, rule.links, strict=True)
            ]
    return words
