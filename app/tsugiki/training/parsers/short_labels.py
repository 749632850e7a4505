"""More labels and commands, cut out of the trees of whole sentences.

"You can discard the changes in the log file" shows that "Discard changes" is a command and "Log file" is not.
"""

from collections.abc import Iterable, Iterator

from tsugiki.analysis.sentence import ROOT, Sentence

_MODIFIERS = ("compound", "amod")
_LONGEST = 4  # words


def _label(tree: Sentence, kept: list[int], root: int) -> Sentence:
    first, *others = (tree.words[at] for at in kept)
    label = Sentence("", [first.capitalize(), *others], [], [])
    label.upos, label.xpos = [tree.upos[at] for at in kept], [tree.xpos[at] for at in kept]
    label.heads = [ROOT if at == root else kept.index(tree.heads[at]) for at in kept]
    label.relations = ["root" if at == root else tree.relations[at] for at in kept]
    return label


def _labels_in(tree: Sentence) -> Iterator[Sentence]:
    for noun, (tag, relation, verb) in enumerate(zip(tree.xpos, tree.relations, tree.heads, strict=True)):
        if tag not in ("NN", "NNS") or relation in _MODIFIERS:
            continue
        start = noun
        while start and tree.relations[start - 1] in _MODIFIERS and start <= tree.heads[start - 1] <= noun:
            start -= 1
        phrase = list(range(start, noun + 1))
        if len(phrase) >= _LONGEST or not all(tree.words[at].islower() for at in phrase):
            continue
        # After a determiner, the first word is surely no verb.
        has_determiner = start > 0 and tree.upos[start - 1] == "DET"
        if len(phrase) > 1 and has_determiner:
            yield _label(tree, phrase, noun)
        is_object = relation == "obj" and verb == start - 1 - has_determiner and verb > 0
        if is_object and tree.xpos[verb] == "VB":
            yield _label(tree, [verb, *phrase], verb)


def short_labels(trees: Iterable[Sentence]) -> list[Sentence]:
    """Return the distinct noun phrases, and verbs with their objects, as they would stand on a button."""
    return list({tuple(label.words): label for tree in trees for label in _labels_in(tree)}.values())
