"""Oda and Akiba's tables on factored models, with rows of our own, into docs/experiments/factors.md."""

import time
from pathlib import Path
from typing import Any

from experiments import Outcome, Task, against, argument_parser, english_task, measure, publish, train_variant
from tsugiki.analysis.analyzer import Analyzer
from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment
from tsugiki.text.spans import protect

PAGE = "experiments/factors.md"
PAIRS = ("en-ja", "ja-en")
BASELINE = {"source_factors": "surface", "target_factors": "surface"}
TOGETHER = {"source_factors": "surface,lemma", "target_factors": "surface,class,pair"}
# Each row's changes to the baseline, and the paper's BLEU into Japanese and into English.
VARIANTS: dict[str, tuple[dict[str, Any], tuple[str, str]]] = {
    "baseline": ({}, ("28.5", "26.3")),
    "source lemma, both": ({"source_factors": "surface,lemma", "combine": "both"}, ("27.8", "21.5")),
    "source pos, as the key": ({"source_factors": "pos"}, ("23.2", "16.5")),
    "target lemma": ({"target_factors": "surface,lemma"}, ("26.3", "22.7")),
    "target pos": ({"target_factors": "surface,pos"}, ("16.0", "22.5")),
    "source lemma, either": ({"source_factors": "surface,lemma", "combine": "either"}, ("", "")),
    "source lemma, backoff": ({"source_factors": "surface,lemma"}, ("", "")),
    "source class, both": ({"source_factors": "surface,class"}, ("", "")),
    "target class": ({"target_factors": "surface,class"}, ("", "")),
    "target pair": ({"target_factors": "surface,pair"}, ("", "")),
}


def unknowns_and_time(engine: Engine, task: Task) -> tuple[int, float]:
    """Return the test set's untranslated source words, and the least CPU time of three decodings of it."""
    pairs, system = read_corpus([task.test], task.source, task.target).pairs, engine.manifest.choose()
    texts, decoder = (
        [protect(text, task.source, task.target).text for text, _ in pairs],
        engine.backend(system),
    )
    inputs, times = decoder.prepare(engine.analyze(texts, system)), []
    for _ in range(3):
        started = time.process_time()
        for source in inputs:
            decoder.decode(source, decoder.weights, decoder.limits, 1)
        times.append(time.process_time() - started)
    return sum(
        result.unknown_words for result in engine.translate([*map(Segment, texts)], Options(system)).sentences
    ), min(times)


def variant_rows(task: Task, direction: int, scratch: Path) -> list[list[str]]:
    rows, baseline = [], None
    variants = {name: BASELINE | changes for name, (changes, _) in VARIANTS.items()} | {
        "back-off, class and pair": TOGETHER
    }
    for name, settings in variants.items():
        engine = train_variant(task, settings | {"backends": "pbmt", "preorder": "learned"}, scratch)
        report, (unknown, seconds) = (
            measure(engine, "pbmt-learned", task.test).report,
            unknowns_and_time(engine, task),
        )
        baseline = baseline or (report, seconds)
        tables, weights = (
            engine.manifest.statistics["tables"].values(),
            engine.manifest.systems["pbmt-learned"].weights,
        )
        rules, sources = (sum(table[count] for table in tables) for count in ("rules", "sources"))
        shares = [
            f"{weights[f'lm_{lm}'] / weights['lm_surface']:.2f}"
            for lm in list(engine.manifest.language_models)[1:]
        ]
        paper = VARIANTS[name][1][direction] if name in VARIANTS else ""
        sizes = f"{rules / 1000:,.0f}", f"{rules / sources:.2f}"
        rows.append(
            [
                name,
                against(baseline[0], report),
                paper,
                *sizes,
                ", ".join(shares),
                str(unknown),
                f"{seconds / baseline[1]:.2f}",
            ]
        )
    return rows


def type_rows(corpus: Path) -> list[list[object]]:
    pairs = read_corpus([corpus], "ja", "en").pairs
    sides = [
        Analyzer(language).tag(texts)
        for language, texts in zip(("ja", "en"), zip(*pairs, strict=True), strict=True)
    ]
    factors = {
        "surface": (["words"], "265,265, 258,820"),
        "pos": (["xpos"], "14, 46"),
        "lemma": (["lemmas"], "260,274, 223,893"),
        "surface and pos": (["words", "xpos"], "268,582, 316,811"),
        "surface and lemma": (["words", "lemmas"], "266,510, 260,694"),
    }

    def types(side: list[Any], columns: list[str]) -> str:
        return (
            f"{len({token for s in side for token in zip(*(getattr(s, c) for c in columns), strict=True)}):,}"
        )

    return [
        [name, *(types(side, columns) for side in sides), paper.replace(", ", " and ")]
        for name, (columns, paper) in factors.items()
    ]


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    data, scratch, defaults = arguments.data, arguments.scratch, []
    header = [
        "Factors",
        "BLEU",
        "Paper",
        "Thousand rules",
        "Options for each",
        "LM weight",
        "Unknown words",
        "Decoding time",
    ]
    for direction, pair in enumerate(PAIRS):
        publish(
            PAGE,
            pair,
            header,
            variant_rows(english_task(data, "tanaka50k", pair, scratch), direction, scratch),
        )
        for size, settings in ((None, {"backends": "t2s"}), (10_000, {"preorder": "learned"})):
            task = english_task(data, "tanaka50k", pair, scratch, size)
            outcomes: list[dict[str, Outcome]] = []
            for factors in (BASELINE, TOGETHER):
                engine = train_variant(task, factors | settings, scratch)
                outcomes.append(
                    {name: measure(engine, name, task.test) for name in sorted(engine.manifest.systems)}
                )
            for name, before in outcomes[0].items():
                after = against(before.report, outcomes[1][name].report)
                defaults.append([pair, f"{size or 50_000:,}", name, f"{before.bleu:.1f}", after])
    publish(PAGE, "defaults", ["Pair", "Pairs", "System", "Baseline", "With the three"], defaults)
    publish(
        PAGE,
        "types",
        ["Factor", "Japanese", "English", "Paper"],
        type_rows(data / "en-ja" / "tanaka50k.train.tsv.xz"),
    )


if __name__ == "__main__":
    main()
