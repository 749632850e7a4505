"""The two tables of Takeno, Nagata and Yamamoto on our data, for docs/experiments/empty-categories.md."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from experiments import Task, against, argument_parser, english_task, measure, publish, train_variant
from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.empty.features import HEARER, SPEAKER
from tsugiki.engine.engine import Engine
from tsugiki.evaluation.report import Report
from tsugiki.training.empty.parallel import is_single, main_person, pronouns_for
from tsugiki.training.empty.pipeline import parse_parallel
from word_order import align, system_tau

PAGE = "experiments/empty-categories.md"
SAMPLE = 100_000
# The paper's BLEU and RIBES, without and then with empty categories.
PAPER = {
    "tatoeba": {
        "none": "33.1, 33.6 | 74.2, 75.7",
        "automatic": "33.2, 34.3 | 76.3, 78.8",
        "manual": "33.8, 34.1 | 76.8, 78.6",
    },
    "kftt": {
        "none": "18.5, 18.6 | 62.4, 62.5",
        "automatic": "19.3, 19.8 | 64.8, 65.2",
        "manual": "19.9, 20.2 | 65.2, 65.5",
    },
}
PLAIN = {"backends": "pbmt", "target_factors": "surface", "max_words": 50, "tuning_rounds": 3}


def person_kept(test: Path, outputs: Sequence[str]) -> str:
    """Of sentences whose reference's subject is an I or you that the Japanese drops, how many have ours."""
    found = [
        bool(output) and main_person(output) == main_person(reference)
        for source, reference, output in zip(
            *parse_parallel([test]), Analyzer("en").parse(outputs), strict=True
        )
        if is_single(source) and is_single(reference) and main_person(reference) in (SPEAKER, HEARER)
        if not pronouns_for(source, main_person(reference))
    ]
    return f"{sum(found) / len(found):.1%} of {len(found)}"


def variants(task: Task, manual: Path, scratch: Path) -> Iterator[tuple[str, bool, Engine, str]]:
    for restored in (False, True):
        settings = PLAIN | {"empty_categories": restored}
        engine = train_variant(task, settings | {"preorder": "none,learned"}, scratch)
        yield "none", restored, engine, "pbmt-none"
        yield "automatic", restored, engine, "pbmt-learned"
        yield (
            "manual",
            restored,
            train_variant(task, settings, scratch, manual_alignments=manual),
            "pbmt-learned",
        )


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    data, scratch, persons = arguments.data, arguments.scratch, []
    for name, paper in PAPER.items():
        task = english_task(data, name, "ja-en", scratch, SAMPLE)
        helper_corpus = english_task(data, name, "ja-en", scratch, SAMPLE // 4).train
        aligned = align(helper_corpus, [task.test], "ja", "en")[task.test]
        reports: dict[tuple[str, bool], Report] = {}
        taus, speeds = {}, {}
        for order, restored, engine, system in variants(
            task, data / "en-ja" / "kftt-alignments.tsv", scratch
        ):
            outcome = measure(engine, system, task.test)
            reports[order, restored], speeds[order, restored] = outcome.report, outcome.sentences_per_second
            taus[order, restored] = system_tau(engine.model, system, aligned)
            if name == "tatoeba" and order == "automatic":
                label = f"{SAMPLE:,} pairs, pbmt, {'with' if restored else 'without'} detection"
                persons.append([label, person_kept(task.test, outcome.report.hypotheses)])
        rows = [
            [
                order,
                *(
                    against(reports["none", False], reports[order, r], metric)
                    for metric in ("bleu", "ribes")
                    for r in (False, True)
                ),
                ", ".join(f"{taus[order, r]:.2f}" for r in (False, True)),
                ", ".join(f"{speeds[order, r]:,.0f}" for r in (False, True)),
                paper[order],
            ]
            for order in paper
        ]
        header = [
            "Preordering",
            "BLEU",
            "with",
            "RIBES",
            "with",
            "τ",
            "Sentences/s",
            "Paper's BLEU",
            "Paper's RIBES",
        ]
        publish(PAGE, name, header, rows)
    publish(PAGE, "person", ["Model", "Same subject as the reference"], persons)


if __name__ == "__main__":
    main()
