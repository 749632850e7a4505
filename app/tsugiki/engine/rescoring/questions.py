"""What the network is asked about an aligned sentence pair. Stored models depend on every slot here."""

from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Ints, Longs, Ragged, Records
from tsugiki.core.compiled import kernel, routine

HEADS = ("forward", "backward", "source", "order")
FORWARD, BACKWARD, SOURCE, ORDER = range(len(HEADS))
SLOTS = 22

BLANK, RARE, UNLINKED, RELATION = range(4)
_KINSHIPS, _STEPS = 6, 9
FIRST_SYMBOL = RELATION + _KINSHIPS * _STEPS

# What is known of each source token. The first columns are a window of words, with its own in the middle.
_WINDOW, _WORD = 7, 3
_TAG, _ROLE, _HEAD, _FIRST_CHILD, _LAST_CHILD, _ENDING, _COLUMNS = range(_WINDOW, _WINDOW + 7)
_HISTORY = 4


class Symbols(NamedTuple):
    """The network's symbol for each entry of the model's two vocabularies, and for each role."""

    source: Ints
    target: Ints
    roles: Ints


class Translations(NamedTuple):
    sources: Ragged  # of TOKEN records
    originals: Longs  # for each translation, its row among the sources
    targets: Ragged
    links: Ragged  # of LINK records, from slots


class Questions(NamedTuple):
    """Those about translation t are rows[offsets[t]:offsets[t + 1]]."""

    rows: Ints
    answers: Ints
    offsets: Longs


class _Pair(NamedTuple):
    tokens: Records
    facts: Ints  # [token, column]; the last row is blank, so that NONE finds it
    words: Ints  # target symbols
    origins: Ints  # for each target word, the rarest token that it is linked to, or NONE
    firsts: Ints  # for each token, the first and last target words that it is linked to, or NONE
    lasts: Ints


@routine
def _facts(tokens: Records, symbols: Symbols) -> Ints:
    size = len(tokens)
    facts = np.full((size + 1, _COLUMNS), BLANK, np.int32)
    for at, token in enumerate(tokens):
        word, facts[at, _TAG] = symbols.source[token.word], symbols.source[token.tag]
        word = symbols.source[token.lemma] if word == RARE else word
        facts[at, _ROLE] = symbols.roles[token.role]
        for other in range(max(at - _WORD, 0), min(at + _WORD + 1, size)):
            facts[other, _WORD + at - other] = facts[at, _TAG] if word == RARE else word
    for at, token in enumerate(tokens):
        facts[at, _ENDING] = facts[max(size - 2, 0), _WORD]
        if token.head != NONE:
            facts[at, _HEAD] = facts[token.head, _WORD]
            if facts[token.head, _FIRST_CHILD] == BLANK:
                facts[token.head, _FIRST_CHILD] = facts[at, _WORD]
            elif at < size - 1:  # the last is mostly a full stop
                facts[token.head, _LAST_CHILD] = facts[at, _WORD]
    return facts


@kernel
def _step(distance: int) -> int:
    """Number a distance: 0, and 1, 2, up to 5, or more, either way."""
    size = min(abs(distance), 3) + (abs(distance) > 5)
    return _STEPS // 2 + (size if distance > 0 else -size)


@kernel
def _relation(tokens: Records, start: int, end: int) -> int:
    """Return the symbol for how two tokens stand in the tree and in the sentence."""
    if start == NONE or end == NONE:
        return BLANK
    above_start, above_end, kinship = tokens[start].head, tokens[end].head, 0
    if above_start == end or above_end == start:
        kinship = 1 + (above_end == start)
    elif above_start == above_end:
        kinship = 3
    elif above_start != NONE and above_end != NONE:
        if tokens[above_start].head in (np.int32(end), above_end):
            kinship = 4
        elif tokens[above_end].head in (np.int32(start), above_start):
            kinship = 5
    return RELATION + kinship * _STEPS + _step(end - start)


@kernel
def _word_at(pair: _Pair, at: int) -> int:
    return pair.words[at] if 0 <= at < len(pair.words) else BLANK


@kernel
def _ask_target(pair: _Pair, way: int, out: Questions, count: int) -> int:
    """Reading one way, ask for each word, and the end, given the token whose translation comes next."""
    length, facts, behind = len(pair.words), pair.facts, NONE
    for read in range(length + 1):
        at = ahead = read if way > 0 else length - 1 - read
        while 0 <= ahead < length and pair.origins[ahead] == NONE:
            ahead += way
        token, row = pair.origins[ahead] if 0 <= ahead < length else NONE, out.rows[count]
        for column in range(_COLUMNS):
            row[column] = facts[token, column]
        for back in range(_HISTORY):
            row[_COLUMNS + back] = _word_at(pair, at - way * (back + 1))
        for slot, column in enumerate((_WORD, _WORD + 1, _ROLE, _HEAD)):
            row[_COLUMNS + _HISTORY + slot] = facts[behind, column]
        row[-1], out.answers[count] = _relation(pair.tokens, behind, token), _word_at(pair, at)
        count += 1
        behind = token if ahead == at else behind
    return count


@kernel
def _ask_source(pair: _Pair, out: Questions, count: int) -> int:
    """Ask for each source word, given the target words around its translation."""
    around = NONE
    for token in range(len(pair.tokens)):
        row, first, last = out.rows[count + token], pair.firsts[token], pair.lasts[token]
        if first == NONE:
            row[0], row[1] = UNLINKED, _word_at(pair, around)
            first = last = around
        else:
            row[0], row[1], around = pair.words[first], pair.words[last], last
        for away in range(3):
            row[2 + away], row[5 + away] = _word_at(pair, first - 1 - away), _word_at(pair, last + 1 + away)
        row[8], row[9] = pair.facts[token, _WORD - 1], pair.facts[token, _WORD - 2]
        head = pair.tokens[token].head
        if head != NONE:
            row[10] = _word_at(pair, pair.firsts[head])
        row[11], row[12] = _word_at(pair, 0), _word_at(pair, len(pair.words) - 2)
        out.answers[count + token] = pair.facts[token, _WORD]
    return count + len(pair.tokens)


@kernel
def _ask_order(pair: _Pair, out: Questions, count: int) -> int:
    """Ask where each token's translation stands from that of the nearest token above it that has one."""
    for token in range(len(pair.tokens)):
        row, head = out.rows[count + token], pair.tokens[token].head
        while head != NONE and pair.firsts[head] == NONE:
            head = pair.tokens[head].head
        for column in range(_COLUMNS):
            row[column] = pair.facts[token, column]
        for slot, column in enumerate((_WORD - 1, _WORD, _WORD + 1, _WORD + 2, _TAG, _ROLE, _HEAD)):
            row[_COLUMNS + slot] = pair.facts[head, column]
        row[-2] = BLANK if head == NONE else pair.words[pair.firsts[head]]
        row[-1] = _relation(pair.tokens, token, head)
        if pair.firsts[token] == NONE:
            out.answers[count + token] = UNLINKED
        elif head != NONE:
            out.answers[count + token] = RELATION + _step(pair.firsts[token] - pair.firsts[head])
    return count + len(pair.tokens)


@routine
def _pair(tokens: Records, facts: Ints, words: Ints, links: Records) -> _Pair:
    origins, size = np.full(len(words), NONE, np.int32), len(tokens)
    firsts, lasts = np.full(size, NONE, np.int32), np.full(size, NONE, np.int32)
    for link in links:
        token, at = link.source, link.target
        if token < size:  # not a pseudo-particle, which only some systems have
            # The commonest words have the first symbols.
            if origins[at] == NONE or facts[token, _WORD] > facts[origins[at], _WORD]:
                origins[at] = token
            firsts[token] = at if firsts[token] == NONE else min(firsts[token], at)
            lasts[token] = max(lasts[token], at)
    return _Pair(tokens, facts, words, origins, firsts, lasts)


@routine
def ask(head: int, symbols: Symbols, translations: Translations) -> Questions:
    sources, originals, targets, links = translations
    room = len(targets.values) + len(originals) + np.diff(sources.offsets)[originals].sum()
    out = Questions(
        np.full((room, SLOTS), BLANK, np.int32),
        np.full(room, BLANK, np.int32),
        np.zeros(len(originals) + 1, np.int64),
    )
    facts, count = np.empty((0, 0), np.int32), 0
    for number, original in enumerate(originals):
        tokens = sources.values[sources.offsets[original] : sources.offsets[original + 1]]
        if number == 0 or original != originals[number - 1]:
            facts = _facts(tokens, symbols)
        words = symbols.target[targets.values[targets.offsets[number] : targets.offsets[number + 1]]]
        pair = _pair(tokens, facts, words, links.values[links.offsets[number] : links.offsets[number + 1]])
        if head == SOURCE:
            count = _ask_source(pair, out, count)
        elif head == ORDER:
            count = _ask_order(pair, out, count)
        else:
            count = _ask_target(pair, -1 if head == BACKWARD else 1, out, count)
        out.offsets[number + 1] = count
    return Questions(out.rows[:count], out.answers[:count], out.offsets)
