"""How well the shipped models' confidence ranks their test sentences, written into docs/review.md."""

import random

from sacrebleu import CHRF
from scipy.stats import spearmanr

from experiments import argument_parser, publish
from shipped import SHIPPED_TESTS
from tsugiki import Translator
from tsugiki.corpus.reading import read_corpus
from tsugiki.evaluation.convention import scoring_text

SENTENCES = 500  # from each test set


def correlations(translator: Translator, pairs: list[tuple[str, str]], source: str, target: str) -> str:
    """Texts of several sentences are left out, since each sentence has a confidence of its own."""
    texts, metric, rows = [text for text, _ in pairs], CHRF(), []
    for (text, reference), result in zip(
        pairs, translator.translations(texts, source, target, review=True, memory="none"), strict=True
    ):
        if len(result.segments) == 1:
            ours, theirs = (scoring_text(one, target) for one in (result.text, reference))
            rows.append(
                (metric.sentence_score(ours, [theirs]).score, result.segments[0]["confidence"], len(text))
            )
    scores, *guesses = zip(*rows, strict=True)
    by_confidence, by_length = (spearmanr(guess, scores).statistic for guess in guesses)
    return f"{by_confidence:.2f} ({abs(by_length):.2f})"


def main() -> None:
    data, translator = argument_parser(__doc__).parse_args().data, Translator()
    cells: dict[str, dict[str, str]] = {}
    for pair, tests in SHIPPED_TESTS.items():
        languages = pair.split("-")
        for test in (data / f"{name}.tsv" for name in tests):
            pairs = read_corpus([test], *languages).pairs
            drawn = random.Random(1).sample(pairs, min(SENTENCES, len(pairs)))
            name = test.stem.partition("-from-")[0]
            cells.setdefault(name, {})[pair] = correlations(translator, drawn, *languages)
    rows = [[f"`{name}`", *(own.get(pair, "") for pair in SHIPPED_TESTS)] for name, own in cells.items()]
    publish("review.md", "confidence", ["Test set", *SHIPPED_TESTS], rows)


if __name__ == "__main__":
    main()
