"""A parsed Japanese sentence as records, each with a summary of the phrase that its token heads."""

import struct
import zlib
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tsugiki.analysis.sentence import ROOT, Sentence
from tsugiki.core.arrays import NONE, Longs, Records
from tsugiki.core.compiled import routine
from tsugiki.errors import InputError

# A token's traits. The first eight bits say which particle it is.
_PARTICLES = {lemma: 1 << bit for bit, lemma in enumerate(("は", "が", "を", "も", "に", "の", "と", "で"))}
WA, GA, WO, MO, NO, PARTICLE = 1, 2, 4, 8, 32, 255
SUBJECT, OBJECT, QUOTED, ASKING, FUNCTION, PUNCTUATION, COMMA, COPULA = (1 << bit for bit in range(8, 16))
CLAUSAL, ADVERBIAL, CONJUNCTION, OPENER, COMPOUND, NOMINAL, ANIMATE, TIME = (
    1 << bit for bit in range(16, 24)
)
OPENING, CLOSING, PRONOUN = (1 << bit for bit in range(24, 27))
# Keigo, and the verbs of giving, say whether an act is the speaker's or someone else's.
HUMBLE, HONORIFIC, RECEIVING, GIVING, RESPECT = (1 << bit for bit in range(27, 32))
KEIGO = HUMBLE | HONORIFIC | RECEIVING | GIVING | RESPECT

OPENING_BRACKETS = ("「", "『", "（")
_RELATION_TRAITS = {
    "nsubj": SUBJECT, "csubj": SUBJECT | CLAUSAL, "obj": OBJECT, "ccomp": QUOTED | CLAUSAL, "root": CLAUSAL,
    "acl": CLAUSAL, "amod": CLAUSAL, "advcl": CLAUSAL | ADVERBIAL, "case": FUNCTION, "mark": FUNCTION,
    "fixed": FUNCTION, "aux": FUNCTION | COPULA, "cop": FUNCTION | COPULA, "punct": FUNCTION,
    "cc": OPENER, "discourse": OPENER, "vocative": OPENER, "compound": COMPOUND,
}  # fmt: skip
_TAG_TRAITS = {
    "VERB": CLAUSAL, "ADJ": CLAUSAL, "NOUN": NOMINAL, "PROPN": NOMINAL, "NUM": NOMINAL,
    "PRON": NOMINAL | PRONOUN, "PUNCT": PUNCTUATION | OPENER, "INTJ": OPENER, "CCONJ": OPENER,
}  # fmt: skip
_LEMMAS_WITH = {
    COMMA: "、 ，",
    OPENING: " ".join(OPENING_BRACKETS),
    CLOSING: "」 』 ）",
    ASKING: "何 なに なん 誰 だれ どこ いつ どう なぜ 何故 "
    "どれ どの どんな どちら どっち いくら いくつ いかが",
    CONJUNCTION: "ば から けど けれど が し ながら たって",
    TIME: "とき 時 場合 ため 為 あと 後 前 間 うち",
    ANIMATE: "私 わたし わたくし あたし 僕 ぼく 俺 おれ 我々 われわれ われ あなた あんた 君 きみ "
    "お前 おまえ 彼 彼女 自分 人 ひと 者 達 たち ら さん ちゃん 氏 様 "
    "父 母 兄 姉 弟 妹 子 子供 男 女 先生 みんな 皆",
    HUMBLE: "いたす 致す おる 参る まいる 申す 申し上げる 伺う うかがう 存ずる 存じる 存じ上げる 承る "
    "拝見 拝読 拝受 拝借 頂戴 承知 かしこまる 差し上げる さしあげる 恐れ入る",
    HONORIFIC: "いらっしゃる おっしゃる 仰る なさる 召し上がる 召す ご覧 御覧 ごらん おいで 存じ 越し",
    RECEIVING: "いただく 頂く いただける 頂ける もらう 貰う もらえる 賜る ほしい 欲しい",
    GIVING: "くださる 下さる くれる",
    RESPECT: "お ご 御",
}
_LEMMA_TRAITS = {lemma: trait for trait, lemmas in _LEMMAS_WITH.items() for lemma in lemmas.split()}

TOKEN = np.dtype(
    [(name, np.int64) for name in ("word", "lemma", "tag", "form", "upos", "relation", "traits")]
)
PHRASE = np.dtype(
    [
        ("head", np.int64),
        ("start", np.int64),  # the phrase's first token
        ("last", np.int64),  # the last of the function words that follow the token, without punctuation
        ("ending", np.int64),  # a hash of those words' lemmas
        ("marks", np.int64),  # their traits, and those of the punctuation
        ("child", np.int64),  # the nearest dependent on the left
        ("sibling", np.int64),  # the head's next dependent leftwards
        ("frame", np.int64),  # the particles and roles of the dependents on the left
        ("subject", np.int64),  # the dependent most like a subject
        ("governor", np.int64),  # the nearest predicate above
        ("topic", np.int64),  # the nearest earlier phrase with は, wherever it is attached
        ("nominative", np.int64),  # the same for が
        ("first_topic", np.int64),  # the first phrase with は in the sentence or quotation
        ("inner_subject", np.int64),  # the first subject of the adverbial clauses below
        ("clauses", np.int64),  # how many adverbial clauses depend on it
        ("right_frame", np.int64),  # the particles of the dependents on the right
        ("opening", np.int64),  # the innermost bracket that is open here
        ("is_head", np.int64),
        ("is_predicate", np.int64),
    ]
)


class Tree(NamedTuple):
    tokens: Records
    phrases: Records
    predicates: Longs  # those that may have an empty category, each after all those above it


@lru_cache(maxsize=1 << 15)
def _token(word: str, lemma: str, xpos: str, inflection: str, upos: str, relation: str) -> bytes:
    traits = _RELATION_TRAITS.get(relation.partition(":")[0], 0) | _TAG_TRAITS.get(upos, 0)
    traits |= _LEMMA_TRAITS.get(lemma, 0)
    if upos == "ADP":
        traits = traits & ~CONJUNCTION | _PARTICLES.get(lemma, 0)
    if inflection.startswith("仮定形") or (upos == "SCONJ" and lemma in ("の", "と")):
        traits |= CONJUNCTION
    if "人名" in xpos:
        traits |= ANIMATE
    names = word, lemma, xpos, inflection.partition("-")[0], upos, relation
    return struct.pack("7q", *(zlib.crc32(name.encode(errors="surrogatepass")) for name in names), traits)


def encode(sentence: Sentence) -> tuple[Records, Longs]:
    """Return the tokens and their heads, as `build_tree` takes them."""
    s = sentence
    packed = b"".join(map(_token, s.words, s.lemmas, s.xpos, s.inflections, s.upos, s.relations))
    size = len(s.words)
    if len(packed) != size * TOKEN.itemsize or len(s.heads) != size:
        raise InputError("Empty categories can only be found in a parsed Japanese sentence.")
    if size and not ROOT <= min(s.heads) <= max(s.heads) < size:
        raise InputError("A word's head lies outside its sentence.")
    return np.frombuffer(packed, TOKEN), np.array(s.heads, np.int64)


@routine
def _top_down(heads: Longs) -> Longs:
    first, following = np.full(len(heads) + 1, NONE), np.full(len(heads), NONE)
    for at, head in enumerate(heads):
        following[at], first[head + 1] = first[head + 1], at
    order = np.full(len(heads) + 1, ROOT)
    done, count = 0, 1
    while done < count:
        child = first[order[done] + 1]
        while child != NONE:
            order[count] = child
            count += 1
            child = following[child]
        done += 1
    return order[1:count]


@routine
def _read_endings(tokens: Records, phrases: Records) -> None:
    """Give each content word the function words that follow it."""
    content, depth = 0, 0
    openings = np.full(len(tokens) + 1, NONE)
    # The topic, nominative and first topic at each depth: a quotation's do not reach outside it.
    latest = np.full((len(tokens) + 1, 3), NONE)
    for at in range(len(tokens)):
        traits, phrase = tokens[at].traits, phrases[at]
        if traits & OPENING:
            depth += 1
            latest[depth], openings[depth] = NONE, at
        elif traits & CLOSING and depth:
            depth -= 1
        elif traits & CLOSING:  # the quotation began in an earlier sentence
            latest[0] = NONE
        phrase.last, phrase.opening = at, openings[depth]
        phrase.topic, phrase.nominative, phrase.first_topic = latest[depth]
        if not traits & FUNCTION:
            content = at
            continue
        owner = phrases[content]
        owner.marks |= traits
        if not traits & PUNCTUATION:
            owner.last = at
            owner.ending = (owner.ending * 1_000_003 + tokens[at].lemma) & 0xFFFFFFFFFF
        if traits & WA and owner.marks & PARTICLE == WA and not owner.marks & COPULA:
            latest[depth, 0] = content
            if latest[depth, 2] == NONE:
                latest[depth, 2] = content
        elif traits & GA:
            latest[depth, 1] = content


@routine
def build_tree(tokens: Records, heads: Longs) -> Tree:
    phrases = np.zeros(len(tokens), PHRASE)
    for at in range(len(tokens)):
        phrase = phrases[at]
        phrase.head, phrase.start = heads[at], at
        phrase.child = phrase.sibling = phrase.subject = phrase.inner_subject = phrase.governor = NONE
    _read_endings(tokens, phrases)
    for at in range(len(tokens)):
        if heads[at] != ROOT:
            phrases[heads[at]].is_head = 1
        if heads[at] > at:
            phrase, above, traits = phrases[at], phrases[heads[at]], tokens[at].traits
            phrase.sibling, above.child = above.child, at
            above.start = min(above.start, phrase.start)
            above.frame |= traits & (SUBJECT | OBJECT | QUOTED | ASKING)
            if not traits & (ADVERBIAL | FUNCTION):
                particles = phrase.marks & PARTICLE
                above.frame |= particles & ~(WA | MO) or particles  # には is no topic
            if traits & SUBJECT and above.subject == NONE:
                above.subject = at
            if traits & ADVERBIAL:
                above.clauses += 1
                if above.inner_subject == NONE:
                    above.inner_subject = phrase.inner_subject if phrase.subject == NONE else phrase.subject
        elif heads[at] != ROOT and not tokens[at].traits & FUNCTION:
            phrases[heads[at]].right_frame |= phrases[at].marks & PARTICLE | NOMINAL
    predicates, count = _top_down(heads), 0
    for at in predicates:
        phrase, traits = phrases[at], tokens[at].traits
        if phrase.head != ROOT:
            above = phrases[phrase.head]
            phrase.governor = phrase.head if above.is_predicate else above.governor
        if traits & (FUNCTION | PUNCTUATION):
            continue
        phrase.is_predicate = (traits & CLAUSAL | phrase.marks & COPULA) != 0
        if phrase.is_predicate or (phrase.marks & PARTICLE == NO and not traits & PRONOUN):  # 12 歳 の 少女
            predicates[count] = at
            count += 1
    return Tree(tokens, phrases, predicates[:count])
