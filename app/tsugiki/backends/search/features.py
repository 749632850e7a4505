"""The layout of feature vectors: fixed features, then one for each LM, then a block for each table."""

from collections.abc import Sequence
from typing import NamedTuple

from tsugiki.core.arrays import Doubles
from tsugiki.core.compiled import kernel

WORDS, COPIED, GLUE_STRAIGHT, GLUE_INVERTED, PARSE, DISTORTION, ORIENTATION = range(7)
MONOTONE, SWAP, DISCONTINUOUS = range(3)
ORIENTATIONS = 3
KIND_SENSE = ORIENTATION + 2 * ORIENTATIONS
KIND_FOREIGN, FIRST_LM = KIND_SENSE + 1, KIND_SENSE + 2

KIND_LM = "kind"  # the LM of the sentence's kind of text, which comes after the others
# A rule's score for a kind is 2 * (NEUTRAL_SENSE + its sense / SENSE_STEP), plus 1 if it is foreign.
NEUTRAL_SENSE, SENSE_STEP = 8, 0.5

SHARED_FEATURES = ("words", "unknown")
TREE_FEATURES = ("glue_straight", "glue_inverted", "parse")
PHRASE_FEATURES = (
    "distortion",
    *(f"{side}_{kind}" for side in ("previous", "next") for kind in ("monotone", "swap", "discontinuous")),
)
KIND_FEATURES = (
    "kind_sense",  # what the sentence's kind of text adds to the log of p(target | source)
    "kind_foreign",  # -1 for each rule that was never seen in that kind
)
# Each is stored with a rule as a cost, so none is above zero.
RULE_FEATURES = (
    "direct",  # log p(target | source)
    "inverse",
    "lexical_direct",
    "lexical_inverse",
    "rarity",  # -1 / the times that the rule was seen
    "dropped",  # unaligned content words of the source
    "invented",  # those of the target
    "polarity",  # a negation on one side only
    "factor_direct",  # the first two again, over the rule's lemmas, tags or classes
    "factor_inverse",
)
TABLE_FEATURES = (*RULE_FEATURES, "rules")  # the last counts the table's rules
RULE_FEATURE_COUNT = len(RULE_FEATURES)


class Scorer(NamedTuple):
    """In search `tally` is empty. A finished derivation collects its features there."""

    weights: Doubles
    tally: Doubles


def feature_names(language_models: Sequence[str], tables: Sequence[str]) -> list[str]:
    return [
        *SHARED_FEATURES,
        *TREE_FEATURES,
        *PHRASE_FEATURES,
        *KIND_FEATURES,
        *(f"lm_{name}" for name in language_models),
        *(f"{table}_{feature}" for table in tables for feature in TABLE_FEATURES),
    ]


@kernel
def lm_weight(weights: Doubles, model_count: int) -> float:
    """Return what one nat of the language models scores, which is the unit of search margins."""
    total = 1e-3
    for model in range(model_count):
        total += abs(weights[FIRST_LM + model])
    return total


@kernel
def charge(scorer: Scorer, feature: int, value: float) -> float:
    if len(scorer.tally):
        scorer.tally[feature] += value
    return scorer.weights[feature] * value
