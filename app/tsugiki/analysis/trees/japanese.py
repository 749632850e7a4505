"""Head rules for Japanese: the order in which dependents join their head. `grammar.py` explains a role."""

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.trees.grammar import WORD, Role

_PARTICLES = ("は", "が", "を", "の")
ROLES = {
    **dict.fromkeys(("fixed", "compound", "nummod", "flat"), Role(0, 0, WORD)),
    **dict.fromkeys(("det", "amod", "nmod", "acl"), Role(2, 4)),
    "aux": Role(3, 3, WORD, is_head=True),
    "cop": Role(3, 3, "V", is_head=True),
    **dict.fromkeys(("obj", "iobj", "obl", "advmod", "advcl", "ccomp", "dep"), Role(4, 4)),
    **dict.fromkeys(("nsubj", "csubj", "dislocated"), Role(5, 5, "S")),
    "case": Role(6, 6, "PP", is_head=True),
    **{f"case:{particle}": Role(6, 6, f"PP-{particle}", is_head=True) for particle in _PARTICLES},
    "mark": Role(6, 6, "SBAR", is_head=True),
    "mark:final": Role(6, 6, "SQ", is_head=True),
    **dict.fromkeys(("cc", "discourse"), Role(7, 7)),
    "punct": Role(8, 9),
}


def refine(sentence: Sentence, roles: list[str]) -> None:
    """Give the commonest particles roles of their own, and treat markers that act as endings as such."""
    for at, (role, word, tag) in enumerate(zip(roles, sentence.words, sentence.xpos, strict=True)):
        if role == "case" and word in _PARTICLES:
            roles[at] = f"case:{word}"
        elif role == "mark" and sentence.upos[at] == "AUX":
            roles[at] = "aux"
        elif role == "mark" and word == "か" and tag.startswith("助詞-終助詞"):
            roles[at] = "mark:final"
        elif role == "mark" and (
            tag.startswith(("接尾辞", "助詞-終助詞")) or roles[at + 1 : at + 2] == ["fixed"]
        ):
            roles[at] = "aux" if not tag.startswith("助詞-準体助詞") else role
