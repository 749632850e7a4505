"""The joint ranking, on lists whose scores are given."""

from dataclasses import dataclass

import numpy as np
import pytest

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.backends.backend import Candidate
from tsugiki.engine.places import Place
from tsugiki.engine.rescoring.second_opinion import RULES_FIRST, STARTING_WEIGHTS, SecondOpinion, describe
from tsugiki.text.rendering import Link, Rendering

WEIGHTS = {"neural_score": 1.0, "by_rules": 1.0, "rules_behind": 1.0}


@dataclass(frozen=True)
class Given:
    texts: tuple[str, ...]
    own_scores: tuple[float, ...]
    can_invent: bool
    links: tuple[Link, ...] = ()

    def __len__(self):
        return len(self.texts)

    def candidate(self, number):
        return Candidate(Rendering(self.texts[number].split(), list(self.links)), 0)

    def scores(self):
        return ["score"], np.array(self.own_scores)[:, np.newaxis]

    def fluency(self, translations):
        return np.array([-10.0 * words.count("odd") for words in translations])

    def knows(self, word):
        return word not in ("zorb", "sentence")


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


@pytest.mark.parametrize(
    ("by_rules", "by_network", "winner"),
    [
        ("a b", "e zorb", "a b"),
        ("a b", "e f", "e f"),
        ("a zorb", "e zorb", "e zorb"),
        ("a b", "e sentence", "e sentence"),  # from the source
    ],
)
def test_a_word_that_is_found_nowhere_else_counts_against_the_network(by_rules, by_network, winner):
    weights = {"neural_score": 1.0, "invented": -15.0}
    assert ranked(weights, {by_rules: 0}, {by_network: -1}, {by_rules: -3})[1][0] == winner


@pytest.mark.parametrize(("text", "share"), [("Asthma.", 1.0), ("Asthma is a disease.", 0.5)])
def test_a_strange_word_weighs_more_in_a_label_than_in_a_sentence(text, share):
    (sentence,) = Analyzer("en").tag([text])
    rules, network = (Given((word,), (0,), word == "家族", (Link(0, 6, 0),)) for word in ("喘息", "家族"))
    features = describe(sentence, [Place(rules, 0)], [network]).features
    assert features[:, list(STARTING_WEIGHTS).index("unglossed_share")].tolist() == [0, share]


@pytest.mark.parametrize(
    ("language", "text", "by_rules", "by_network", "omitted"),
    [
        ("ja", "etcdの数", "etcd count", "etc count", 1),
        ("ja", "etcdの数", "etcd count", "number of Etcd", 0),
        ("ja", "PCの数", "computer count", "PC count", 0),
        ("en", "Smith", "Smith", "スミス", 0),
    ],
)
def test_a_name_in_latin_letters_must_stay(language, text, by_rules, by_network, omitted):
    (sentence,) = Analyzer(language).tag([text])
    rules, network = Given((by_rules,), (0,), False), Given((by_network,), (0,), True)
    features = describe(sentence, [Place(rules, 0)], [network]).features
    assert features[:, list(STARTING_WEIGHTS).index("omitted")].tolist() == [0, omitted]


@pytest.mark.parametrize(
    ("text", "by_rules", "by_network", "lost"),
    [
        ("Open the window.", "窓 を 開けて ください 。", "窓 を 開けます 。", 1),
        ("If it rains, close the door!", "閉めて 。", "閉める 。", 1),
        ("Open the window.", "窓 を 開けて ください 。", "窓 を 開けましょう 。", 0),
        ("Return the length.", "長さ を 返します 。", "長さ を 返す 。", 0),
        ("Open the window", "窓 を 開けて ください", "窓 を 開く", 0),  # a label
        ("You should open it.", "開けて ください 。", "開ける べき です 。", 0),
    ],
)
def test_a_command_that_the_rules_make_a_request_must_stay_one(text, by_rules, by_network, lost):
    (sentence,) = Analyzer("en").parse([text])
    rules, network = Given((by_rules,), (0,), False), Given((by_network,), (0,), True)
    features = describe(sentence, [Place(rules, 0)], [network]).features
    assert features[:, list(STARTING_WEIGHTS).index("command_lost")].tolist() == [0, lost]


def test_a_word_that_is_linked_only_to_a_stop_is_omitted():
    (sentence,) = Analyzer("en").tag(["Asthma."])
    rules = Given(("喘息 。",), (0,), False, (Link(0, 6, 0),))
    network = Given(("はい 。",), (0,), True, (Link(0, 6, 1),))
    features = describe(sentence, [Place(rules, 0)], [network]).features
    assert features[:, list(STARTING_WEIGHTS).index("omitted")].tolist() == [0, 1]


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
