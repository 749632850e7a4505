"""What the classifiers see of a predicate, in training and in use alike."""

import numpy as np

from tsugiki.analysis.empty.nodes import (
    ANIMATE,
    ASKING,
    COMMA,
    FUNCTION,
    GA,
    MO,
    OBJECT,
    PUNCTUATION,
    QUOTED,
    SUBJECT,
    WA,
    WO,
    Tree,
)
from tsugiki.arrays import NONE, Ints, Longs, mix
from tsugiki.compiled import kernel, routine

# The decisions at each predicate, in order. `choices[token, step]` holds those made so far.
SUBJECT_STEP, OBJECT_STEP, PERSON_STEP = range(3)
STEPS = 3
OVERT, PRO, TRACE = range(
    3
)  # OVERT also covers an argument that is shared with another clause, or not needed
UNSURE, SPEAKER, HEARER, OTHER, UNSAID = range(
    -1, 4
)  # UNSAID: English has no subject either, as in a command
CLASSES = 4

ROWS = 1 << 18
MOST_FEATURES = 256
# These bound the work at each predicate.
_DEPENDENTS, _ENDING, _WINDOW = 7, 10, 16
_CORE = WA | GA | WO | MO | SUBJECT | OBJECT | QUOTED


@routine
def _add(out: Ints, count: int, family: int, contexts: tuple[tuple[int, int, int], ...]) -> int:
    for template in range(len(contexts)):
        first, second, third = contexts[template]
        out[count + template] = mix(mix(mix(family * 256 + template, first), second), third) & (ROWS - 1)
    return count + len(contexts)


@kernel
def _word(tree: Tree, at: int) -> int:
    return tree.tokens[at].word if 0 <= at < len(tree.tokens) else NONE


@kernel
def _lemma(tree: Tree, at: int) -> int:
    return tree.tokens[at].lemma if 0 <= at < len(tree.tokens) else NONE


@kernel
def _tag(tree: Tree, at: int) -> int:
    return tree.tokens[at].tag if 0 <= at < len(tree.tokens) else NONE


@kernel
def _ending(tree: Tree, at: int) -> int:
    return NONE if at == NONE else tree.phrases[at].ending


@kernel
def _kind(tree: Tree, at: int) -> int:
    """A noun's animacy and particles."""
    return NONE if at == NONE else mix(tree.tokens[at].traits & ANIMATE, tree.phrases[at].ending)


@kernel
def _state(tree: Tree, choices: Longs, at: int) -> int:
    """Whether a predicate's subject is overt, dropped or a trace."""
    return NONE if at == NONE else choices[at, SUBJECT_STEP] * 2 + (tree.phrases[at].subject != NONE)


@kernel
def _reach(tree: Tree, noun: int, at: int) -> int:
    """Where an earlier noun is attached, seen from a predicate. The parser often gets this wrong."""
    if noun == NONE:
        return NONE
    head = tree.phrases[noun].head
    return (1 + np.sign(head - at)) * 2 + ((tree.tokens[noun].traits & SUBJECT) != 0)


@routine
def features(tree: Tree, choices: Longs, at: int, step: int, out: Ints) -> int:
    """Write the rows of weights that a decision switches on, and return how many. `out` holds MOST_FEATURES."""
    token, phrase = tree.tokens[at], tree.phrases[at]
    lemma, tag, relation, ending = token.lemma, token.tag, token.relation, phrase.ending
    head, governor, last, subject = phrase.head, phrase.governor, phrase.last, phrase.subject
    frame, comma = phrase.frame & _CORE, phrase.marks & COMMA
    has_subject, has_object = np.int64(subject != NONE), frame & (OBJECT | WO)
    place = mix(relation, has_subject)
    final, closing = _word(tree, last), mix(_word(tree, last), _word(tree, last - 1))
    form, following = tree.tokens[last].form, _word(tree, last + 1)
    head_lemma, head_tag, head_ending = _lemma(tree, head), _tag(tree, head), _ending(tree, head)
    head_relation = NONE if head == NONE else tree.tokens[head].relation
    above, above_lemma = _state(tree, choices, governor), _lemma(tree, governor)
    higher = NONE if governor == NONE else _state(tree, choices, tree.phrases[governor].governor)
    above_subject = NONE if governor == NONE else tree.phrases[governor].subject
    above_relation = NONE if governor == NONE else tree.tokens[governor].relation
    control = above * 2 + (NONE < above_subject < at)  # a subject to the left can be shared
    topic, nominative = _reach(tree, phrase.topic, at), _reach(tree, phrase.nominative, at)
    nearest, size = phrase.child, len(tree.tokens)
    length, gap = min(at - phrase.start, 12) // 2, min(abs(head - last), 4)
    z = np.int64(0)
    count = _add(out, 0, 0, (
        (z, z, z), (lemma, z, z), (lemma, place, z), (lemma, frame, z), (lemma, has_object, z),
        (lemma, ending, z), (tag, place, z), (tag, relation, frame), (relation, phrase.frame, z),
        (ending, z, z), (ending, place, z), (ending, relation, frame), (ending, tag, form),
        (final, place, comma), (closing, place, z), (final, following, z), (closing, following, z),
        (form, place, token.upos), (form, _tag(tree, last + 1), has_subject), (following, place, z),
        (following, _word(tree, last + 2), has_subject), (head_lemma, place, z), (head_lemma, head_ending, z),
        (head_lemma, lemma, z), (head_tag, place, token.upos), (head_tag, relation, frame),
        (head_relation, place, control), (head_lemma, control, has_subject), (head_ending, place, z),
        (control, place, z), (control, higher, place), (control, final, place), (control, ending, has_subject),
        (control, above_relation, place), (above_lemma, place, z), (above_lemma, head_lemma, z),
        (above_lemma, final, control), (_kind(tree, above_subject), control, place),
        (topic, nominative, place), (topic, control, place), (topic, _kind(tree, phrase.topic), place),
        (topic, final, has_subject), (_kind(tree, subject), relation, frame), (_kind(tree, subject), lemma, z),
        (_kind(tree, subject), ending, z), (_lemma(tree, subject), _ending(tree, subject), z),
        (_tag(tree, subject), _ending(tree, subject), token.upos), (length, place, token.upos),
        (gap, place, comma), (_word(tree, at - 1), place, z), (_word(tree, at - 1), lemma, z),
        (_lemma(tree, nearest), lemma, z), (_tag(tree, at - 1), tag, relation),
        (_word(tree, phrase.start - 1), place, z), (np.int64(phrase.start == 0), place, control),
        (np.int64(last + 2 >= size), place, following),
    ))  # fmt: skip
    dependent = nearest
    for _ in range(_DEPENDENTS):
        if dependent == NONE:
            break
        word, marker, role = (
            _lemma(tree, dependent),
            _ending(tree, dependent),
            tree.tokens[dependent].relation,
        )
        count = _add(out, count, 1, (
            (word, marker, z), (marker, role, place), (marker, lemma, z), (_tag(tree, dependent), marker, role),
            (_word(tree, tree.phrases[dependent].last), tree.phrases[dependent].frame & _CORE, place),
        ))  # fmt: skip
        dependent = tree.phrases[dependent].sibling
    for word in range(at + 1, min(last, at + _ENDING) + 1):
        helper = _lemma(tree, word)
        count = _add(out, count, 2, ((helper, place, z), (helper, frame, z), (_word(tree, word), helper, z)))
    if step == OBJECT_STEP:
        chosen = _state(tree, choices, at)
        count = _add(out, count, 3, (
            (chosen, relation, has_object), (chosen, lemma, has_object), (chosen, head_lemma, has_object),
            (chosen, ending, has_object), (chosen, frame, tag),
        ))  # fmt: skip
    if step == PERSON_STEP:
        count = _person_features(tree, choices, at, out, count)
    return count


@routine
def _person_features(tree: Tree, choices: Longs, at: int, out: Ints, count: int) -> int:
    """Person shows in how the sentence ends, and in words anywhere nearby: question words, honorifics, pronouns."""
    phrase, end = tree.phrases[at], len(tree.tokens) - 1
    is_main, governor = np.int64(phrase.governor == NONE), phrase.governor
    stop = _word(tree, end)
    if end and tree.tokens[end].traits & PUNCTUATION:
        end -= 1
    final = _word(tree, end)
    mood = mix(final, stop) if tree.tokens[end].traits & FUNCTION else mix(tree.tokens[end].form, stop)
    person = NONE - 1
    if governor != NONE and choices[governor, SUBJECT_STEP] == PRO:
        person = choices[governor, PERSON_STEP]
    asking, z = _question_word(tree, at), np.int64(0)
    lemma, closing = _lemma(tree, at), mix(final, _word(tree, end - 1))
    count = _add(out, count, 4, (
        (mood, is_main, asking), (mood, lemma, z), (mood, phrase.ending, z), (closing, stop, is_main),
        (closing, _word(tree, end - 2), is_main), (closing, _word(tree, end - 2), _word(tree, end - 3)),
        (person, z, z), (person, phrase.ending, z), (person, _lemma(tree, governor), z),
        (asking, phrase.ending, stop), (asking, stop, _tag(tree, at)), (_ending(tree, governor), mood, z),
        (_word(tree, 0), mood, z), (_word(tree, 0), _word(tree, 1), is_main),
    ))  # fmt: skip
    for word in range(max(at - _WINDOW, 0), at):
        count = _add(
            out, count, 5, ((_lemma(tree, word), z, z), (_word(tree, word), _word(tree, word + 1), z))
        )
    for word in range(at + 1, min(at + _WINDOW, len(tree.tokens))):
        pair = mix(_word(tree, word - 1), _word(tree, word))
        count = _add(out, count, 6, ((pair, is_main, z), (_lemma(tree, word), mood, is_main)))
    return count


@kernel
def _question_word(tree: Tree, at: int) -> int:
    traits = 0
    for word in range(max(at - _WINDOW, 0), at + 1):
        traits |= tree.tokens[word].traits
    return traits & ASKING
