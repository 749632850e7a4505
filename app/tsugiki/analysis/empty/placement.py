"""Where an empty category goes: where an overt argument would stand, between its predicate's dependents."""

from tsugiki.analysis.empty.nodes import (
    ADVERBIAL,
    COMMA,
    COMPOUND,
    CONJUNCTION,
    OPENER,
    OPENING,
    TIME,
    Tree,
)
from tsugiki.core.arrays import NONE
from tsugiki.core.compiled import kernel


@kernel
def _is_subordinate(tree: Tree, at: int) -> bool:
    """Tell a clause of its own from an adverb such as 早く or 歩いて, which has the same relation."""
    traits, phrase = tree.tokens[at].traits, tree.phrases[at]
    if traits & TIME and phrase.child != NONE:  # 帰る とき
        return tree.phrases[phrase.child].is_predicate != 0
    has_own_subject = phrase.subject != NONE and phrase.last + 1 < phrase.head  # not 人が いなく なる
    is_marked = (phrase.marks | traits) & CONJUNCTION or phrase.marks & COMMA or has_own_subject
    return traits & ADVERBIAL != 0 and is_marked != 0


@kernel
def subject_position(tree: Tree, predicate: int) -> int:
    """Return the start of the clause, after any subordinate clause, conjunction, interjection or quote."""
    position, dependent = predicate, tree.phrases[predicate].child
    while dependent != NONE and not _is_subordinate(tree, dependent):
        if not tree.tokens[dependent].traits & OPENER:
            position = tree.phrases[dependent].start
        dependent = tree.phrases[dependent].sibling
    # The parser gives an opening bracket to the first phrase, even if it encloses the whole clause.
    while position <= tree.phrases[predicate].opening and tree.tokens[position].traits & OPENING:
        if tree.phrases[position].is_head:
            break
        position += 1
    return min(position, predicate)


@kernel
def object_position(tree: Tree, predicate: int) -> int:
    """Return the start of the predicate, which may be a compound such as お待ち."""
    position, dependent = predicate, tree.phrases[predicate].child
    while dependent != NONE and tree.tokens[dependent].traits & COMPOUND:
        position = tree.phrases[dependent].start
        dependent = tree.phrases[dependent].sibling
    return max(position, subject_position(tree, predicate))
