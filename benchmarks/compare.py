"""Train on tanaka50k, and compare BLEU and speed with moses2 and Travatar, into docs/performance.md."""

import contextlib
import gc
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from experiments import Task, against, argument_parser, english_task, options_at, publish, timed_training
from peers import Peer, detokenise, find_program, running_peer, unpack
from plots import Curve, quality_and_speed
from tsugiki.analysis.analyzer import Analyzer
from tsugiki.backends.backend import NO_DEMANDS, Search
from tsugiki.backends.search.hypergraph import Limits
from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.evaluation.report import Report, evaluate
from tsugiki.request.results import Options
from tsugiki.text.document import read_document
from tsugiki.training.finishing import translate_lines

PAIRS = ("en-ja", "ja-en")
MOSES, MATCHED, PHRASES = "moses2", "Tsugiki pbmt, on moses2's terms", "Tsugiki pbmt"
TRAVATAR, TREES = "Travatar", "Tsugiki t2s"
RESCORED = {f"Tsugiki, `quality={quality}`": quality for quality in ("default", "best")}
PEER_OF = {MATCHED: MOSES, PHRASES: MOSES, TREES: TRAVATAR}
TERMS = {
    MOSES: "No preordering, one LM",
    MATCHED: "No preordering, one LM",
    PHRASES: "Preordering, three LMs",
    TRAVATAR: "One tree from other parsers, one LM",
    TREES: "A forest, three LMs",
}
POP_LIMITS, USUAL_POP_LIMIT = {MOSES: (20, 50, 200, 1000), TRAVATAR: (20, 50, 200, 500)}, 200
DOUBLINGS = (-2, -1, 0, 1, 2)  # of our search's width
SETTINGS = {
    "default": ["preorder=learned", "target_factors=surface,class,pair"],
    "matched": [
        *("backends=pbmt", "preorder=none", "distortion_limit=12", "empty_categories=false"),
        *("source_factors=surface", "target_factors=surface", "network=false"),
    ],
}

Timer = Callable[[], float]  # goes through the test set once, and returns the CPU seconds


@dataclass
class Entry:
    """One system at one search width. Its speeds are in sentences per CPU-second, one for each pass."""

    system: str
    width: int
    score: Callable[[], Report]  # called once it has been timed
    timers: dict[str, Timer]  # "decoding", and at the usual width also "whole": from raw text to raw text
    is_usual: bool
    is_widest: bool = False  # which is slow, and so is timed only once
    speeds: dict[str, list[float]] = field(default_factory=dict)

    @cached_property
    def report(self) -> Report:
        return self.score()

    def speed(self, kind: str) -> float:
        return statistics.median(self.speeds[kind])


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    gc.collect()
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def widened(limits: Limits, doublings: int) -> Limits:
    return limits._replace(
        beam=round(limits.beam * 2**doublings),
        pops=round(limits.pops * 2**doublings),
        margin=limits.margin + 2 * doublings,
        context_gain=max(0.0, limits.context_gain + doublings / 2),
    )


class Comparison:
    """The systems of one language pair, and their test set."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.texts, self.references = zip(
            *read_corpus([task.test], task.source, task.target).pairs, strict=True
        )

    def _report(self, translations: Sequence[str]) -> Report:
        return evaluate(translations, self.references, self.task.target, ["bleu"])

    def peer_entry(self, system: str, peer: Peer, pop_limit: int) -> Entry:
        test_lines, tokenizer = slice(-len(self.texts), None), Analyzer(self.task.source)
        outputs, seconds = [], 0.0

        def decoding() -> float:
            nonlocal outputs, seconds
            outputs, seconds = peer.decode(test_lines)
            return seconds

        def finish() -> list[str]:
            return [detokenise(line, self.task.target) for line in outputs]

        def whole() -> float:
            """Add tokenising and detokenising to this pass's decoding, which read the corpus's own tokens."""
            return cpu_seconds(tokenizer.tokenize, self.texts) + seconds + cpu_seconds(finish)

        timers, is_usual = {"decoding": decoding}, pop_limit == USUAL_POP_LIMIT
        if is_usual and system == MOSES:
            tokenizer.tokenize(self.texts)
            timers["whole"] = whole
        is_widest = pop_limit == POP_LIMITS[system][-1]
        return Entry(system, pop_limit, lambda: self._report(finish()), timers, is_usual, is_widest)

    def _whole(self, engine: Engine, options: Options) -> Timer:
        return partial(cpu_seconds, translate_lines, engine, options, self.texts)

    def own_entries(self, system: str, engine: Engine, backend_name: str) -> Iterator[Entry]:
        options = options_at(engine, "fast", backend_name)
        backend, languages = engine.backend(options.system), (self.task.source, self.task.target)
        sentences = [one for text in self.texts for one in read_document(text, *languages).sentences]
        analysed, usual = engine.analyze(sentences, options.system), backend.limits

        def decode() -> None:
            for prepared in backend.prepare(analysed):
                backend.translate(prepared, Search(), NO_DEMANDS).candidate(0)

        def within(limits: Limits, work: Callable[..., object], *arguments: object) -> object:
            backend.limits = limits
            result = work(*arguments)
            backend.limits = usual
            return result

        for doublings in DOUBLINGS:
            limits = widened(usual, doublings)
            score = partial(self._report, within(limits, translate_lines, engine, options, self.texts))
            timers = {"decoding": partial(within, limits, cpu_seconds, decode)}
            if doublings == 0:
                timers["whole"] = self._whole(engine, options)
            yield Entry(system, limits.beam, score, timers, doublings == 0, doublings == DOUBLINGS[-1])

    def rescored_entry(self, system: str, engine: Engine) -> Entry:
        options = options_at(engine, RESCORED[system])
        score = partial(self._report, translate_lines(engine, options, self.texts))
        return Entry(system, 0, score, {"whole": self._whole(engine, options)}, is_usual=True)


def train_models(task: Task, scratch: Path) -> list[str]:
    """Return what the first model cost. The second reuses its stages."""
    pair, costs = f"{task.source}-{task.target}", []
    for name, settings in SETTINGS.items():
        arguments = [*task.train, "-s", task.source, "-t", task.target, "--dev", task.dev]
        arguments += ["--stages", scratch / f".default-{pair}.stages", *(f"--set={one}" for one in settings)]
        costs.append(timed_training(arguments, scratch / f"{name}-{pair}"))
    return [pair, f"{costs[0].cpu_seconds:.0f}", f"{costs[0].gigabytes:.1f}"]


def measure_pair(task: Task, peer_models: Path, scratch: Path, passes: int) -> list[Entry]:
    """Every pass times each entry in turn, so that a change in the machine's load meets them all alike."""
    pair, comparison, entries = f"{task.source}-{task.target}", Comparison(task), []
    default, matched = (Engine(scratch / f"{name}-{pair}") for name in SETTINGS)
    for system, engine, backend in (
        (MATCHED, matched, "pbmt"),
        (PHRASES, default, "pbmt"),
        (TREES, default, "t2s"),
    ):
        entries += comparison.own_entries(system, engine, backend)
    entries += [comparison.rescored_entry(system, default) for system in RESCORED]
    with contextlib.ExitStack() as stack:
        for system in (MOSES, TRAVATAR):
            if program := find_program(name := system.lower()):
                folder = unpack(peer_models / pair, scratch / "peers" / pair)
                for pop_limit in POP_LIMITS[system]:
                    peer = stack.enter_context(running_peer(name, program, folder, pop_limit))
                    entries.append(comparison.peer_entry(system, peer, pop_limit))
        gc.freeze()  # so that collecting before each timing is quick
        for number in range(passes):
            for entry in entries:
                for kind, timer in entry.timers.items() if number == 0 or not entry.is_widest else ():
                    entry.speeds.setdefault(kind, []).append(len(comparison.texts) / timer())
    return entries


def speed_cell(entry: Entry, kind: str) -> str:
    speeds = entry.speeds[kind]
    spread = f" ({min(speeds):,.0f}–{max(speeds):,.0f})" if len(speeds) > 1 else ""
    return f"{entry.speed(kind):,.0f}{spread}"


def cells(usual: dict[str, Entry], system: str, kind: str) -> list[str]:
    """Return a system's BLEU, its speed, and its speed as a multiple of its peer's."""
    entry, peer = usual[system], usual.get(PEER_OF.get(system, "") if kind == "decoding" else MOSES)
    if peer in (None, entry):
        return [against(entry.report, entry.report), speed_cell(entry, kind), ""]
    ratio = entry.speed(kind) / peer.speed(kind)
    return [against(peer.report, entry.report), speed_cell(entry, kind), f"{ratio:.{1 + (ratio < 1)}f}×"]


def publish_tables(results: dict[str, list[Entry]]) -> None:
    usual = [{entry.system: entry for entry in entries if entry.is_usual} for entries in results.values()]
    columns = [column for pair in results for column in (f"{pair} BLEU", "Sentences/s", "Ratio")]

    def row(system: str, kind: str) -> list[str]:
        return [cell for of_pair in usual for cell in cells(of_pair, system, kind)]

    rows = [
        [system, terms, *row(system, "decoding")] for system, terms in TERMS.items() if system in usual[0]
    ]
    publish("performance.md", "peers", ["System", "What it has", *columns], rows)
    systems = [system for system in (MOSES, MATCHED, PHRASES, TREES, *RESCORED) if system in usual[0]]
    publish("performance.md", "raw-text", ["System", *columns], [[s, *row(s, "whole")] for s in systems])
    curves = {}
    for pair, entries in results.items():
        lines = {system: [entry for entry in entries if entry.system == system] for system in TERMS}
        rows = [
            [system, entry.width, f"{entry.report.scores['bleu']:.1f}", speed_cell(entry, "decoding")]
            for system, line in lines.items()
            for entry in line
        ]
        publish("experiments/search-widths.md", pair, ["System", "Width", "BLEU", "Sentences/s"], rows)
        curves[pair] = [
            Curve(
                system,
                is_peer=system not in PEER_OF,
                uses_trees=system in (TRAVATAR, TREES),
                is_matched=system == MATCHED,
                points=[(e.width, e.speeds["decoding"], e.report.scores["bleu"], e.is_usual) for e in line],
            )
            for system, line in lines.items()
            if line
        ]
    quality_and_speed(curves, "peers.png")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--shared", type=Path, help="the folder that holds peer-models/; by default above DATA"
    )
    parser.add_argument("--passes", type=int, default=3, help="how many times to time each system")
    parser.add_argument("--only", choices=("training", "timing"), help="timing uses an earlier run's models")
    arguments = parser.parse_args()
    scratch, peer_models = arguments.scratch, (arguments.shared or arguments.data.parent) / "peer-models"
    tasks = {pair: english_task(arguments.data, "tanaka50k", pair, scratch) for pair in PAIRS}
    if arguments.only != "timing":
        costs = [train_models(task, scratch) for task in tasks.values()]
        publish("performance.md", "training", ["Pair", "CPU seconds", "Peak GB"], costs)
    if arguments.only != "training":
        publish_tables(
            {pair: measure_pair(task, peer_models, scratch, arguments.passes) for pair, task in tasks.items()}
        )


if __name__ == "__main__":
    main()
