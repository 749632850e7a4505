"""Labels from a parallel corpus: the English says whether a subject was dropped, and who it is."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.analysis.empty.decisions import Thresholds, decide, find
from tsugiki.analysis.empty.detector import EmptyCategory, insert
from tsugiki.analysis.empty.features import (
    HEARER,
    OTHER,
    OVERT,
    PERSON_STEP,
    PRO,
    SPEAKER,
    SUBJECT_STEP,
    UNSAID,
    UNSURE,
)
from tsugiki.analysis.empty.nodes import (
    ANIMATE,
    COMPOUND,
    GA,
    MO,
    NOMINAL,
    PARTICLE,
    SUBJECT,
    WA,
    Tree,
    build_tree,
    encode,
)
from tsugiki.analysis.sentence import ROOT, Sentence
from tsugiki.core.arrays import NONE, ragged, row
from tsugiki.training.alignment.aligner import Side, align
from tsugiki.training.empty.fitting import Example

_PRONOUNS = {"i": SPEAKER, "you": HEARER} | dict.fromkeys(("we", "he", "she", "they"), OTHER)
_JAPANESE_PRONOUNS = {
    lemma: person
    for person, lemmas in (
        (SPEAKER, "私 わたし わたくし あたし 僕 ぼく ボク 俺 おれ オレ わし 自分"),
        (HEARER, "あなた 貴方 貴女 あんた 君 きみ キミ お前 おまえ"),
    )
    for lemma in lemmas.split()
}
_SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "csubj", "expl")
_STOPS = {".", "?", "!", "。", "？", "！"}
_ITERATIONS, _LINK_THRESHOLD = 4, 0.3


class _Pair(NamedTuple):
    tree: Tree
    japanese: Sentence
    english: Sentence
    links: list[tuple[int, int]]  # from the overt Japanese tokens
    pronoun_links: dict[int, list[int]]  # for each predicate whose subject was found to be dropped


def _side(sentences: Sequence[list[str]]) -> Side:
    ids: dict[str, int] = {}
    words = ragged([[ids.setdefault(word, len(ids)) for word in sentence] for sentence in sentences])
    return Side(words, np.zeros(len(words.values), np.int32), ragged([[]] * len(ids)))


def is_single(sentence: Sentence) -> bool:
    """Whether the text is one short sentence, so that the two languages' main clauses correspond."""
    return 0 < len(sentence) <= 60 and _STOPS.isdisjoint(sentence.words[:-2])


def english_subject(english: Sentence, word: int) -> int:
    """Return the subject of the clause that a word is the predicate of, or NONE."""
    while True:
        for at, head in enumerate(english.heads):
            if head == word and english.relations[at] in _SUBJECTS:
                return at
        if english.relations[word] not in ("xcomp", "conj", "aux", "cop"):
            return NONE
        word = english.heads[word]


def _is_command(english: Sentence, word: int) -> bool:
    return english.xpos[word] == "VB" or english.words[0].lower() in ("please", "be", "do", "let")


def main_person(english: Sentence) -> int:
    root = english.heads.index(ROOT)
    subject = english_subject(english, root)
    if subject != NONE:
        return _PRONOUNS.get(english.words[subject].lower(), OTHER)
    return UNSAID if _is_command(english, root) else UNSURE


def pronouns_for(japanese: Sentence, person: int) -> list[int]:
    """Return the tokens that say I, or you."""
    return [at for at, lemma in enumerate(japanese.lemmas) if _JAPANESE_PRONOUNS.get(lemma) == person]


def _main_choice(pair: _Pair) -> int:
    """Return PRO if the English subject has no Japanese word, OVERT if that word is a subject, or NONE."""
    english, (tokens, phrases, predicates) = pair.english, pair.tree
    subject, person = english_subject(english, english.heads.index(ROOT)), main_person(english)
    stated = phrases[predicates[0]]["subject"] != NONE
    if subject == NONE:
        return PRO if person == UNSAID and not stated else NONE
    word = english.words[subject].lower()
    nouns = [at for at, to in pair.links if to == subject and tokens[at]["traits"] & NOMINAL]
    if person in (SPEAKER, HEARER):  # the aligner gives these to stray nouns, and misses rare pronouns
        nouns = pronouns_for(pair.japanese, person) or [at for at in nouns if tokens[at]["traits"] & ANIMATE]
    if not nouns:
        if word in _PRONOUNS:
            return NONE if person == OTHER and stated else PRO
        return OVERT if stated else NONE
    for noun in nouns:
        while tokens[noun]["traits"] & COMPOUND and phrases[noun]["head"] > noun:  # 私 たち
            noun = phrases[noun]["head"]
        particles = phrases[noun]["marks"] & PARTICLE
        is_subject = particles == GA or tokens[noun]["traits"] & SUBJECT
        if particles in (WA, MO) or (is_subject and phrases[noun]["head"] == predicates[0]):
            return OVERT
    return NONE


def _inner_person(pair: _Pair, predicate: int) -> int:
    """Go by the subject of the predicate's translation, or else by the pronoun that the subject aligns to."""
    english = pair.english
    subjects = [english_subject(english, word) for at, word in pair.links if at == predicate]
    subjects += [word for word in pair.pronoun_links[predicate] if english.relations[word] in _SUBJECTS]
    return next((_PRONOUNS.get(english.words[at].lower(), OTHER) for at in subjects if at != NONE), UNSURE)


def _pair(
    tree: Tree,
    japanese: Sentence,
    english: Sentence,
    categories: list[EmptyCategory],
    links: list[tuple[int, int]],
) -> _Pair:
    empty = {category.token for category in categories}
    overt = [at for at in range(len(tree.tokens) + len(empty)) if at not in empty]
    original = {at: number for number, at in enumerate(overt)}
    pronoun_links = {
        original[category.predicate]: [word for at, word in links if at == category.token]
        for category in categories
        if (category.type, category.role) == ("pro", "subject")
    }
    return _Pair(
        tree, japanese, english, [(original[at], word) for at, word in links if at in original], pronoun_links
    )


def parallel_examples(
    japanese: Sequence[Sentence],
    english: Sequence[Sentence],
    weights: NDArray[np.int8],
    thresholds: Thresholds,
    importances: Sequence[tuple[float, float]],
) -> list[Example]:
    """Label main clauses' subjects, and the person of every dropped subject that a first detector finds.

    `importances` says for each pair what its labels of those two kinds count for.
    """
    kept = [at for at, pair in enumerate(zip(japanese, english, strict=True)) if all(map(is_single, pair))]
    pairs = [(japanese[at], english[at]) for at in kept]
    limits = np.array(thresholds)
    restored = [insert(ja, find(*encode(ja), weights, limits)) for ja, _ in pairs]
    source = _side([sentence.lemmas for sentence, _ in restored])
    target = _side([[lemma.lower() for lemma in en.lemmas] for _, en in pairs])
    links = align(source, target, _ITERATIONS, _LINK_THRESHOLD, lambda _: None)
    examples = []
    for number, ((ja, en), (_, categories)) in enumerate(zip(pairs, restored, strict=True)):
        tree, root = build_tree(*encode(ja)), ja.heads.index(ROOT)
        if root not in tree.predicates[:1]:
            continue
        pair = _pair(tree, ja, en, categories, row(links, number).tolist())
        choices = decide(tree, weights, thresholds)[0]
        importance = np.zeros(choices.shape)
        subject_importance, person_importance = importances[kept[number]]
        if (choice := _main_choice(pair)) != NONE:
            choices[root, SUBJECT_STEP], importance[root, SUBJECT_STEP] = choice, subject_importance
        for at in np.flatnonzero(choices[:, SUBJECT_STEP] == PRO).tolist():
            person = main_person(en) if at == root else _inner_person(pair, at)
            if at == root and person == UNSURE:  # "Thank you." and "Sorry." have no subject either
                person = UNSAID
            choices[at, PERSON_STEP], importance[at, PERSON_STEP] = (
                person,
                person_importance * (person != UNSURE),
            )
        examples.append(Example(tree, choices, importance))
    return examples
