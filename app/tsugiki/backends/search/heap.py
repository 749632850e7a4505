"""A priority queue of integers, highest priority first. The caller keeps its size and makes room."""

import numpy as np

from tsugiki.core.arrays import Records
from tsugiki.core.compiled import kernel

ENTRY = np.dtype([("priority", np.float32), ("item", np.int32)])


@kernel
def push(heap: Records, size: int, priority: float, item: int) -> None:
    at = size
    while at and heap[(at - 1) >> 1].priority < priority:
        heap[at] = heap[(at - 1) >> 1]
        at = (at - 1) >> 1
    heap[at].priority, heap[at].item = priority, item


@kernel
def pop(heap: Records, size: int) -> int:
    item, last, at = heap[0].item, size - 1, 0
    while 2 * at + 1 < last:
        child = 2 * at + 1
        if child + 1 < last and heap[child + 1].priority > heap[child].priority:
            child += 1
        if heap[child].priority <= heap[last].priority:
            break
        heap[at] = heap[child]
        at = child
    heap[at] = heap[last]
    return item
