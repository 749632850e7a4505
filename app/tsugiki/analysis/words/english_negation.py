"""Moving an English negation to the verb, where Japanese has it: "no money" is お金を持っていない.

Words such as "nobody" stay, as Japanese says 誰も with the negation.
"""

from copy import deepcopy
from dataclasses import replace

from tsugiki.analysis.sentence import ROOT, Sentence

_NEGATORS = ("no", "none", "nobody", "nothing", "neither")
_ARGUMENTS = ("nsubj", "obj", "iobj")
_FORMS_OF_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}


def _insert(sentence: Sentence, at: int, head: int, **token: str) -> None:
    """Add a token of no width. `head` is an index from before it is added."""
    offset = sentence.ends[at - 1] if at else 0
    values = token | {"starts": offset, "ends": offset, "heads": head}
    for column, value in values.items():
        getattr(sentence, column).insert(at, value)
    sentence.heads = [head + (head >= at) for head in sentence.heads]


def with_negated_verb(sentence: Sentence) -> Sentence | None:
    """Return None unless a subject or object holds the negation."""
    negator = next((at for at, lemma in enumerate(sentence.lemmas) if lemma.lower() in _NEGATORS), None)
    if negator is None:
        return None
    noun = sentence.heads[negator] if sentence.relations[negator] == "det" else negator
    if noun == ROOT or not sentence.relations[noun].startswith(_ARGUMENTS):
        return None
    verb = sentence.heads[noun]
    new = deepcopy(replace(sentence, arc_scores=None))
    if sentence.lemmas[negator].lower() == "no" and sentence.lemmas[noun] != "one":
        new.words[negator] = new.lemmas[negator] = "the"
    helpers = [
        at
        for at, (head, relation) in enumerate(zip(sentence.heads, sentence.relations, strict=True))
        if (head == verb and relation.startswith(("aux", "cop"))) or (at == verb and new.lemmas[at] == "be")
    ]
    place = helpers[0] + 1 if helpers else verb
    _insert(new, place, verb, words="not", lemmas="not", upos="PART", xpos="RB", relations="advmod")
    if not helpers and (tag := sentence.xpos[verb]) in _FORMS_OF_DO:
        new.words[verb + 1], new.xpos[verb + 1] = sentence.lemmas[verb], "VB"
        _insert(
            new, place, verb + 1, words=_FORMS_OF_DO[tag], lemmas="do", upos="AUX", xpos=tag, relations="aux"
        )
    return new
