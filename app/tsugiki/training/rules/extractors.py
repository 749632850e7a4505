"""The extractors as `build_table` takes them: over a run of sentences."""

from tsugiki.analysis.trees.building import build_tree
from tsugiki.analysis.trees.grammar import Attachments
from tsugiki.backends.pbmt.extraction import phrase_cuts
from tsugiki.backends.search.cuts import AlignedCorpus, place
from tsugiki.backends.t2s.extraction import TreeRules, tree_cuts
from tsugiki.core.arrays import Records
from tsugiki.core.compiled import routine

_MAX_GLOSS = 3


@routine
def extract_phrases(corpus: AlignedCorpus, longest: int, first: int, last: int, out: Records) -> int:
    count = 0
    for sentence in range(first, last):
        count = phrase_cuts(corpus, sentence, longest, out, count)
    return count


@routine
def extract_tree_rules(
    corpus: AlignedCorpus,
    parsed: tuple[Records, Attachments, int],
    rules: TreeRules,
    first: int,
    last: int,
    out: Records,
) -> int:
    """`parsed` is the corpus's TOKEN records, with the head rules and the shape to build trees by."""
    tokens, attachments, shape = parsed
    count = 0
    for sentence in range(first, last):
        tree = build_tree(
            tokens[corpus.source_offsets[sentence] : corpus.source_offsets[sentence + 1]], attachments, shape
        )
        count = tree_cuts(corpus, sentence, tree, rules, out, count)
    return count


@routine
def extract_words(corpus: AlignedCorpus, first: int, last: int, out: Records) -> int:
    """Pair each linked word with the words that it is linked to, even where others are linked to them too."""
    count = 0
    for sentence in range(first, last):
        source = corpus.source[corpus.source_offsets[sentence] : corpus.source_offsets[sentence + 1]]
        for at, token in enumerate(source):
            if token.high and token.high - token.low <= _MAX_GLOSS:
                place(out[min(count, len(out) - 1)], sentence, at, at + 1, token.low, token.high)
                count += 1
    return count
