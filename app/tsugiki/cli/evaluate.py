"""`tsugiki evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from tsugiki.cli import options
from tsugiki.cli.reading import read_batches, split_lines
from tsugiki.cli.translators import open_translator
from tsugiki.errors import InputError

if TYPE_CHECKING:
    from tsugiki.evaluation.report import Report

_AGAINST_KEYS = ("model", "backend", "preorder", "quality", "formality", "glossary", "file")


def _second_system(first: dict[str, Any], against: list[str]) -> dict[str, Any]:
    changes = {key: value for key, _, value in (each.partition("=") for each in against)}
    if not all(key in _AGAINST_KEYS and value for key, value in changes.items()):
        raise InputError(f"--against takes KEY=VALUE, where KEY is one of: {', '.join(_AGAINST_KEYS)}.")
    dropped = {"file": None} | ({"preorder": None} if "backend" in changes else {})
    return first | dropped | changes


def _summary(name: str, report: "Report") -> dict[str, Any]:
    details = {"length_ratio": report.length_ratio, "sentences": len(report.references)}
    return {"system": name, **report.scores, **details, "signature": report.signature}


def _comparison(first: "Report", second: "Report", sources: list[str], examples: int) -> dict[str, Any]:
    """How the first system fares against the second."""
    from tsugiki.evaluation.report import compare, largest_changes

    changes = largest_changes(second, first, next(iter(first.scores)), examples)
    gains, losses = (
        [
            {"line": line + 1, "gain": gain, "source": sources[line], "reference": reference}
            | {"system": ours, "against": theirs}
            for line, gain, theirs, ours, reference in group
        ]
        for group in changes
    )
    tests = {metric: found._asdict() for metric, found in compare(second, first).items()}
    return {"bootstrap": tests, "gains": gains, "losses": losses}


def _print_comparison(comparison: dict[str, Any]) -> None:
    from tsugiki.evaluation.metrics import METRICS

    print("\nThe first less the second, by paired bootstrap:")
    for metric, found in comparison["bootstrap"].items():
        print(f"  {METRICS[metric].label:<5} {found['difference']:+6.2f}  p = {found['p_value']:.3f}")
    for key, verb in (("gains", "gains"), ("losses", "loses")):
        if comparison[key]:
            print(f"\nWhere the first {verb} most:")
        for change in comparison[key]:
            print(f"  {change['line']}: {change['source']}")
            for label, side in (("reference", "reference"), ("first", "system"), ("second", "against")):
                print(f"    {label:<9}  {change[side]}")


def evaluate(
    test: Annotated[list[Path], Argument(metavar="TEST...", help="Sentence pairs, in any corpus format.")],
    source: options.Source,
    target: options.Target,
    model: options.Model = None,
    backend: options.Backend = "auto",
    preorder: options.Preorder = None,
    quality: options.Quality = "default",
    formality: options.Formality = "default",
    glossary: options.Glossary = None,
    exact_matches: options.ExactMatches = False,
    translations: Annotated[
        Path | None, Option(metavar="FILE", help="Score this file's lines in place of a model's output.")
    ] = None,
    against: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=VALUE", help=f"Compare with a system that differs in: {', '.join(_AGAINST_KEYS)}."
        ),
    ] = None,
    metrics: Annotated[
        str, Option(metavar="NAMES", help="The scores to compute. TER is slow on long sentences.")
    ] = "bleu,ribes,ter,wer,chrf",
    examples: Annotated[
        int, Option(min=0, metavar="N", help="With --against, show the N sentences that gain and lose most.")
    ] = 5,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    analyzer: options.Analyzer = "onnx",
    parsers: options.Parsers = None,
) -> None:
    """Score translations against references, or compare two systems."""
    from tsugiki.corpus.reading import read_corpus
    from tsugiki.evaluation import report
    from tsugiki.request.translation import language_of

    source, target = language_of(source), language_of(target, "target")
    names = [name.strip() for name in metrics.lower().split(",")]
    report.evaluate(["a"], ["a"], target, names)  # a wrong name is refused before the long wait
    sources, references = map(list, zip(*read_corpus(test, source, target).pairs, strict=True))
    systems = [{"model": model, "backend": backend, "preorder": preorder, "file": translations}]
    # A score must not depend on what its user happens to have stored as the defaults.
    systems[0] |= {
        "quality": quality,
        "formality": formality,
        "glossary": glossary or "none",
        "memory": "none",
    }
    systems += [_second_system(systems[0], against)] if against else []

    def outputs_of(model: str | None, file: Path | None, **choices: Any) -> tuple[str, list[str]]:
        if file:
            return str(file), [line for batch in read_batches(Path(file)) for line in split_lines(batch)]
        with open_translator(model, analyzer, parsers, workers, scheduler) as translator:
            found = translator.translations(sources, source, target, exact_matches=exact_matches, **choices)
        steps = (" ".join(filter(None, (s.model, s.backend, s.preorder))) for s in found[0].steps)
        name = ", then ".join(steps) + (
            f", at {choices['quality']} quality" if choices["quality"] in ("fast", "best") else ""
        )
        return name, [translation.text for translation in found]

    outputs = [outputs_of(**system) for system in systems]  # type: ignore[arg-type]
    scored = [(name, report.evaluate(lines, references, target, names)) for name, lines in outputs]
    comparison = _comparison(scored[0][1], scored[1][1], sources, examples) if against else {}
    if as_json:
        second = {"against": _summary(*scored[1])} if against else {}
        print(json.dumps(_summary(*scored[0]) | second | comparison, ensure_ascii=False, indent=2))
        return
    print("\n\n".join(f"{name}, on {len(sources):,} pairs\n{found}" for name, found in scored))
    if against:
        _print_comparison(comparison)
