"""Trees for English labels and commands, found with the help of their Japanese translations.

A parser that has read only prose takes "Open file" for a kind of file. Japanese puts a phrase's head last,
so the English word that goes with the last Japanese content word is the head: the verb in ファイルを開く,
the noun in ログファイル. Knowing that, we let the parser read the string as prose ("please open the file ."),
and take the added words out of its tree again.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.sentence import ROOT, Sentence

_LEAST_DICE = 0.04  # of two words that are taken for each other's translation
_CONTENT_TAGS = ("名詞", "動詞", "形容詞", "形状詞")
_LIGHT_WORDS = frozenset(
    "する 為る くださる 下さる なる いる ある できる 行う おく みる こと よう 方法 よろしい もの".split()  # noqa: SIM905
)
_BEFORE_VERBS = frozenset(("can", "cannot", "must", "should", "will", "please", "to", "n't"))
_OPENERS = frozenset(
    ("please", "then", "always", "never", "also", "only", "just", "first", "now", "do", "not")
)
_PREPOSITIONS = frozenset(
    "about after as at before by for from in into of on over per to with without".split()  # noqa: SIM905
)
_MINOR_WORDS = _PREPOSITIONS | {"a", "an", "the", "and", "or"}
_NEEDS_NO_ARTICLE = _MINOR_WORDS | frozenset(
    """all any each every no some this that these those my your our its their his her it them me us you one
    more up down out off back away again here there now later how what when where whether which if sure
    another both either anything everything something yourself""".split()  # noqa: SIM905
)
_AUXILIARIES = frozenset(
    "am is are was were be been has have had do does did can ca could will wo would may must should".split()  # noqa: SIM905
)
_STOPS = (".", "?", "!", ":")


class Reading(NamedTuple):
    """A string as prose. `kept` says where its own words are, and `head` which of them must be the root."""

    words: list[str]
    kept: list[int]
    head: int | None
    tag: str  # what the head's tag must start with


class Usage(NamedTuple):
    """What the whole corpus tells of its English words."""

    verbs: set[str]  # base forms
    common: set[str]  # those that are no names

    @staticmethod
    def of(sentences: Sequence[Sentence]) -> "Usage":
        inner = Counter(word for sentence in sentences for word in sentence.words[1:])
        pairs = Counter(pair for sentence in sentences for pair in pairwise(sentence.words))
        as_verb: Counter[str] = Counter()
        for (before, word), count in pairs.items():
            if before.lower() in _BEFORE_VERBS and word.islower() and not re.search("[^s]s$|[^e]ed$", word):
                as_verb[word] += count
        verbs = {word for word, count in as_verb.items() if count > 1 and count > inner[word] / 100}
        common = {word for word, count in inner.items() if word.islower() and count > inner[word.title()] / 8}
        return Usage(verbs - _NEEDS_NO_ARTICLE - _AUXILIARIES, common)


def _content_words(japanese: Sentence) -> list[str]:
    return [
        lemma.lower()
        for lemma, tag in zip(japanese.lemmas, japanese.xpos, strict=True)
        if tag.startswith(_CONTENT_TAGS) and lemma not in _LIGHT_WORDS
    ]


def find_heads(english: Sequence[Sentence], japanese: Sequence[Sentence]) -> list[int | None]:
    """Return the English word that most often occurs with each translation's last content word."""
    sides = [[word.lower() for word in one.words] for one in english], list(map(_content_words, japanese))
    counters = [CountVectorizer(analyzer=list, binary=True) for _ in sides]
    ours, theirs = (counter.fit_transform(side) for counter, side in zip(counters, sides, strict=True))
    together = (theirs.T @ ours).tocsr()
    together.sort_indices()
    our_counts, their_counts = ours.sum(0).A1, theirs.sum(0).A1
    heads: list[int | None] = []
    for words, content in zip(*sides, strict=True):
        if not content:
            heads.append(None)
            continue
        last, ids = counters[1].vocabulary_[content[-1]], [counters[0].vocabulary_[word] for word in words]
        row = slice(*together.indptr[last : last + 2])
        counts = together.data[row][np.searchsorted(together.indices[row], ids)]
        dice = 2 * (counts - 1) / (our_counts[ids] + their_counts[last])  # this pair itself proves nothing
        dice *= [word not in _MINOR_WORDS and word[0].isalpha() for word in words]
        heads.append(int(dice.argmax()) if dice.max() >= _LEAST_DICE else None)
    return heads


def in_title_case(words: Sequence[str]) -> list[str]:
    return [word if word in _MINOR_WORDS or not word.islower() else word.capitalize() for word in words]


def _plain_case(english: Sentence, japanese: Sentence, usage: Usage) -> list[str]:
    """Take away the capitals that only open a string or make it a title. Japanese keeps a name's letters."""
    words = english.words
    is_title = words[-1] != "." and not any(
        word.islower() and len(word) > 3 and word not in _NEEDS_NO_ARTICLE for word in words
    )
    return [
        word.lower()
        if (is_title or not at)
        and word.istitle()
        and word.lower() in usage.common
        and word not in japanese.words
        else word
        for at, word in enumerate(words)
    ]


def _framed(words: list[str], added: dict[int, str], head: int | None, tag: str = "") -> Reading:
    framed, kept = [], []
    for at, word in enumerate(words):
        framed += added.get(at, "").split()
        kept.append(len(framed))
        framed.append(word)
    return Reading(framed if words[-1] in _STOPS else [*framed, "."], kept, head, tag)


def _command_readings(words: list[str], verb: int) -> Iterator[Reading]:
    start = verb
    while start and (words[start - 1] in _OPENERS or words[start - 1].endswith(("ly", "n't"))):
        start -= 1
    if start and words[start - 1] != ",":
        return
    added = {} if words[start] == "please" else {start: "please"}
    following = words[verb + 1] if verb + 1 < len(words) else "."
    if following[0].isalpha() and following not in _NEEDS_NO_ARTICLE and not following.endswith("ly"):
        added[verb + 1] = "the"
    words = [*words[:-1], "."] if words[-1] == "?" else words
    yield _framed(words, added, verb, "VB")
    yield _framed([*words[:verb], "use", *words[verb + 1 :]], added, verb, "VB")  # for a verb that it lacks


def readings(english: Sentence, japanese: Sentence, head: int | None, usage: Usage) -> list[Reading]:
    """Return the ways to put a string to the parser, the best first. A doubtful string has none."""
    words = _plain_case(english, japanese, usage)
    last = next((tag for tag in reversed(japanese.xpos) if "記号" not in tag), "")
    ends_in_noun = last.startswith(("名詞", "接尾辞"))
    has_auxiliary = not _AUXILIARIES.isdisjoint(words)
    if head is not None and len(words) > 1:
        is_action = not ends_in_noun or "サ変" in last
        is_last = not any(word[0].isalpha() for word in words[head + 1 : head + 2])
        if words[head] in usage.verbs and is_action and (found := list(_command_readings(words, head))):
            return [] if head and is_last and ends_in_noun else found
        if not head and not ends_in_noun and words[0].endswith("s") and not has_auxiliary:
            return [_framed(words, {0: "it"}, 0, "VBZ")]  # "Shows the tabs."
        opens_phrase = all(word[0].isalnum() or word == "-" for word in words[:head])
        is_bare = opens_phrase and _NEEDS_NO_ARTICLE.isdisjoint(words[:head]) and not has_auxiliary
        ends_phrase = (is_last or words[head + 1] in _PREPOSITIONS) and not words[head].endswith("ed")
        if ends_in_noun and is_bare and ends_phrase:
            return [
                _framed(words, {0: "the"}, head, "NN"),
                _framed(words, {0: "this is the"}, head, "NN"),
            ]
    # Any other string is read as it stands, unless it may yet be a command.
    if words[0] in usage.verbs and not has_auxiliary:
        return []
    return [_framed(words, {}, None)]


def _tree(english: Sentence, reading: Reading, parsed: Sentence) -> Sentence | None:
    """Give the string its reading's tree, if that has the right root and the added words head nothing."""
    if len(parsed) != len(reading.words):
        return None
    places = {ROOT: ROOT} | {place: at for at, place in enumerate(reading.kept)}
    if any(parsed.heads[place] not in places for place in reading.kept):
        return None
    tree = Sentence(english.text, english.words, english.starts, english.ends)
    for column in ("upos", "xpos", "relations"):
        setattr(tree, column, [getattr(parsed, column)[place] for place in reading.kept])
    tree.heads = [places[parsed.heads[place]] for place in reading.kept]
    head = reading.head
    if head is not None and (tree.heads[head] != ROOT or not tree.xpos[head].startswith(reading.tag)):
        return None
    if reading.tag == "VB" and head is not None:
        tree.xpos[head] = "VB"
    return tree


def software_trees(pairs: Sequence[tuple[str, str]], parser: Analyzer) -> list[Sentence]:
    """Return a tree for the English of each pair for which one is found. No text may be blank."""
    english = parser.tokenize([text for text, _ in pairs])
    japanese = Analyzer("ja").tokenize([text for _, text in pairs])
    usage = Usage.of(english)
    waiting = [
        (one, found)
        for one, translation, head in zip(english, japanese, find_heads(english, japanese), strict=True)
        if (found := readings(one, translation, head, usage))
    ]
    trees = []
    while waiting:
        parsed = parser.parse([" ".join(found[0].words) for _, found in waiting])
        tried = [_tree(one, found[0], it) for (one, found), it in zip(waiting, parsed, strict=True)]
        trees += [tree for tree in tried if tree]
        waiting = [
            (one, found[1:])
            for (one, found), tree in zip(waiting, tried, strict=True)
            if found[1:] and not tree
        ]
    return trees
