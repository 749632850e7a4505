"""What a sentence's hints say of it: rules for the phrases that they share, and the wording that they use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from math import log
from typing import NamedTuple

from tsugiki.analysis.negation import count_negations
from tsugiki.analysis.sentence import Sentence
from tsugiki.backends.backend import OwnRule, Token, Unit
from tsugiki.core.arrays import NONE
from tsugiki.engine.hints.aligning import Aligned, Aligner, aligned_together
from tsugiki.engine.hints.sides import Side, side_of
from tsugiki.request.segment import Hint
from tsugiki.text.markers import LITERAL, MARKERS

# In nats, chosen on dev sets of manuals and of applications' strings, in both directions. A hint's links are
# rough, so its rules win only where it is a close match, or where the model has nothing good.
_RULE_GAIN, _TOKEN_GAIN, _LIKENESS_GAIN = -5.0, -1.5, 4.0  # the last two for each source token of a rule
_WORDING_GAINS = (0.4, 1.0, 1.0)  # for a target word that a hint has: alone, after one word, and after two
_LEAST_TRUST = 0.4  # a hint's wording counts for this, plus its likeness
_WORD_COST = 0.035  # for each hint, since more hints reward more words by chance
# For a term on which the hints agree. The second is divided by their number: a few are likely corrections.
_TERM_GAIN, _CORRECTION_GAIN = 3.0, 9.0
_NEAR = 2  # tokens. A link is in doubt if a content word so near to it has none.
_LOOSE_SHARE = 0.8  # of a rule's vote that is left for each unlinked word at its edge
_LONGEST_RULE = 12  # source tokens
_LOOSE_WORDS = 2  # unlinked target words that a rule may take in on either side
_PATTERN = 50  # the least percentage of a hint that a network is shown
_AGEING = 0.95  # a hint's say, against that of the next newer one


class Example(NamedTuple):
    """A hint, laid over the sentence."""

    hint: Hint
    unit: Aligned
    shared: dict[int, int]  # for the sentence's tokens that the unit has too, where it has them
    targets_of: list[list[int]]  # for each of the unit's source words, its target words


def _say(hint: Hint, age: int) -> float:
    """Where hints disagree, the closer and the newer count for more."""
    return _AGEING**age * (0.3 + hint.percent / 100) ** 3


def _shared_tokens(ours: list[str], theirs: list[str]) -> dict[int, int]:
    """Match runs of words, the longest first and in any order."""
    shared: dict[int, int] = {}
    ours, theirs = list(ours), list(theirs)
    while blocks := SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()[:-1]:
        for start, other, size in blocks:
            shared.update(zip(range(start, start + size), range(other, other + size), strict=True))
            ours[start : start + size], theirs[other : other + size] = [""] * size, [" "] * size
    return shared


def _example(side: Side, hint: Hint, unit: Aligned) -> Example:
    targets_of = [list[int]() for _ in unit.source.words]
    for at, own in enumerate(unit.links):
        for token in own:
            targets_of[token].append(at)
    return Example(hint, unit, _shared_tokens(side.keys, unit.source.keys), targets_of)


def _target_spans(example: Example, tokens: list[int]) -> Iterator[tuple[int, int, float]]:
    """Yield each run of target words that translates just these tokens (Och and Ney 2004), and its share."""
    (source, target, links), held = example.unit, set(tokens)
    places = [at for token in tokens for at in example.targets_of[token]]
    if not places:
        return
    first, last = min(places), max(places) + 1
    if not all(held.issuperset(own) for own in links[first:last]):
        return
    loose = sum(target.is_content[at] and not links[at] for at in range(first, last))
    lost = sum(source.is_content[token] and not example.targets_of[token] for token in tokens)
    if abs(loose - lost) > len(tokens) // 4:
        return
    starts, ends = [first], [last]
    for edges, step in ((starts, -1), (ends, 1)):
        at = first - 1 if step < 0 else last
        while (
            len(edges) <= _LOOSE_WORDS and 0 <= at < len(links) and not (links[at] or target.is_content[at])
        ):
            edges.append(edges[-1] + step)
            at += step
    is_negative = bool(count_negations([source.words[token].lower() for token in sorted(tokens)]))
    for start in starts:
        for end in ends:
            if bool(count_negations(target.words[start:end])) == is_negative:
                yield start, end, _LOOSE_SHARE ** (first - start + end - last)


class Guide:
    """Meets the backends' `Advice`, for one sentence. Its `examples` may turn out to be none."""

    def __init__(self, sentence: Sentence, language: str, hints: Sequence[Hint], aligner: Aligner) -> None:
        self.sentence, self.hints, self.side = sentence, hints, side_of(sentence, language)
        self.tokens = [at for at, start in enumerate(sentence.starts) if start < sentence.ends[at]]
        self._places = {
            (sentence.starts[token], sentence.words[token]): at for at, token in enumerate(self.tokens)
        }
        content = {
            key
            for word, key, is_content in zip(*self.side, strict=True)
            if is_content and word not in MARKERS
        }
        units = {hint: aligner.align(hint.source, hint.target) for hint in hints}
        units = {
            hint: unit
            for hint, unit in units.items()
            if unit.links and not content.isdisjoint(unit.source.keys)
        }
        self.examples = [
            _example(self.side, *pair)
            for pair in zip(units, aligned_together(list(units.values())), strict=True)
        ]

    @property
    def closest(self) -> Unit | None:
        hint, (source, target, links), *_ = max(self.examples, key=lambda example: example.hint.percent)
        pairs = sorted((token, at) for at, own in enumerate(links) for token in own)
        return Unit(source.words, target.words, pairs) if hint.percent >= _PATTERN else None

    def rules(self, order: Sequence[Token | None]) -> list[OwnRule]:
        """No rule reaches across a token that the sentence lacks."""
        places = [token and self._places.get(token, NONE) for token in order]
        # For each run of the sentence, each translation's votes, and its links and likeness in its best hint.
        votes: dict[tuple[int, int], dict[tuple[str, ...], list]] = defaultdict(dict)
        voters = defaultdict[tuple[int, int], float](float)
        for age, example in enumerate(self.examples):
            (_, target, links), likeness = example.unit, example.hint.percent / 100
            say = _say(example.hint, age)
            for start, end, tokens in self._shared_runs(places, example.shared):
                voters[start, end] += say
                for first, last, share in _target_spans(example, list(tokens)):
                    words = tuple(target.words[first:last])
                    if (entry := votes[start, end].get(words)) is None:
                        bits = [sum(1 << tokens[token] for token in own) for own in links[first:last]]
                        entry = votes[start, end][words] = [0.0, bits, likeness, len(tokens)]
                    entry[0] += say * share
                    entry[2] = max(entry[2], likeness)
        rules = []
        for (start, end), translations in votes.items():
            for words, (vote, bits, likeness, size) in translations.items():
                gain = _RULE_GAIN + size * (_TOKEN_GAIN + _LIKENESS_GAIN * likeness)
                rules.append(OwnRule(start, end, words, bits, gain + log(vote / voters[start, end])))
        return rules

    def _shared_runs(
        self, places: Sequence[int | None], shared: dict[int, int]
    ) -> Iterator[tuple[int, int, dict[int, int]]]:
        """Yield each run that a unit shares, with the unit's tokens and their places in the run."""
        words, _, is_content = self.side
        for start in range(len(places)):
            tokens: dict[int, int] = {}
            has_content, shift, is_one_block = False, None, True
            for end in range(start, min(len(places), start + _LONGEST_RULE)):
                if (place := places[end]) is not None:
                    if place not in shared:
                        break
                    tokens[shared[place]] = end - start
                    has_content |= is_content[place] and words[place] not in MARKERS
                    shift = shared[place] - place if shift is None else shift
                    is_one_block &= shared[place] - place == shift
                if has_content or (is_one_block and len(tokens) > 2):
                    yield start, end + 1, tokens

    @cached_property
    def _terms(self) -> dict[str, float]:
        """For each translation of a content word, the share of the hints with that word that use it."""
        votes, voters = defaultdict[tuple[int, str], float](float), defaultdict[int, float](float)
        for age, (hint, unit, shared, targets_of) in enumerate(self.examples):
            for place, token in shared.items():
                if self.side.is_content[place]:
                    voters[place] += (say := _say(hint, age))
                    near = range(max(0, token - _NEAR), min(len(targets_of), token + _NEAR + 1))
                    is_sure = all(targets_of[at] or not unit.source.is_content[at] for at in near)
                    for word in {unit.target.words[at] for at in targets_of[token]}:
                        votes[place, word] += say * is_sure
        shares = sorted((vote / voters[place], word) for (place, word), vote in votes.items())
        return {word: share for share, word in shares}

    def is_term(self, words: Sequence[str]) -> bool:
        """Say whether most of the hints that could use these words do."""
        return all(self._terms.get(word, 1.0) > 0.5 for word in words)

    @cached_property
    def wording(self) -> dict[tuple[str, ...], float]:
        """Words that stand for what the sentence does not say are left out."""
        trust: dict[tuple[str, ...], float] = {}
        for hint, (_, target, links), shared, _ in self.examples:
            held, own_trust = set(shared.values()), _LEAST_TRUST + hint.percent / 100
            run: tuple[str, ...] = ()
            for word, is_content, own in zip(target.words, target.is_content, links, strict=True):
                if own and held.isdisjoint(own) and is_content:
                    run = ()
                    continue
                run = (*run[-2:], LITERAL if word in MARKERS else word)
                for size in range(1, len(run) + 1):
                    if trust.get(gram := run[-size:], 0.0) < own_trust:
                        trust[gram] = own_trust
        gains: dict[tuple[str, ...], float] = {}
        term_gain = _TERM_GAIN + _CORRECTION_GAIN / len(self.examples)
        for gram in sorted(trust, key=len):
            gains[gram] = gains.get(gram[1:], 0.0) + trust[gram] * _WORDING_GAINS[len(gram) - 1]
            if len(gram) == 1:
                gains[gram] += term_gain * self._terms.get(gram[0], 0.0) ** 3
        return gains

    @property
    def word_cost(self) -> float:
        return _WORD_COST * len(self.examples)

    def agreement(self, words: Sequence[str]) -> float:
        """Return the nats that a whole translation gains by using the hints' terms and wording."""
        total, run = -self.word_cost * len(words), tuple[str, ...]()
        for word in words:
            is_echo = word in run and word in self._terms  # or saying a term twice would pay
            run = (*run[-2:], LITERAL if word in MARKERS else word)
            gains = (self.wording.get(run[at:]) for at in range(len(run)))
            total += 0.0 if is_echo else next(filter(None, gains), 0.0)
        return total
