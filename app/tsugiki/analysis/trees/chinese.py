"""Head rules for Chinese: the order in which dependents join their head. `grammar.py` explains a role."""

from tsugiki.analysis.sentence import ROOT, Sentence
from tsugiki.analysis.trees.grammar import WORD, Role

ROLES = {
    **dict.fromkeys(("flat", "compound"), Role(0, 0, WORD)),
    **dict.fromkeys(("aspect", "result"), Role(1, 1, WORD)),  # 去|过, 写|完
    **dict.fromkeys(("coverb", "extent"), Role(1, 1)),  # 放|在, 跑|得
    **dict.fromkeys(("obj", "iobj", "xcomp", "serial", "ccomp"), Role(13, 2)),
    **dict.fromkeys(("nummod", "clf", "amod"), Role(3, 5, WORD)),
    **dict.fromkeys(("det", "nmod", "acl", "dep"), Role(4, 5)),
    **dict.fromkeys(("conj", "etc", "appos"), Role(6, 6)),
    "advmod": Role(7, 5),
    "obl": Role(11, 2),
    **dict.fromkeys(("case", "disposal"), Role(8, 7, "PP", is_head=True)),
    **dict.fromkeys(("modal", "passive", "cop"), Role(10, 4, "VP", is_head=True)),
    **dict.fromkeys(("neg", "ending"), Role(10, 4, "VP")),
    "neg:verb": Role(1, 1, WORD),  # right before its verb
    "conj:verb": Role(11, 11),
    **dict.fromkeys(("nsubj", "csubj", "dislocated"), Role(12, 12, "S")),
    **dict.fromkeys(("advcl", "connective"), Role(13, 13)),
    "mark": Role(14, 14, "SBAR", is_head=True),
    "de": Role(15, 15, "DEP", is_head=True),  # 的 and 地
    "final": Role(15, 15),  # a sentence-final particle
    **dict.fromkeys(("parataxis", "xcomp:apart", "ccomp:apart", "interjection", "vocative"), Role(16, 16)),
    "cc": Role(17, 17, "CONJP"),
    "punct": Role(18, 19),
}

_BY_RELATION = {"mark:rel": "de", "mark:adv": "de", "compound:ext": "extent", "aux:pass": "passive"}
# Adverbs that Japanese expresses by an ending.
_ADVERBS = {
    **dict.fromkeys(("不", "没", "没有", "未", "从未", "尚未", "不再"), "neg"),
    **dict.fromkeys(("别", "勿", "不要", "不用", "不必", "无需", "无法"), "neg"),
    **dict.fromkeys(("在", "正", "正在", "将", "只", "仅", "最好", "难", "很难"), "ending"),
}
_SUBORDINATORS = ("如果", "若", "假如", "要是", "即使", "就算", "万一", "来", "以", "以便")
_COVERBS = ("在", "给", "向", "往", "于", "为", "自", "至", "到", "成")
_MOTIONS = ("去", "来")
_PAUSES = ("，", ",", "；", ";", "：", ":")


def _before_head(role: str, word: str, tag: str) -> str:
    """Return the role of a word that stands before its head."""
    if word in _ADVERBS and role in ("advmod", "aux", "mark"):
        return _ADVERBS[word]
    if role in ("case", "mark") and word in _SUBORDINATORS and (role, word) != ("case", "以"):
        return "mark"
    if tag == "PFA":  # a prefix, which the treebank calls a case marker
        return "compound"
    if role == "mark" and tag != "IN":
        return "connective"
    if role == "case" and tag == "BB":
        return "disposal"
    return {"aux": "modal", "discourse": "interjection"}.get(role, role)


def refine(sentence: Sentence, roles: list[str]) -> None:
    """Replace a relation with a finer role wherever Japanese would put the word in another place."""
    words, tags, heads = sentence.words, sentence.xpos, sentence.heads
    last_objects = {head: at for at, head in enumerate(heads) if roles[at] in ("obj", "iobj")}
    pause = -1  # the latest comma or colon
    for at, (role, word, tag, head) in enumerate(zip(roles, words, tags, heads, strict=True)):
        if word in _PAUSES:
            pause = at
        if head == ROOT:
            continue
        if sentence.relations[at] in _BY_RELATION:
            roles[at] = _BY_RELATION[sentence.relations[at]]
        elif at < head:
            roles[at] = _before_head(role, word, tag)
            if roles[at] == "neg" and head == at + 1 and tags[head] == "VV":
                roles[at] = "neg:verb"
        elif word in ("等", "等等") and tag != "VV":
            roles[at] = "etc"
        elif word == "不":
            roles[at] = "neg"
        elif tag == "AS" or role == "aux":
            roles[at] = "aspect"
        elif role == "discourse" or tag == "UH":
            roles[at] = "interjection" if sentence.upos[at] == "INTJ" else "final"
        elif tag == "DEC":
            roles[at] = "de"
        elif role == "mark" and word in _COVERBS and words[at - 1] != "不" and last_objects.get(head, 0) > at:
            roles[at] = "coverb"
        elif role == "mark" and (tag != "IN" or word in _COVERBS):
            roles[at] = "xcomp" if at in last_objects else "result"
        elif role == "xcomp" and len(word) == 1 and words[head + 1 : at] == ["不"] and at not in last_objects:
            roles[at] = "result"  # 听不懂
        elif role in ("xcomp", "ccomp") and pause > head:
            roles[at] = f"{role}:apart"
        elif role == "xcomp" and words[head] in _MOTIONS:
            roles[at] = "serial"
        elif role == "conj" and sentence.upos[at] == "VERB":
            roles[at] = "conj:verb"
