"""One alignment from two directions, by grow-diag-final-and (Koehn et al. 2005)."""

import numpy as np

from tsugiki.backends.search.cuts import LINK
from tsugiki.core.arrays import NONE, Bytes, Flags, Ints, Ragged
from tsugiki.core.compiled import routine


@routine
def grow_diag_final_and(forward: Flags, backward: Flags) -> Flags:
    """Both are [source, target] grids."""
    height, width = forward.shape
    links, rows, columns = (
        np.zeros((height, width), np.bool_),
        np.zeros(height, np.bool_),
        np.zeros(width, np.bool_),
    )
    for i in range(height):
        for j in range(width):
            if forward[i, j] and backward[i, j]:
                links[i, j] = rows[i] = columns[j] = True
    growing = True
    while growing:
        growing = False
        for i in range(height):
            for j in range(width):
                if not links[i, j]:
                    continue
                for down, right in ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)):
                    row, column = i + down, j + right
                    if not (0 <= row < height and 0 <= column < width) or (rows[row] and columns[column]):
                        continue
                    if forward[row, column] or backward[row, column]:
                        links[row, column] = rows[row] = columns[column] = growing = True
    for direction in (forward, backward):
        for i in range(height):
            for j in range(width):
                if direction[i, j] and not rows[i] and not columns[j]:
                    links[i, j] = rows[i] = columns[j] = True
    return links


@routine
def _tie_anchors(links: Flags, belief: Bytes, source_anchors: Ints, target_anchors: Ints) -> None:
    """Leave each strict anchor one link, to its like, or none if it has no like."""
    height, width = links.shape
    tied_rows, tied_columns = np.full(height, NONE), np.full(width, NONE)
    while True:
        row, column = NONE, NONE
        for i in range(height):
            for j in range(width if source_anchors[i] and tied_rows[i] == NONE else 0):
                alike = (
                    abs(source_anchors[i]) == abs(target_anchors[j])
                    and max(source_anchors[i], target_anchors[j]) > 0
                )
                if alike and tied_columns[j] == NONE and (row == NONE or belief[i, j] > belief[row, column]):
                    row, column = i, j
        if row == NONE:
            break
        tied_rows[row], tied_columns[column] = column, row
    for i in range(height):
        for j in range(width):
            if source_anchors[i] > 0 or target_anchors[j] > 0:
                links[i, j] = tied_rows[i] == j


@routine
def symmetrize(beliefs: Bytes, source_anchors: Ragged, target_anchors: Ragged, threshold: float) -> Ragged:
    """Return each pair's links, in source order, given its grid of beliefs.

    For each direction, every word chooses its likeliest partner, if that passes the threshold.
    """
    out = np.empty(len(source_anchors.values) + len(target_anchors.values), LINK)
    offsets, cell, count = np.zeros(len(source_anchors.offsets), np.int64), 0, 0
    for pair in range(len(offsets) - 1):
        sources = source_anchors.values[source_anchors.offsets[pair] : source_anchors.offsets[pair + 1]]
        targets = target_anchors.values[target_anchors.offsets[pair] : target_anchors.offsets[pair + 1]]
        height, width = len(sources), len(targets)
        belief = beliefs[cell : cell + height * width].reshape(height, width)
        of_targets, of_sources = np.zeros((height, width), np.bool_), np.zeros((height, width), np.bool_)
        for j in range(width):
            i = int(np.argmax(belief[:, j]))
            of_targets[i, j] = belief[i, j] > threshold
        for i in range(height):
            j = int(np.argmax(belief[i]))
            of_sources[i, j] = belief[i, j] > threshold
        links = grow_diag_final_and(of_targets, of_sources)
        _tie_anchors(links, belief, sources, targets)
        for i in range(height):
            for j in range(width):
                if links[i, j]:
                    out[count].source, out[count].target = i, j
                    count += 1
        offsets[pair + 1], cell = count, cell + height * width
    return Ragged(out[:count], offsets)
