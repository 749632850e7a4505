"""Scoring pieces of a sentence whose left context is not known yet, as a tree decoder must.

A fragment keeps just those first tokens whose n-grams could still grow leftwards (Heafield et al. 2011).
Each function changes `fragment` and returns the log probability to add to its score.
"""

import numpy as np

from tsugiki.backends.lm.query import LENGTH_SHIFT, MAX_ORDER, advance, linked_state, log_probability
from tsugiki.core.arrays import Record, mix
from tsugiki.core.columns import wide_cell
from tsugiki.core.compiled import kernel

FRAGMENT = np.dtype(
    [
        ("left", np.int32, (MAX_ORDER,)),
        ("count", np.int32),  # tokens in `left`
        ("closed", np.int32),  # whether anything follows them
        ("provisional", np.float32),  # what they scored without context
        ("state", np.int32),  # the state at the right end
    ]
)


@kernel
def begin_fragment(fragment: Record, state: int, closed: bool) -> None:
    fragment.count, fragment.closed, fragment.provisional, fragment.state = 0, closed, 0.0, state


@kernel
def append_token(model: Record, fragment: Record, token: int) -> float:
    score, fragment.state, matched = advance(model, fragment.state, token)
    if not fragment.closed:
        if matched > fragment.count:
            fragment.left[fragment.count] = token
            fragment.count += 1
            fragment.provisional += score
        else:
            fragment.closed = True
    return score


@kernel
def append_fragment(model: Record, fragment: Record, following: Record) -> float:
    if fragment.count == 0 and not fragment.closed:
        for at in range(following.count):
            fragment.left[at] = following.left[at]
        fragment.count, fragment.closed = following.count, following.closed
        fragment.provisional, fragment.state = following.provisional, following.state
        return 0.0
    score = -np.float64(following.provisional)
    for at in range(following.count):
        score += append_token(model, fragment, following.left[at])
    if following.closed:
        # The next token backed off from its own fragment's words, so it backs off from longer contexts too.
        context = wide_cell(model.contexts, fragment.state)
        while context >> LENGTH_SHIFT > following.count:
            score += log_probability(context)
            context = wide_cell(model.contexts, linked_state(context))
        fragment.closed, fragment.state = True, following.state
    return score


@kernel
def fragment_signature(digest: int, fragment: Record) -> int:
    """Fold into a hash all that decides how the fragment scores in any context."""
    for at in range(fragment.count):
        digest = mix(digest, fragment.left[at])
    return mix(digest, -2 * fragment.state - fragment.closed - 1)
