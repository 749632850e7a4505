import pytest

from tsugiki.text.spacing import detokenize, space_words


@pytest.mark.parametrize(
    ("language", "tokens", "expected"),
    [
        ("en", "i ca n't go , and i 'm John 's friend .", "I can't go, and I'm John's friend."),
        ("en", 'he said , " go . " we can not .', 'He said, "Go." We cannot.'),
        ("en", '" why ? " she asked .', '"Why?" she asked.'),
        ("en", "the boys ' well - known toys ( $ 5 ) cost 3 % !", "The boys' well-known toys ($5) cost 3%!"),
        ("en", "the 21 th , 112 th and 1980 s", "The 21st, 112th and 1980s"),
        ("en", "iPhone – at 3 p.m. .", "iPhone - at 3 p.m."),
        ("en", "yes 、 no 。", "Yes, no."),
        ("ja", "New York で 3 4 回 , 会う ?", "New Yorkで3 4回、会う？"),
        ("ja", '" 猫 " と Dr . Lee .', "「猫」とDr.Lee。"),
    ],
)
def test_detokenize(language, tokens, expected):
    assert detokenize(tokens.split(), language) == expected


@pytest.mark.parametrize(
    ("tokens", "expected"),
    [
        ("at five o 'clock .", "At five o'clock."),
        ("at five o ' clock .", "At five o'clock."),
        ("he said ' yes .", "He said yes."),
        ("ask Mr tanaka .", "Ask Mr Tanaka."),
    ],
)
def test_what_a_corpus_leaves_behind(tokens, expected):
    assert detokenize(tokens.split(), "en") == expected


def test_the_article_fits_a_span():
    for article, term, expected in [("a", "invoice", "An"), ("an", "bill", "A"), ("a", "user", "A")]:
        assert space_words([article, term], "en", {1})[1] == [expected, term]
