"""The shipped English parser on the labels and commands of applications."""

import pytest

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.sentence import ROOT

ANALYZER = Analyzer("en")


@pytest.mark.parametrize(
    "text",
    [
        "Click Save",
        "Select a folder",
        "Open file",
        "Delete account?",
        "Configure Home Screen",
        "Enable dark mode",
    ],
)
def test_a_command_is_a_verb_with_its_object(text):
    (sentence,) = ANALYZER.parse([text])
    assert (sentence.heads[0], sentence.xpos[0]) == (ROOT, "VB")
    assert "obj" in sentence.relations and "PROPN" not in sentence.upos


@pytest.mark.parametrize("text", ["Log file", "Sales Report", "Meeting room", "Search results"])
def test_a_label_is_a_noun_phrase(text):
    (sentence,) = ANALYZER.parse([text])
    assert sentence.upos == ["NOUN", "NOUN"] and sentence.heads == [1, ROOT]


def test_names_are_still_names():
    (sentence,) = ANALYZER.parse(["Bill Gates met Mark in May."])
    assert sentence.upos.count("PROPN") == 4
