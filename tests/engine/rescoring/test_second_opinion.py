"""The joint ranking, on lists whose scores are given."""

from dataclasses import dataclass

import numpy as np
import pytest

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.backends.backend import Candidate
from tsugiki.engine.places import Place
from tsugiki.engine.rescoring.second_opinion import RULES_FIRST, SecondOpinion
from tsugiki.text.rendering import Rendering

WEIGHTS = {"neural_score": 1.0, "by_rules": 1.0, "rules_behind": 1.0}


@dataclass(frozen=True)
class Given:
    texts: tuple[str, ...]
    own_scores: tuple[float, ...]
    can_invent: bool

    def __len__(self):
        return len(self.texts)

    def candidate(self, number):
        return Candidate(Rendering(self.texts[number].split(), []), 0)

    def scores(self):
        return ["score"], np.array(self.own_scores)[:, np.newaxis]

    def fluency(self, translations):
        return np.array([-10.0 * words.count("odd") for words in translations])


def ranked(weights, by_rules, by_network, opinions, most=2):
    """Return the places in order, their texts, and the texts that the network has been asked to score."""
    rules = Given(tuple(by_rules), tuple(by_rules.values()), False)
    network = [Given(tuple(by_network), tuple(by_network.values()), True)] if by_network else []
    asked = []

    def score(renderings):
        asked.extend(texts := [" ".join(one.words) for one in renderings])
        return [opinions[text] for text in texts]

    (sentence,) = Analyzer("en").tag(["A sentence."])
    listed = (Place(rules, number, score=own) for number, own in enumerate(rules.own_scores))
    places = list(SecondOpinion(weights).rank(sentence, listed, network, score, most))
    return places, [place.listing.texts[place.number] for place in places], asked


@pytest.mark.parametrize(("opinion", "winner"), [(-3.5, "a b"), (-6.0, "e f")])
def test_only_a_translation_that_could_win_is_scored(opinion, winner):
    _, texts, asked = ranked(WEIGHTS, {"a b": 0, "c d": -5, "g h": -6}, {"e f": -3}, {"a b": opinion})
    assert asked == ["a b"]
    assert texts[0] == winner and texts[-1] == "g h"


def test_a_translation_that_both_sides_list_is_the_statistical_one_and_needs_no_score():
    places, texts, asked = ranked(WEIGHTS, {"a b": 0}, {"e f": -3, "a b": -4}, {})
    assert (texts, asked) == (["a b", "e f"], [])
    assert not places[0].listing.can_invent


def test_the_language_models_judge_the_networks_translations_too():
    lists = {"a b": 0}, {"odd f": -1, "e f": -1.5}, {"a b": -9}
    assert ranked(WEIGHTS, *lists)[1][0] == "odd f"
    assert ranked(WEIGHTS | {"fluency": 0.5}, *lists)[1][0] == "e f"


def test_a_named_backends_list_is_ranked_by_the_network():
    _, texts, asked = ranked(WEIGHTS, {"a b": 0, "c d": -1, "g h": -3}, {}, {"a b": -19, "c d": -15}, most=3)
    assert (texts, asked) == (["c d", "a b", "g h"], ["a b", "c d"])


def test_the_network_cannot_veto_a_translation_for_its_rare_words():
    places, texts, _ = ranked(WEIGHTS | {"words": 1.5}, {"a zorb": 0}, {"a": -1}, {"a zorb": -40})
    assert texts == ["a zorb", "a"]
    assert places[0].rescoring()["features"]["neural_score"] == -3


def test_with_the_rules_first_their_consensus_stands():
    """Consensus may put first a translation whose own score is lower."""
    _, texts, _ = ranked(RULES_FIRST, {"a b": 0, "c d": 1}, {"e f": -1}, {"a b": -30, "c d": -2})
    assert texts == ["a b", "c d", "e f"]


def test_a_certain_winner_is_scored_only_for_its_explanation():
    places, _, asked = ranked(RULES_FIRST, {"a b": 0, "c d": -1}, {"e f": -1}, {"a b": -2.5})
    assert asked == []
    assert places[0].rescoring()["features"]["neural_score"] == -2.5
