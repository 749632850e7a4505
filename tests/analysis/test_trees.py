import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligned_pairs import parsed
from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.preorder.head_final import rules_for
from tsugiki.analysis.preorder.preorderer import arrange, new_preorderer
from tsugiki.analysis.trees.building import SHAPES, build_tree
from tsugiki.analysis.trees.display import bracket, nest
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.analysis.words.endings import split_endings
from tsugiki.core.vocabulary import Vocabulary

GIVING = parsed("Al/PROPN/2/nsubj gave/VERB/0/root Bo/PROPN/2/iobj tea/NOUN/2/obj now/ADV/2/advmod")


def tree_of(sentence, shape="head", language="en"):
    grammar = grammar_of(language)
    nodes = build_tree(
        encode_tokens([sentence], grammar, len).values, grammar.attachments, SHAPES.index(shape)
    )
    return nest(nodes, grammar, shape)


def written(sentence, *options):
    return bracket(tree_of(sentence, *options), sentence.words)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ("head", "(S (NP Al) (VP (VP (VP (V gave) (NP Bo)) (NP tea)) (ADVP now)))"),
        ("left", "(S (NP Al) (VP (VP (VP (V gave) (NP Bo)) (NP tea)) (ADVP now)))"),
        ("right", "(S (NP Al) (VP (V gave) (VP (NP Bo) (VP (NP tea) (ADVP now)))))"),
        ("none", "(S (NP Al) (VP (V gave) (NP Bo) (NP tea) (ADVP now)))"),
        ("dependency", "(dep (nsubj:main Al) (V gave) (iobj Bo) (obj tea) (advmod now))"),
    ],
)
def test_each_shape(shape, expected):
    assert written(GIVING, shape) == expected


def test_function_words_head_their_phrases():
    sentence = parsed("It/PRON/5/nsubj is/AUX/5/cop in/ADP/5/case the/DET/5/det box/NOUN/0/root")
    assert written(sentence) == "(S (NP It) (VP (AUX is) (PP (ADP in) (NP (DET the) (N box)))))"


def test_a_japanese_auxiliary_joins_its_verb_before_the_arguments_do():
    sentence = parsed("本/NOUN/3/obj を/ADP/1/case 読ま/VERB/0/root ない/AUX/3/mark")
    assert written(sentence, "head", "ja") == "(VP (PP-を (N 本) (ADP を)) (V (V 読ま) (AUX ない)))"


def test_a_crossing_arc_is_lifted():
    sentence = parsed("men/NOUN/2/nsubj came/VERB/0/root running/VERB/1/acl")
    assert written(sentence) == "(S (NP men) (VP (V came) (VP running)))"


def test_endings_come_apart_and_depend_on_their_stems():
    (sentence,) = Analyzer("ja").parse(["早く手紙を書いた"])
    split = split_endings(sentence)
    assert split.words == ["早", "く", "手紙", "を", "書", "い", "た"]
    assert [split.text[start:end] for start, end in zip(split.starts, split.ends, strict=True)] == split.words
    assert split.heads == [4, 0, 4, 2, -1, 4, 4]


@st.composite
def any_parse(draw):
    order = draw(st.permutations(range(1, draw(st.integers(1, 12)) + 1)))
    heads = {token: draw(st.sampled_from(order[:at])) if at else 0 for at, token in enumerate(order)}
    relations = st.sampled_from(["nsubj", "obj", "case", "conj", "punct", "aux", "amod", "mark", "strange"])
    tags = st.sampled_from(["NOUN", "VERB", "ADP", "PUNCT"])
    return parsed(
        " ".join(f"w{token}/{draw(tags)}/{heads[token]}/{draw(relations)}" for token in sorted(order))
    )


def leaves(tree):
    return (
        [tree["token"]] if "token" in tree else [leaf for child in tree["children"] for leaf in leaves(child)]
    )


@settings(derandomize=True, deadline=None)
@given(any_parse(), st.sampled_from(SHAPES), st.sampled_from(["en", "ja"]))
def test_any_dependencies_give_a_tree_over_the_words_in_order(sentence, shape, language):
    assert leaves(tree_of(sentence, shape, language)) == list(range(len(sentence)))


@settings(derandomize=True, deadline=None)
@given(any_parse())
def test_a_preordering_is_a_permutation(sentence):
    symbols, size = Vocabulary(), len(sentence)
    tokens = encode_tokens([sentence], grammar_of("en"), symbols.add)
    assert arrange(new_preorderer("en", None, symbols.add), tokens).values.tolist() == list(range(size))
    slots = arrange(new_preorderer("en", rules_for("en", "head-final"), symbols.add), tokens).values
    assert sorted(slots[slots < size]) == list(range(size))
