import itertools

import numpy as np
import pytest

from decoding import EXHAUSTIVE, prepare, spelling
from tsugiki.analysis.trees.forest import Forest
from tsugiki.engine.engine import Engine
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment

AMBIGUOUS = {
    "en-ja": ["Tom saw a bird in the park", "I read the book of the teacher yesterday", "They saw her duck"],
    "ja-en": ["昨日買った本を読みました", "先生の新しい本を見た", "本を読みますか"],
}


def forest_engine(folder, size):
    engine = Engine(folder)
    engine.manifest.systems["t2s"].forest_size = size
    return engine


def trees(forest, node):
    """Yield each tree under a node, as the branch that each of its nodes takes, or None at a leaf."""
    first, last = forest.nodes[node][["first_branch", "last_branch"]].tolist()
    if first == last:
        yield {node: None}
    for number in range(first, last):
        left, right, _ = forest.branches[number].tolist()
        for below in itertools.product(trees(forest, left), trees(forest, right)):
            yield below[0] | below[1] | {node: number}


def only(forest, tree):
    kept = sorted(tree)
    nodes, branches = (
        forest.nodes[kept],
        forest.branches[[tree[node] for node in kept if tree[node] is not None]],
    )
    nodes["last_branch"] = np.cumsum([tree[node] is not None for node in kept])
    nodes["first_branch"] = np.append(0, nodes["last_branch"][:-1])
    branches["left"], branches["right"] = (
        np.searchsorted(kept, branches["left"]),
        np.searchsorted(kept, branches["right"]),
    )
    return Forest(nodes, branches)


@pytest.mark.parametrize("pair", AMBIGUOUS)
def test_a_forest_scores_as_the_best_of_its_trees(tiny_models, pair):
    engine, counts = forest_engine(tiny_models / pair, 0.5), []
    for text in AMBIGUOUS[pair]:
        decoder, source = prepare(engine, "t2s", text)
        inputs = [
            source._replace(forest=only(source.forest, tree))
            for tree in trees(source.forest, len(source.forest.nodes) - 1)
        ]
        scores = [decoder.decode(one, decoder.weights, EXHAUSTIVE, 1).scores[0] for one in (source, *inputs)]
        assert scores[0] == pytest.approx(max(scores[1:]), abs=1e-3)
        counts.append(len(inputs))
    assert max(counts) > 1


def test_a_forest_of_one_tree_gives_that_trees_translation(tiny_models):
    for text in AMBIGUOUS["en-ja"]:
        decoder, plain = prepare(forest_engine(tiny_models / "en-ja", 0), "t2s", text)
        _, packed = prepare(forest_engine(tiny_models / "en-ja", 2), "t2s", text)
        assert len(plain.forest.nodes) == 2 * len(plain.pieces) - 1
        parses = (only(packed.forest, tree) for tree in trees(packed.forest, len(packed.forest.nodes) - 1))
        likeliest = packed._replace(forest=max(parses, key=lambda forest: forest.branches["score"].sum()))
        expected, found = (
            decoder.decode(one, decoder.weights, decoder.limits, 1) for one in (plain, likeliest)
        )
        assert (spelling(found, 0), found.scores[0]) == (
            spelling(expected, 0),
            pytest.approx(expected.scores[0]),
        )


def test_one_setting_bounds_the_size_of_a_forest(tiny_models):
    text = "They saw the man with the book in the park on the hill near the station of the town by the sea"
    sizes = [
        len(prepare(forest_engine(tiny_models / "en-ja", size), "t2s", text)[1].forest.branches)
        for size in (0, 0.1, 1)
    ]
    assert len(text.split()) - 1 == sizes[0] < sizes[1] < sizes[2]


@pytest.mark.parametrize(("text", "leaves"), [("本を読んでください。", {6, 7}), ("本を読みました。", {7})])
def test_an_empty_category_may_be_absent_unless_it_is_i_or_you(tiny_models, text, leaves):
    _, source = prepare(forest_engine(tiny_models / "ja-en", 0.01), "t2s", text)
    leaf_counts = {
        sum(branch is None for branch in tree.values())
        for tree in trees(source.forest, len(source.forest.nodes) - 1)
    }
    assert leaf_counts == leaves


def test_the_halves_of_an_unknown_compound_compete(tiny_models):
    def translate(size):
        engine = forest_engine(tiny_models / "ja-en", size)
        return engine.translate([Segment("先生は水鳥を見ました。")], Options("t2s", explain=True)).sentences[
            0
        ]

    assert translate(0).unknown_words == 1
    result = translate(0.5)
    assert result.unknown_words == 0
    assert {"water", "bird"} <= set(result.renderings[0].words)
    assert result.explanation["tree"].count("水鳥") == 1
