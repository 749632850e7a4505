import numpy as np
import pytest

from aligned_pairs import cuts_of, one_pair, parsed
from tsugiki.analysis.trees.building import SHAPES, build_tree
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.backends.t2s.extraction import TreeRules, tree_cuts

SENTENCE = parsed("he/PRON/2/nsubj ate/VERB/0/root rice/NOUN/2/obj")
TARGET = ["彼", "は", "米", "を", "食べた"]
LINKS = [(0, 0), (1, 4), (2, 2)]


def side(words, start, end, gaps):
    for number, (low, high) in sorted(enumerate(gaps), key=lambda gap: -gap[1][0]):
        words, end = [*words[:low], f"x{number}", *words[high:]], end - (high - low) + 1
    return " ".join(words[start:end])


def rules(composed, variables=2, exhaustive=False, whole_phrases=0, links=LINKS):
    grammar = grammar_of("en")
    tree = build_tree(
        encode_tokens([SENTENCE], grammar, len).values, grammar.attachments, SHAPES.index("head")
    )
    labels = np.arange(len(grammar.labels), dtype=np.int32)
    limits = TreeRules(composed, variables, exhaustive, whole_phrases, labels, np.ones(len(labels), bool))
    found = []
    for cut in cuts_of(tree_cuts, one_pair(3, 5, links), 0, tree, limits):
        count = cut["variables"]
        gaps = list(zip(cut["gap_start"][:count], cut["gap_end"][:count], strict=True))
        target_gaps = list(zip(cut["gap_target_start"][:count], cut["gap_target_end"][:count], strict=True))
        source = side(SENTENCE.words, cut["start"], cut["end"], gaps)
        found.append(f"{source} > {side(TARGET, cut['target_start'], cut['target_end'], target_gaps)}")
    assert len(found) == len(set(found)) or exhaustive
    return set(found)


MINIMAL = {"he > 彼", "ate > 食べた", "rice > 米", "x0 x1 > x1 を x0", "x0 x1 > x0 は x1"}


def test_minimal_rules_attach_unaligned_words_at_the_top():
    assert rules(composed=1) == MINIMAL


def test_composed_rules_join_two_minimal_ones():
    joined = {"ate x0 > x0 を 食べた", "x0 rice > 米 を x0", "he x0 > 彼 は x0"}
    assert rules(composed=2) == MINIMAL | joined
    assert rules(composed=2, variables=3) == MINIMAL | joined | {"x0 x1 x2 > x0 は x2 を x1"}


@pytest.mark.parametrize("limit", [1, 2, 3])
def test_no_rule_has_more_variables_than_allowed(limit):
    assert max(rule.count("x") // 2 for rule in rules(composed=4, variables=limit)) == limit


def test_exhaustive_attachment_adds_the_other_places():
    found = rules(composed=1, exhaustive=True)
    assert found > MINIMAL | {"he > 彼 は", "rice > 米 を", "rice > は 米", "x0 x1 > x1 x0"}


def test_a_short_constituent_is_a_rule_however_many_it_takes():
    assert rules(composed=1, whole_phrases=2) == MINIMAL | {"ate rice > 米 を 食べた"}


def test_a_node_whose_words_are_apart_in_the_target_gives_no_rule():
    assert rules(composed=1, variables=3, links=[(0, 2), (1, 4), (2, 0)]) == {
        "he > 米",
        "ate > 食べた",
        "rice > 彼",
        "x0 x1 x2 > x2 は x0 を x1",
    }
