import numpy as np
import pytest

from aligned_pairs import parsed
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.backends.search.cuts import LINK
from tsugiki.core.arrays import Ragged, offsets_of, ragged
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.engine.rescoring.network import Network, forward, log_probabilities
from tsugiki.engine.rescoring.questions import HEADS, SLOTS, Translations, ask
from tsugiki.engine.rescoring.stored import Lexicon, load_network, store_network
from tsugiki.training.rescoring.fitting import NetworkPlan, fit_network

GRAMMAR = grammar_of("en")
# What "opens" becomes depends on its object, which is two words away.
THINGS = {"door": ("戸", "開ける"), "book": ("本", "開く"), "box": ("箱", "開ける"), "shop": ("店", "開く")}
RIGHT_LINKS = [(0, 0), (3, 1), (1, 2)]
SOURCES, TARGETS = Vocabulary(), Vocabulary()


def translations(rows):
    """Each row is a thing that Tom opens, the target words, and their links."""
    sentences = [
        parsed(f"Tom/PROPN/2/nsubj opens/VERB/0/root a/DET/4/det {row[0]}/NOUN/2/obj") for row in rows
    ]
    links = np.array([link for *_, own in rows for link in own], LINK)
    return Translations(
        encode_tokens(sentences, GRAMMAR, SOURCES.add),
        np.arange(len(rows)),
        ragged([[TARGETS.add(word) for word in words] for _, words, _ in rows]),
        Ragged(links, offsets_of([len(own) for *_, own in rows])),
    )


@pytest.fixture(scope="module")
def learnt():
    corpus = translations([(thing, ["トム", *words], RIGHT_LINKS) for thing, words in THINGS.items()] * 100)
    lexicon = Lexicon(SOURCES.words, TARGETS.words)
    symbols = lexicon.symbols(SOURCES.words, TARGETS.words, GRAMMAR.roles)
    return fit_network(corpus, symbols, NetworkPlan(16, 100, 150, 10**6, 1), lambda _: None), symbols, lexicon


def scores(network, symbols, head, rows):
    asked, answers, offsets = ask(HEADS.index(head), symbols, translations(rows))
    return np.add.reduceat(log_probabilities(network, HEADS.index(head), asked, answers), offsets[:-1])


def test_sharing_symbols_between_rows_gives_the_plain_product():
    random = np.random.default_rng(0)
    shapes = (30, 8), (2, 30), (2, SLOTS, 8, 16), (2, 16, 8)
    network = Network(*(random.standard_normal(shape, np.float32) for shape in shapes))
    rows = random.integers(30, size=(50, SLOTS), dtype=np.int32)
    hidden = np.maximum(network.embeddings[rows].reshape(50, -1) @ network.inward[1].reshape(-1, 16), 0)
    assert forward(network, 1, rows).predictions == pytest.approx(hidden @ network.outward[1], abs=1e-3)


@pytest.mark.parametrize(
    ("head", "words", "links"),
    [
        ("forward", ["トム", "戸", "開く"], RIGHT_LINKS),
        ("backward", ["トム", "戸", "開く"], RIGHT_LINKS),
        ("source", ["トム", "本", "開く"], RIGHT_LINKS),
        ("order", ["トム", "開ける", "戸"], [(0, 0), (1, 1), (3, 2)]),
        ("order", ["トム", "開ける"], [(0, 0), (1, 1)]),
    ],
)
def test_each_head_tells_its_kind_of_mistake(learnt, head, words, links):
    right, wrong = scores(
        *learnt[:2], head, [("door", ["トム", "戸", "開ける"], RIGHT_LINKS), ("door", words, links)]
    )
    assert right > wrong + 2


def test_probabilities_add_up_to_about_one_without_being_summed(learnt):
    network, symbols, _ = learnt
    rows, answers, _ = ask(0, symbols, translations([("box", ["トム", "箱", "開ける"], RIGHT_LINKS)]))
    possible = np.union1d(symbols.target, answers)
    logs = (
        forward(network, 0, rows).predictions @ network.embeddings[possible].T + network.biases[0, possible]
    )
    assert np.exp(logs).sum(axis=1) == pytest.approx(1, abs=0.2)


def test_the_stored_network_scores_nearly_the_same(learnt):
    network, symbols, lexicon = learnt
    rows = [(thing, ["トム", *words], RIGHT_LINKS) for thing, words in THINGS.items()]
    again = load_network(store_network(network, lexicon))
    for head in HEADS:
        assert scores(again, symbols, head, rows) == pytest.approx(
            scores(network, symbols, head, rows), abs=0.5
        )


def test_a_translation_with_no_words_or_links_is_still_asked_about(learnt):
    for head in HEADS:
        assert np.isfinite(scores(*learnt[:2], head, [("door", [], []), ("door", ["戸"], [])])).all()
