import pytest

from tsugiki.analysis.words.english_lemmas import Lemmatizer

LEMMATIZER = Lemmatizer(
    {"VBD went": "go"}, ["VB hop", "VB hope", "VB sing", "VB singe", "VB die", "NN movie"]
)


@pytest.mark.parametrize(
    ("word", "xpos", "lemma"),
    [
        ("Went", "VBN", "go"),
        ("hoped", "VBD", "hope"),
        ("hopped", "VBD", "hop"),
        ("singing", "VBG", "sing"),
        ("dying", "VBG", "die"),
        ("movies", "NNS", "movie"),
        ("ponies", "NNS", "pony"),
        ("boxes", "NNS", "box"),
        ("chugged", "VBD", "chug"),
        ("buzzed", "VBD", "buzz"),
        ("teasing", "VBG", "tease"),
        ("devoured", "VBD", "devour"),
        ("happiest", "JJS", "happy"),
        ("Andes", "NNPS", "Andes"),
        ("s", "NNS", "s"),
    ],
)
def test_lemmas(word, xpos, lemma):
    assert LEMMATIZER.lemma(word, xpos) == lemma
