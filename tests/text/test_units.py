import pytest

from tsugiki.text.document import read_document
from tsugiki.text.markers import MARKERS, NUMBER
from tsugiki.text.rendering import Link, Rendering


@pytest.mark.parametrize(
    ("text", "language", "unit", "expected"),
    [
        ("Over 200 people", "en", "歳", "200以上"),
        ("Around 7:30", "en", "年", "7:30以上"),
        ("Aged over 65", "en", "歳", "65歳以上"),
        ("For 30 years", "en", "年", "30年以上"),
        ("Since 476", "en", "年", "476年以上"),
        ("Around 300 B.C.", "en", "年", "300年以上。"),
        ("Around 1850", "en", "年", "1850年以上"),
        ("Over 200 people", "en", "人", "200人以上"),
        ("超过65岁", "zh", "歳", "65歳以上"),
        ("超过200个", "zh", "年", "200以上"),
    ],
)
def test_a_unit_of_years_needs_grounds_in_the_source(text, language, unit, expected):
    document = read_document(text, language, "ja")
    (sentence,) = document.sentences
    at = next(at for at, character in enumerate(sentence) if character in MARKERS)
    assert document.write([Rendering([NUMBER, unit, "以上"], [Link(at, at + 1, 0)])]) == expected
