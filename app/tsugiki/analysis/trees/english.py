"""Head rules for English: the order in which dependents join their head. `grammar.py` explains a role."""

from tsugiki.analysis.sentence import ROOT, Sentence
from tsugiki.analysis.trees.grammar import WORD, Role

ROLES = {
    **dict.fromkeys(("fixed", "flat", "goeswith"), Role(0, 0, WORD)),
    "hyphen": Role(0, 0, WORD),
    "particle": Role(0, 0, WORD),
    **dict.fromkeys(("compound", "nummod"), Role(1, 1, WORD)),
    "amod": Role(2, 5, WORD),
    **dict.fromkeys(("det", "article"), Role(3, 5)),
    **dict.fromkeys(("nmod", "acl", "appos", "dep", "list"), Role(4, 5)),
    "conj": Role(6, 6),
    "advmod": Role(7, 5),
    **dict.fromkeys(("obj", "iobj", "xcomp", "ccomp"), Role(13, 5)),
    "obl": Role(13, 9),
    "case": Role(8, 8, "PP", is_head=True),
    **dict.fromkeys(("aux", "cop", "neg"), Role(10, 4, "VP", is_head=True)),
    "conj:verb": Role(11, 11),
    **dict.fromkeys(("nsubj", "nsubj:main", "csubj", "expl"), Role(12, 12, "S")),
    "advcl": Role(13, 9),
    "wh": Role(13, 13, "SQ"),
    "mark": Role(14, 14, "SBAR", is_head=True),
    **dict.fromkeys(("conj:clause", "parataxis", "discourse", "vocative"), Role(15, 15)),
    "cc": Role(16, 16, "CONJP"),
    "punct": Role(17, 18),
    "command": Role(4, 5),  # only ever the root's
}
_NOT_IN_A_COMMAND = ("nsubj:main", "csubj", "expl", "mark", "conj:clause", "parataxis")


def _is_command(sentence: Sentence, roles: list[str], root: int) -> bool:
    if sentence.xpos[root] != "VB" or sentence.words[-1] == "?":
        return False
    return not any(
        role in _NOT_IN_A_COMMAND or (role == "aux" and lemma.lower() != "do")
        for role, lemma, head in zip(roles, sentence.lemmas, sentence.heads, strict=True)
        if head == root
    )


def refine(sentence: Sentence, roles: list[str]) -> None:
    """Replace a relation with a finer role where the word matters, as with an article or a negation."""
    with_subject = {
        head for head, role in zip(sentence.heads, roles, strict=True) if role in ("nsubj", "expl")
    }
    for at, (role, lemma, head) in enumerate(zip(roles, sentence.lemmas, sentence.heads, strict=True)):
        if role == "det" and lemma.lower() in ("a", "an", "the"):
            roles[at] = "article"
        elif role == "advmod" and lemma in ("not", "never"):
            roles[at] = "neg"
        elif role == "nsubj" and head != ROOT and sentence.heads[head] == ROOT:
            roles[at] = "nsubj:main"
        elif role == "conj" and at in with_subject:
            roles[at] = "conj:clause"
        elif role == "conj" and sentence.upos[at] == "VERB":
            roles[at] = "conj:verb"
        elif sentence.relations[at] == "compound:prt":
            roles[at] = "particle"
        elif sentence.xpos[at] == "HYPH":
            roles[at] = "hyphen"
        elif role in ("advmod", "obj", "obl") and sentence.xpos[at] in ("WP", "WRB", "WDT") and at < head:
            roles[at] = "wh"
    if roles and _is_command(sentence, roles, root := sentence.heads.index(ROOT)):
        roles[root] = "command"
