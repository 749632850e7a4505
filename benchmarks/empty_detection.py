"""Empty categories' F, person and speed: python benchmarks/empty_detection.py DATA_FOLDER"""

import time
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.empty.detector import Detector, EmptyCategory
from tsugiki.analysis.empty.features import HEARER, OBJECT_STEP, PRO, SPEAKER, SUBJECT_STEP, TRACE, UNSURE
from tsugiki.analysis.sentence import ROOT, Sentence
from tsugiki.training.empty.carrying import carry_over, score
from tsugiki.training.empty.keyaki import read_treebank
from tsugiki.training.empty.parallel import is_single, main_person, pronouns_for
from tsugiki.training.empty.pipeline import parse_parallel

KINDS = {"pro": PRO, "T": TRACE}
STEPS = {"subject": SUBJECT_STEP, "object": OBJECT_STEP}
PERSONS = {"speaker": SPEAKER, "hearer": HEARER}


def _detections(categories: list[EmptyCategory]) -> list[tuple[int, int, int]]:
    """Number the predicates as they were before the insertions."""
    return [
        (c.predicate - sum(other.token < c.predicate for other in categories), STEPS[c.role], KINDS[c.type])
        for c in categories
    ]


def report_f(detector: Detector, treebank: Path) -> None:
    carried = carry_over(read_treebank(treebank)["test"], Analyzer("ja"))
    restored = detector.restore([sentence for sentence, _ in carried])
    scores = score(carried, [_detections(categories) for _, categories in restored])
    print(f"{len(carried)} held-out trees")
    for name, kind in KINDS.items():
        s = scores[kind]
        print(f"*{name}*: {s.gold} gold, P {s.precision:.1f}, R {s.recall:.1f}, F {s.f:.1f}")


def report_person(detector: Detector, japanese: list[Sentence], english: list[Sentence]) -> None:
    """Compare the main clause's dropped subject with the subject of the reference translation."""
    tables: dict[str, Counter[str]] = {"I or you, dropped": Counter(), "another or none": Counter()}
    for source, reference, (restored, found) in zip(
        japanese, english, detector.restore(japanese), strict=True
    ):
        if not is_single(source) or not is_single(reference) or (person := main_person(reference)) == UNSURE:
            continue
        main = (restored.heads.index(ROOT), "subject")
        ours = next((PERSONS.get(c.person or "") for c in found if (c.predicate, c.role) == main), None)
        if person not in PERSONS.values():
            tables["another or none"]["left alone" if ours is None else "made I or you"] += 1
        elif not pronouns_for(source, person):
            verdict = "left to the decoder" if ours is None else "same" if ours == person else "opposite"
            tables["I or you, dropped"][verdict] += 1
    for name, counts in tables.items():
        shares = ", ".join(
            f"{verdict} {count / counts.total():.1%}" for verdict, count in counts.most_common()
        )
        print(f"The reference's subject is {name} ({counts.total()}): {shares}")


def report_speed(detector: Detector, sentences: list[Sentence]) -> None:
    start = time.process_time()
    for sentence in sentences:
        detector.restore([sentence])
    microseconds = 1e6 * (time.process_time() - start) / len(sentences)
    words = sum(map(len, sentences)) / len(sentences)
    print(f"{microseconds:.0f} µs of CPU time for a sentence of {words:.1f} words, one at a time")


def main(data: Annotated[Path, typer.Argument(exists=True, file_okay=False)]) -> None:
    detector = Detector()
    report_f(detector, data / "empty-categories/keyaki-open.tar.xz")
    japanese, english = parse_parallel([data / "en-ja/tatoeba.test.tsv"])
    report_speed(detector, japanese)
    report_person(detector, japanese, english)


if __name__ == "__main__":
    typer.run(main)
