"""What holds for every system of a model, whichever decoder it has."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from decoding import EXHAUSTIVE, SENTENCES, prepare, spelling
from tsugiki.engine.engine import Engine
from tsugiki.model.manifest import QUALITIES
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment
from tsugiki.text.markers import LITERAL, MARKERS, NUMBER

SYSTEMS = [
    ("en-ja", "t2s"),
    ("en-ja", "pbmt-head-final"),
    ("en-ja", "pbmt-learned"),
    ("ja-en", "t2s"),
    ("ja-en", "pbmt-learned"),
]
WORDS = {
    "en": ["the ", "teacher ", "saw ", "not ", "a ", "book ", "and ", ", ", "zorb ", "? ", "to ", "( "],
    "ja": ["先生", "は", "本", "を", "読み", "ました", "ない", "、", "ゾルブ", "。", "の", "本箱"],
}


@pytest.fixture(scope="module", params=SYSTEMS, ids="-".join)
def system(request, tiny_models):
    pair, name = request.param
    return Engine(tiny_models / pair), name


def test_lists_are_sorted_distinct_and_scored_by_their_features(system):
    engine, name = system
    sizes = []
    for text in SENTENCES[engine.manifest.source]:
        decoder, source = prepare(engine, name, text)
        best = decoder.decode(source, decoder.weights, decoder.limits, 30)
        assert best.features @ decoder.weights == pytest.approx(best.scores, abs=2e-3)
        assert (np.diff(best.scores) < 1e-4).all()
        words = engine.model.target_words
        texts = {tuple(words[word] for word in spelling(best, number)) for number in range(len(best.scores))}
        assert len(texts) == len(best.scores)
        alone = decoder.decode(source, decoder.weights, decoder.limits, 1)
        assert spelling(alone, 0) == spelling(best, 0)
        sizes.append(len(best.scores))
    assert max(sizes) > 3


def test_a_wider_search_closes_in_on_the_exhaustive_one(system):
    engine, name = system
    for text in SENTENCES[engine.manifest.source][::2]:
        decoder, source = prepare(engine, name, text)
        usual = decoder.limits
        widths = (
            usual,
            usual._replace(beam=100, pops=2000, margin=20.0),
            EXHAUSTIVE._replace(distortion=usual.distortion),
        )
        narrow, wide, full = (
            decoder.decode(source, decoder.weights, limits, 1).scores[0] for limits in widths
        )
        assert wide == pytest.approx(full, abs=1e-3)
        assert full - 2 < narrow <= full + 1e-3


@pytest.mark.parametrize("quality", ["default", "best"])
def test_a_sentence_translates_the_same_in_any_batch(system, quality):
    engine, name = system
    texts, options = SENTENCES[engine.manifest.source], Options(name, 2, True, quality)
    together = engine.translate([*map(Segment, ["", *texts])], options).sentences[1:]
    assert together == [engine.translate([Segment(text)], options).sentences[0] for text in texts]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.data())
def test_any_words_translate_and_each_marker_comes_out_once_with_its_link(system, data):
    engine, name = system
    parts = data.draw(
        st.lists(st.sampled_from([*WORDS[engine.manifest.source], LITERAL, NUMBER]), max_size=25)
    )
    text = "".join(parts).strip()
    (result,) = engine.translate(
        [Segment(text)], Options(name, 2, True, data.draw(st.sampled_from(QUALITIES)))
    ).sentences
    for words, links, _ in result.renderings:
        carried = [(link.start, words[link.target]) for link in links if words[link.target] in MARKERS]
        assert sorted(carried) == [
            (at, character) for at, character in enumerate(text) if character in MARKERS
        ]
        assert not any("*" in word or " " in word for word in words)
    if text:
        used = [token for rule in result.explanation["rules"] for token in set(rule["source_tokens"])]
        tokens = result.explanation["tokens"]
        kept = [
            at
            for at, token in enumerate(tokens)
            if token["start"] < token["end"] and token["lemma"] not in ("a", "the")
        ]
        assert all(used.count(at) == 1 or tokens[at]["word"] == "本箱" for at in kept)


def test_an_explanation_accounts_for_every_word_and_for_the_score(system):
    engine, name = system
    for text in SENTENCES[engine.manifest.source]:
        why = engine.translate([Segment(text)], Options(name, explain=True)).sentences[0].explanation
        made = sorted(at for rule in why["rules"] for at in rule["target_tokens"])
        assert made == list(range(len(why["target_tokens"])))
        total = sum(value * why["weights"][feature] for feature, value in why["features"].items())
        assert total == pytest.approx(why["score"], abs=0.01)
        assert all(token["word"] in why["tree"] for token in why["tokens"] if token["start"] < token["end"])
