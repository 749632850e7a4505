import numpy as np
import pytest

from aligned_pairs import parsed
from tsugiki.analysis.preorder.preorderer import arrange, new_preorderer
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.analysis.trees.tokens import encode_tokens
from tsugiki.backends.search.cuts import LINK
from tsugiki.core.arrays import Ragged, offsets_of, row
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.engine.inspection import describe
from tsugiki.errors import InputError
from tsugiki.training.alignment.preordering import learn_preordering


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("John hit a ball.", "John _va0 ball _va2 hit ."),
        (
            "John went to the police because Mary lost his wallet.",
            "John _va0 Mary _va1 his wallet _va2 lost because police to went .",
        ),
        ("She bought apples and oranges.", "She _va0 apples and oranges _va2 bought ."),
        ("Did you read the book?", "you _va0 book _va2 read Did ?"),
        ("he is not a doctor", "he _va0 doctor not is"),
        ("Close the door.", "door _va2 Close _command ."),
        ("Don't touch it!", "it _va2 touch n't Do _command !"),
        ("Want some tea?", "some tea _va2 Want ?"),
        ("The", "The"),
    ],
)
def test_head_finalization_from_raw_text(text, expected):
    assert describe([text], "en", "tokens", "head-final") == [expected]


def test_japanese_has_no_head_final_rules():
    with pytest.raises(InputError, match="learned or none"):
        describe(["本を読む。"], "ja", "tokens", "head-final")


def test_the_classifier_learns_an_order_that_depends_on_the_word():
    orders = {"eats": [0, 2, 1], "is": [0, 1, 2]}  # each token's target position
    verbs = list(orders) * 30
    sentences = [
        parsed(f"a{n}/NOUN/2/nsubj {verb}/VERB/0/root b{n}/NOUN/2/obj") for n, verb in enumerate(verbs)
    ]
    symbols = Vocabulary()
    tokens = encode_tokens(sentences, grammar_of("en"), symbols.add)
    links = np.array([link for verb in verbs[:50] for link in enumerate(orders[verb])], LINK)
    seen = Ragged(tokens.values[:150], tokens.offsets[:51])
    weights = learn_preordering(
        new_preorderer("en", None, symbols.add), seen, Ragged(links, offsets_of([3] * 50)), 1
    )
    slots = arrange(new_preorderer("en", None, symbols.find, weights), tokens)
    assert [row(slots, n).tolist() for n in range(50, 60)] == [orders[verb] for verb in verbs[50:]]
