"""Reading cuts: first as hashes, to count them in little memory, and then in full for the rules kept."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.backends.search.cuts import MAX_TARGET, AlignedCorpus
from tsugiki.backends.search.tables import MAX_SOURCE
from tsugiki.core.arrays import NONE, Floats, Ints, Longs, Record, Records, mix
from tsugiki.core.compiled import kernel, routine
from tsugiki.core.vocabulary import VARIABLE

INSTANCE = np.dtype(
    [
        ("source", np.int64),  # hashes of the two sides
        ("target", np.int64),
        ("lexical", np.float32),  # -inf if it is barred
        ("cut", np.int32),  # its place among the cuts of its block
        ("block", np.int32),
        ("size", np.uint8),
        ("filler", np.uint8),  # NumPy copies records of 32 bytes far faster than those of 31
        ("orientations", np.uint8, (2,)),
    ]
)
LEXICAL, LOOSE, NEGATED = range(3)


class Units(NamedTuple):
    """For each token, its bits as in TIE. A rule may write only the units that its own source words allow."""

    allowed: NDArray[np.uint16]
    written: NDArray[np.uint16]


class Spelled(NamedTuple):
    """Rules in full, with rows padded by NONE."""

    sources: Ints
    targets: Ints
    links: Ints
    sums: Floats  # [rule, source or target, LEXICAL or LOOSE or NEGATED]


@kernel
def _positions(start: int, end: int, gap_starts: Ints, gap_ends: Ints, gap_count: int, out: Ints) -> int:
    """List a side's token positions, with the complement of a variable's number for its span."""
    size = 0
    while start < end:
        out[size], following = start, start + 1
        for gap in range(gap_count):
            if gap_starts[gap] == start:
                out[size], following = ~gap, gap_ends[gap]
        size, start = size + 1, following
    return size


@kernel
def _read(corpus: AlignedCorpus, cut: Record, positions: Ints, out: Spelled, row: int) -> tuple[int, int]:
    """Write a cut's symbols and sums. Return the sizes of its sides."""
    source_size = _positions(cut.start, cut.end, cut.gap_start, cut.gap_end, cut.variables, positions[0])
    target_size = _positions(
        cut.target_start,
        cut.target_end,
        cut.gap_target_start,
        cut.gap_target_end,
        cut.variables,
        positions[1],
    )
    written = 0  # content words of the target
    for side in (1, 0):
        tokens, symbols = (corpus.target, out.targets) if side else (corpus.source, out.sources)
        base = corpus.target_offsets[cut.sentence] if side else corpus.source_offsets[cut.sentence]
        lexical, loose, negated = 0.0, 0, 0
        for at in range(target_size if side else source_size):
            position = positions[side, at]
            if position < 0:
                symbols[row, at] = VARIABLE + ~position if side else cut.gap_label[~position]
                continue
            token = tokens[base + position]
            symbols[row, at] = token.symbol
            lexical += -np.inf if token.barred else token.lexical
            written += token.content and side
            loose += token.content and not (token.high and written)  # a link to a mere particle says nothing
            negated |= token.negation
        out.sums[row, side, LEXICAL], out.sums[row, side, LOOSE], out.sums[row, side, NEGATED] = (
            lexical,
            loose,
            negated,
        )
    return source_size, target_size


@routine
def _blank(count: int) -> Spelled:
    sources, targets = (
        np.full((count, MAX_SOURCE), NONE, np.int32),
        np.full((count, MAX_TARGET), NONE, np.int32),
    )
    return Spelled(
        sources, targets, np.zeros((count, MAX_TARGET), np.int32), np.zeros((count, 2, 3), np.float32)
    )


@kernel
def _bits(units: NDArray[np.uint16], base: int, positions: Ints, side: int, size: int) -> int:
    found = 0
    for at in range(size):
        if positions[side, at] >= 0:
            found |= units[base + positions[side, at]]
    return found


@routine
def hash_cuts(corpus: AlignedCorpus, units: Units, cuts: Records) -> Records:
    instances, one = np.zeros(len(cuts), INSTANCE), _blank(1)
    positions = np.empty((2, max(MAX_SOURCE, MAX_TARGET)), np.int32)
    for number in range(len(cuts)):
        cut, instance = cuts[number], instances[number]
        source_size, target_size = _read(corpus, cut, positions, one, 0)
        instance.source, instance.target, instance.size = 1, 2, source_size
        for at in range(source_size):
            instance.source = mix(instance.source, one.sources[0, at])
        for at in range(target_size):
            instance.target = mix(instance.target, one.targets[0, at])
        instance.lexical = one.sums[0, 0, LEXICAL] + one.sums[0, 1, LEXICAL]
        written = _bits(units.written, corpus.target_offsets[cut.sentence], positions, 1, target_size)
        if written & ~_bits(units.allowed, corpus.source_offsets[cut.sentence], positions, 0, source_size):
            instance.lexical = -np.inf
        instance.orientations[0], instance.orientations[1] = cut.orientations[0], cut.orientations[1]
    return instances


@routine
def spell_cuts(corpus: AlignedCorpus, cuts: Records) -> Spelled:
    out, positions = _blank(len(cuts)), np.empty((2, max(MAX_SOURCE, MAX_TARGET)), np.int32)
    for number, cut in enumerate(cuts):
        source_size, target_size = _read(corpus, cut, positions, out, number)
        for link in corpus.links[corpus.link_offsets[cut.sentence] : corpus.link_offsets[cut.sentence + 1]]:
            for source in range(source_size if cut.start <= link.source < cut.end else 0):
                for target in range(target_size if positions[0, source] == link.source else 0):
                    if positions[1, target] == link.target:
                        out.links[number, target] |= 1 << source
    return out


@kernel
def rule_hash(source: int, target: int) -> int:
    """The source is mixed once more, or the sides' hashes could cancel each other."""
    return mix(mix(0, source), target)


@routine
def rule_hashes(rules: Records) -> Longs:
    """Return a hash for each record that has the hashes of a source and a target side."""
    hashes = np.empty(len(rules), np.int64)
    for at, rule in enumerate(rules):
        hashes[at] = rule_hash(rule.source, rule.target)
    return hashes
