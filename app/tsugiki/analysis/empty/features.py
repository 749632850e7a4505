"""What the classifiers see of a predicate, in training and in use alike."""

import zlib

import numpy as np

from tsugiki.analysis.empty.nodes import (
    ADVERBIAL,
    ANIMATE,
    ASKING,
    COMMA,
    COPULA,
    FUNCTION,
    GA,
    KEIGO,
    MO,
    OBJECT,
    PARTICLE,
    PUNCTUATION,
    QUOTED,
    SUBJECT,
    TIME,
    WA,
    WO,
    Tree,
)
from tsugiki.core.arrays import NONE, Ints, Longs, mix
from tsugiki.core.compiled import kernel, routine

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

ROWS = 1 << 20
MOST_FEATURES = 320
# These bound the work at each predicate.
_DEPENDENTS, _ENDING, _WINDOW = 7, 10, 16
_CORE = WA | GA | WO | MO | SUBJECT | OBJECT | QUOTED
_KA, _QUESTION_MARK = (zlib.crc32(word.encode()) for word in ("か", "？"))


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
    """Write the rows of weights that a decision switches on, and count them. `out` holds MOST_FEATURES."""
    token, phrase = tree.tokens[at], tree.phrases[at]
    lemma, tag, relation, ending = token.lemma, token.tag, token.relation, phrase.ending
    head, governor, last, subject = phrase.head, phrase.governor, phrase.last, phrase.subject
    frame, comma = phrase.frame & _CORE, phrase.marks & COMMA
    has_subject, has_object = int(subject != NONE), frame & (OBJECT | WO)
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
    count = _add(out, 0, 0, (
        (0, 0, 0), (lemma, 0, 0), (lemma, place, 0), (lemma, frame, 0), (lemma, has_object, 0),
        (lemma, ending, 0), (tag, place, 0), (tag, relation, frame), (relation, phrase.frame, 0),
        (ending, 0, 0), (ending, place, 0), (ending, relation, frame), (ending, tag, form),
        (final, place, comma), (closing, place, 0), (final, following, 0), (closing, following, 0),
        (form, place, token.upos), (form, _tag(tree, last + 1), has_subject), (following, place, 0),
        (following, _word(tree, last + 2), has_subject), (head_lemma, place, 0), (head_lemma, head_ending, 0),
        (head_lemma, lemma, 0), (head_tag, place, token.upos), (head_tag, relation, frame),
        (head_relation, place, control), (head_lemma, control, has_subject), (head_ending, place, 0),
        (control, place, 0), (control, higher, place), (control, final, place),
        (control, ending, has_subject),
        (control, above_relation, place), (above_lemma, place, 0), (above_lemma, head_lemma, 0),
        (above_lemma, final, control), (_kind(tree, above_subject), control, place),
        (topic, nominative, place), (topic, control, place), (topic, _kind(tree, phrase.topic), place),
        (topic, final, has_subject), (_kind(tree, subject), relation, frame),
        (_kind(tree, subject), lemma, 0),
        (_kind(tree, subject), ending, 0), (_lemma(tree, subject), _ending(tree, subject), 0),
        (_tag(tree, subject), _ending(tree, subject), token.upos), (length, place, token.upos),
        (gap, place, comma), (_word(tree, at - 1), place, 0), (_word(tree, at - 1), lemma, 0),
        (_lemma(tree, nearest), lemma, 0), (_tag(tree, at - 1), tag, relation),
        (_word(tree, phrase.start - 1), place, 0), (int(phrase.start == 0), place, control),
        (int(last + 2 >= size), place, following),
    ))  # fmt: skip
    count = _subject_features(tree, choices, at, out, count)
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
            (word, marker, 0), (marker, role, place), (marker, lemma, 0),
            (_tag(tree, dependent), marker, role),
            (_word(tree, tree.phrases[dependent].last), tree.phrases[dependent].frame & _CORE, place),
        ))  # fmt: skip
        dependent = tree.phrases[dependent].sibling
    for word in range(at + 1, min(last, at + _ENDING) + 1):
        helper = _lemma(tree, word)
        count = _add(out, count, 2, ((helper, place, 0), (helper, frame, 0), (_word(tree, word), helper, 0)))
    keigo = _keigo(tree, at)
    count = _add(out, count, 8, ((keigo, place, 0), (keigo, ending, has_subject), (keigo, frame, tag)))
    if step == OBJECT_STEP:
        chosen = _state(tree, choices, at)
        count = _add(out, count, 3, (
            (chosen, relation, has_object), (chosen, lemma, has_object), (chosen, head_lemma, has_object),
            (chosen, ending, has_object), (chosen, frame, tag),
        ))  # fmt: skip
    if step == PERSON_STEP:
        count = _person_features(tree, choices, at, out, count)
    return count


@kernel
def _keigo(tree: Tree, at: int) -> int:
    """The kinds of keigo in a predicate, its prefix and its ending, which are alike for every verb."""
    if at == NONE:
        return NONE
    traits = 0
    for word in range(max(at - 1, 0), tree.phrases[at].last + 1):
        traits |= tree.tokens[word].traits
    return traits & KEIGO


@kernel
def _attachment(tree: Tree, noun: int) -> int:
    """How the clause that the parser gave a noun to ends."""
    if noun == NONE or tree.phrases[noun].head == NONE:
        return NONE
    return _word(tree, tree.phrases[tree.phrases[noun].head].last)


@routine
def _subject_features(tree: Tree, choices: Longs, at: int, out: Ints, count: int) -> int:
    """Look beyond the predicate's own dependents for a subject that it may have, or may share."""
    token, phrase = tree.tokens[at], tree.phrases[at]
    governor, head, relation, inner = phrase.governor, phrase.head, token.relation, phrase.inner_subject
    own = _ending(tree, phrase.subject)
    place = mix(relation, int(phrase.subject != NONE))
    first, topic, nominative = phrase.first_topic, phrase.topic, phrase.nominative
    topics = (
        (first != NONE) + (first != topic) + 4 * (first >= phrase.start) + 8 * (nominative >= phrase.start)
    )
    final, comma = _word(tree, phrase.last), phrase.marks & COMMA
    above = _state(tree, choices, governor)
    above_subject = NONE if governor == NONE else tree.phrases[governor].subject
    above_frame = NONE if governor == NONE else tree.phrases[governor].frame & _CORE
    side = NONE if above_subject == NONE else int(above_subject < at)
    later = NONE  # whether a topic or nominative comes between this clause and the one above
    if governor > at:
        later = (tree.phrases[governor].topic > at) + 2 * (tree.phrases[governor].nominative > at)
    link = final if token.traits & ADVERBIAL else mix(final, _lemma(tree, head))
    head_frame = NONE if head == NONE else tree.phrases[head].marks & (PARTICLE | COPULA)
    head_traits = NONE if head == NONE else tree.tokens[head].traits & (ANIMATE | TIME)
    stop, quoted = _word(tree, len(tree.tokens) - 1), int(phrase.opening != NONE)
    bare = int(phrase.last == at)
    distance = NONE if governor == NONE else min(abs(governor - phrase.last), 12) // 3
    return _add(out, count, 7, (
        (topics, place, 0), (topics, place, above), (topics, later, place), (topics, relation, own),
        (topics, place, token.upos), (topics, link, above), (later, link, place), (later, above, place),
        (later, side, mix(place, comma)), (side, link, place), (above_frame, above, place),
        (_kind(tree, first), _reach(tree, first, at), place), (_lemma(tree, first), place, 0),
        (_tag(tree, first), place, 0), (_attachment(tree, first), _reach(tree, first, at), place),
        (_kind(tree, inner), place, 0), (_ending(tree, inner), _attachment(tree, inner), place),
        (_kind(tree, nominative), _attachment(tree, nominative), place),
        (min(phrase.clauses, 2), topics, place),
        (_kind(tree, first), token.lemma, 0), (_kind(tree, above_subject), link, side),
        (_ending(tree, governor), above, place), (_tag(tree, governor), above, place),
        (head_frame, above, place), (head_traits, relation, phrase.frame & _CORE), (head_frame, link, 0),
        (stop, place, mix(token.upos, bare)), (stop, final, place), (quoted, topics, place),
        (phrase.right_frame, place, 0), (distance, above, place), (distance, link, comma),
        (token.upos, bare, mix(relation, phrase.frame & PARTICLE)), (own, link, above),
    ))  # fmt: skip


@routine
def _person_features(tree: Tree, choices: Longs, at: int, out: Ints, count: int) -> int:
    """Person shows in how the sentence ends, and in question words, honorifics and pronouns nearby."""
    phrase, end = tree.phrases[at], len(tree.tokens) - 1
    is_main, governor = int(phrase.governor == NONE), phrase.governor
    stop = _word(tree, end)
    if end and tree.tokens[end].traits & PUNCTUATION:
        end -= 1
    final = _word(tree, end)
    mood = mix(final, stop) if tree.tokens[end].traits & FUNCTION else mix(tree.tokens[end].form, stop)
    person = NONE - 1
    if governor != NONE and choices[governor, SUBJECT_STEP] == PRO:
        person = choices[governor, PERSON_STEP]
    asking = _question_word(tree, at)
    lemma, closing = _lemma(tree, at), mix(final, _word(tree, end - 1))
    count = _add(out, count, 4, (
        (mood, is_main, asking), (mood, lemma, 0), (mood, phrase.ending, 0), (closing, stop, is_main),
        (closing, _word(tree, end - 2), is_main), (closing, _word(tree, end - 2), _word(tree, end - 3)),
        (person, 0, 0), (person, phrase.ending, 0), (person, _lemma(tree, governor), 0),
        (asking, phrase.ending, stop), (asking, stop, _tag(tree, at)), (_ending(tree, governor), mood, 0),
        (_word(tree, 0), mood, 0), (_word(tree, 0), _word(tree, 1), is_main),
    ))  # fmt: skip
    keigo, frame = _keigo(tree, at), phrase.frame & _CORE
    count = _add(out, count, 9, (
        (keigo, mood, is_main), (keigo, asking, stop), (keigo, closing, is_main),
        (keigo, _keigo(tree, governor), 0),
        (lemma, int(final == _KA or stop == _QUESTION_MARK), is_main), (frame, mood, tree.tokens[at].upos),
    ))  # fmt: skip
    for word in range(max(at - _WINDOW, 0), at):
        count = _add(
            out, count, 5, ((_lemma(tree, word), 0, 0), (_word(tree, word), _word(tree, word + 1), 0))
        )
    for word in range(at + 1, min(at + _WINDOW, len(tree.tokens))):
        pair = mix(_word(tree, word - 1), _word(tree, word))
        count = _add(out, count, 6, ((pair, is_main, 0), (_lemma(tree, word), mood, is_main)))
    return count


@kernel
def _question_word(tree: Tree, at: int) -> int:
    traits = 0
    for word in range(max(at - _WINDOW, 0), at + 1):
        traits |= tree.tokens[word].traits
    return traits & ASKING
