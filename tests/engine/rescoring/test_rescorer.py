import numpy as np
import pytest

from decoding import SENTENCES
from tsugiki.backends.backend import Search
from tsugiki.core.arrays import ragged, row
from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.engine.places import as_listed
from tsugiki.engine.rescoring.consensus import expected_bleu
from tsugiki.engine.rescoring.rescorer import Rescorer
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment


def listed(engine, texts):
    options = Options(engine.manifest.choose(quality="best"), quality="best")
    panel = engine.panel(options)
    for case in panel.prepare(engine.analyze(texts, *options.systems)):
        yield panel.listings(case, Search(20, wide=True, varied=True))


def test_consensus_prefers_what_the_others_resemble():
    candidates = ragged([[9, 8, 7, 6, 5], [1, 2, 3, 4, 5], [1, 2, 3, 4, 6], [0, 2, 3, 4, 5]])
    assert expected_bleu(candidates, np.array([0.3, 0.2, 0.25, 0.25])).argmax() == 1


def test_each_listed_spelling_is_ranked_once(tiny_models):
    engine = Engine(tiny_models / "en-ja")

    def spelled(places):
        return [tuple(listing.candidate(number).rendering.words) for listing, number, *_ in places]

    for listings in listed(engine, SENTENCES["en"]):
        assert sorted(spelled(engine.rescorer.rank(listings))) == sorted(set(spelled(as_listed(listings))))


def test_an_explanation_accounts_for_the_rescoring(tiny_models):
    engine = Engine(tiny_models / "en-ja")
    usual, best = (
        engine.translate([Segment(SENTENCES["en"][0])], Options("t2s", 0, True, quality))
        .sentences[0]
        .explanation["rescoring"]
        for quality in ("fast", "best")
    )
    assert usual is None
    assert best["features"]["t2s"] == 1
    assert best["features"]["network_forward"] != 0
    total = sum(value * best["weights"][name] for name, value in best["features"].items())
    assert total == pytest.approx(best["score"], abs=0.01)


def test_the_weights_decide_between_the_systems(tiny_models):
    engine = Engine(tiny_models / "ja-en")
    (listings,) = listed(engine, ["トムはゾルブを飲みます"])
    for listing in listings:
        weights = {listing.backend: 1e6, f"{listing.backend}_behind": 1e3}
        assert next(Rescorer(weights, None, engine.model.spelling_ids).rank(listings))[:2] == (listing, 0)


@pytest.mark.parametrize("pair", ["en-ja", "ja-en"])
def test_a_trained_network_alone_finds_the_best_of_long_lists(tiny_models, fixtures, pair):
    """It fails if the words and links of derivations reach the network otherwise than the corpus's did."""
    engine = Engine(tiny_models / pair)
    rescorer, agreed = engine.rescorer, []
    columns = [at for at, name in enumerate(rescorer.features) if name.startswith("network_")]
    texts = [text for text, _ in read_corpus([fixtures / "dev.tsv"], *pair.split("-")).pairs]
    for listings in listed(engine, texts):
        features, words = rescorer.describe(listings)
        chosen, first = (row(words, at) for at in (features[:, columns].sum(axis=1).argmax(), 0))
        agreed.append(np.array_equal(*(engine.model.spelling_ids[one] for one in (chosen, first))))
    assert np.mean(agreed) > 0.6
