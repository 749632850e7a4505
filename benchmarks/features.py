"""Time every feature through HTTP, the command line and Python, and how the cost grows with the input.

python benchmarks/features.py DATA [--scale 1] [--only features|growth|ratios|memory|lengths]

A scale below 1 shrinks the large inputs, and then the tables are only printed.
"""

import argparse
import gc
import html
import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, takewhile
from pathlib import Path

from experiments import publish, show, write_pairs
from interfaces import Client, Task, command_seconds, through_cli, through_python, write_bytecode
from servers import serving
from tsugiki import Translator
from tsugiki.corpus.reading import read_corpus
from tsugiki.evaluation.report import evaluate
from tsugiki.formats.files.opening import read_text

LARGE = 200  # sentences
TERMS = 5000
BACKENDS = ("t2s", "pbmt")
FAST = {"quality": "fast"}  # leaves out rescoring, whose time would hide a feature's own
PASSES = 3
Row = Sequence[object]


def paragraph(text: str) -> str:
    words = html.escape(text).split()
    words[len(words) // 2] = f'<a href="/more">{words[len(words) // 2]}</a>'
    return f"<p>{' '.join(words)}</p>\n"


def cue(number: int, text: str) -> str:
    clock = time.strftime("%H:%M:%S", time.gmtime(number))
    return f"{number + 1}\n{clock},000 --> {clock},900\n{text}\n\n"


# Each kind of file: its start, how a numbered sentence is written, and its end.
LAYOUTS: dict[str, tuple[str, Callable[[int, str], str], str]] = {
    ".txt": ("", lambda _, text: f"{text}\n", ""),
    ".html": ("<html><body>\n", lambda _, text: paragraph(text), "</body></html>\n"),
    ".md": ("", lambda number, text: f"{('## ', '', '- ')[number % 3]}{text}\n\n", ""),
    ".srt": ("", cue, ""),
    ".po": ("", lambda _, text: f'msgid {json.dumps(text, ensure_ascii=False)}\nmsgstr ""\n\n', ""),
    ".xliff": (
        '<xliff version="1.2"><file source-language="en"><body>\n',
        lambda number, text: f'<trans-unit id="{number}"><source>{html.escape(text)}</source></trans-unit>\n',
        "</body></file></xliff>\n",
    ),
}


class Inputs:
    def __init__(self, data: Path, folder: Path, scale: float) -> None:
        self.data, self.folder, self.scale = data, folder, scale
        self.pairs = self.shuffled("en-ja/tatoeba.test.tsv", "en")
        chinese = self.shuffled("zh-ja/tatoeba.test.tsv", "zh")
        self.sentences = {
            "en": [english for english, _ in self.pairs],
            "ja": [japanese for _, japanese in self.pairs],
            "zh": [text for text, _ in chinese],
        }

    def shuffled(self, name: str, source: str) -> list[tuple[str, str]]:
        pairs = list(dict(read_corpus([self.data / name], source, "ja").pairs).items())
        return random.Random(0).sample(pairs, len(pairs))

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def first_column(self, name: str) -> list[str]:
        lines = read_text(self.data / "en-ja" / name).splitlines()
        texts = list(dict.fromkeys(line.partition("\t")[0] for line in lines))
        return random.Random(0).sample(texts, len(texts))

    def file(self, suffix: str, texts: Sequence[str], most_bytes: float = 1e9) -> Path:
        start, write, end = LAYOUTS[suffix]
        items = [write(*numbered) for numbered in enumerate(texts)]
        sizes = accumulate(len(item.encode()) for item in items)
        count = len(list(takewhile(lambda size: size <= most_bytes, sizes)))
        path = self.folder / f"{len(list(self.folder.iterdir()))}{suffix}"
        path.write_text(start + "".join(items[:count]) + end, encoding="utf-8")
        return path

    def glossary(self) -> Path:
        """Real terms, and the long words of the input, so that some match."""
        lexicon = read_text(self.data / "en-ja" / "kyoto-lexicon.tsv.xz").splitlines()
        entries = [line.split("\t") for line in random.Random(0).sample(lexicon, 2 * TERMS)]
        words = [word for text in self.sentences["en"][:LARGE] for word in text.split() if len(word) > 7]
        terms = dict.fromkeys(filter(str.isalpha, words), "用語")
        terms |= {term: translation for term, translation in entries if len(term + translation) < 60}
        return write_pairs(self.folder / "terms.tsv", list(terms.items())[:TERMS])


def feature_tasks(inputs: Inputs, translator: Translator) -> Iterator[tuple[str, list[Task]]]:
    def both(source: str = "en", target: str = "ja", suffix: str = ".txt", **options: object) -> list[Task]:
        files = (inputs.file(suffix, inputs.sentences[source][:n]) for n in (1, inputs.scaled(LARGE)))
        return [
            Task(file, source, target, FAST | options, suffix != ".txt" and not options) for file in files
        ]

    for (source, target), route in translator.catalog.routes.items():
        if len(route) > 1:
            yield f"{source}→{target}, through Japanese", both(source, target)
            continue
        for backend in sorted({system.backend for system in route[0].manifest.all_systems.values()}):
            yield f"{source}→{target}, {backend}", both(source, target, backend=backend)
    yield "`format=html`", both(suffix=".html", format="html")
    for suffix in (".md", ".srt", ".po", ".xliff"):
        yield f"A `{suffix}` file", both(suffix=suffix)
    yield f"A glossary of {TERMS:,} terms", both(glossary=inputs.glossary())
    yield "`explain`", both(explain=True)
    yield "3 alternatives", both(alternatives=3)
    for quality in ("default", "best"):
        yield f"`quality={quality}`", both(quality=quality)


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.{int(seconds < 0.01)}f}"


def features(inputs: Inputs, translator: Translator) -> Iterator[Row]:
    with serving(workers=1, cache_megabytes=0) as (port, front, _):
        client = Client(port, front)
        for name, (small, large) in feature_tasks(inputs, translator):
            seconds = []
            for run in (client.send, partial(through_python, translator)):
                seconds += [statistics.median(run(small) for _ in range(5)), run(large)]
            yield name, *map(milliseconds, [*seconds, through_cli(small), through_cli(large)])
    seconds = []
    for count in (1, 1, inputs.scaled(LARGE)):  # the first loads the metrics
        sources, references = zip(*inputs.pairs[:count], strict=True)
        started = time.process_time()
        evaluate(translator.translate(sources, "en", "ja", **FAST), references, "ja")
        seconds.append(time.process_time() - started)
    for count in (1, inputs.scaled(LARGE)):
        test = write_pairs(inputs.folder / "test.tsv", inputs.pairs[:count])
        seconds.append(
            command_seconds("evaluate", test, "-s", "en", "-t", "ja", "--workers=1", "--quality=fast")
        )
    yield "`evaluate`, five metrics", "", "", *map(milliseconds, seconds[1:])


def one_sentence(inputs: Inputs, **options: object) -> float:
    return through_cli(Task(inputs.file(".txt", inputs.sentences["en"][:1]), options=options))


def growth(inputs: Inputs, _: Translator) -> Iterator[Row]:
    texts, start = inputs.first_column("tatoeba.train.tsv.xz")[:50_000], one_sentence(inputs, **FAST)
    for name, suffix, size in (
        ("A page of 100 kB", ".html", 100_000),
        ("A text file of 1 MB", ".txt", 10**6),
    ):
        files = (inputs.file(suffix, texts, inputs.scale * size / part) for part in (10, 1))
        tenth, whole = (through_cli(Task(file, options=FAST)) for file in files)
        beyond = f"{(whole - start) / (tenth - start):.1f}" if tenth > 1.1 * start else "too short to tell"
        yield name, f"{tenth:.1f}", f"{whole:.1f}", f"{whole / tenth:.1f}", beyond


def text_share(inputs: Inputs) -> Iterator[Row]:
    """A cached request does all that an uncached one does, but for analysis and decoding."""
    translator, count = Translator(), inputs.scaled(LARGE)
    translator.translate("Ready?", "en", "ja")
    for at, (name, suffix, format) in enumerate((("plain text", ".txt", "text"), ("HTML", ".html", "html"))):
        task = Task(
            inputs.file(suffix, inputs.sentences["en"][at * count :][:count]),
            options=FAST | {"format": format},
        )
        uncached, cached = (through_python(translator, task) for _ in range(2))
        yield f"The text layer's share of an uncached request: {name}", f"{cached / uncached:.0%}"


def length_cost(inputs: Inputs, translator: Translator) -> Iterator[Row]:
    texts = [text for name in ("dev", "tune", "test") for text in inputs.first_column(f"kftt.{name}.tsv")]
    files = []
    for fewest, most, count in ((7, 9, 100), (65, 100, 15)):
        chosen = [text for text in texts if fewest <= len(text.split()) <= most and ". " not in text]
        files.append(inputs.file(".txt", chosen[: inputs.scaled(count)]))
    ways = {f"`fast`, {backend}": FAST | {"backend": backend} for backend in BACKENDS}
    for name, options in (
        ways | {f"`{quality}`": {"quality": quality} for quality in ("default", "best")}
    ).items():
        tasks = [Task(file, options=options) for file in files]
        passes = [
            [1e6 * through_python(translator, task) / len(" ".join(task.texts).split()) for task in tasks]
            for _ in range(PASSES)
        ]
        short, long = map(statistics.median, zip(*passes, strict=True))
        yield name, f"{short:,.0f}", f"{long:,.0f}", f"{long / short:.1f}×"


def worker_memory(inputs: Inputs, translator: Translator) -> Iterator[Row]:
    """A second worker does the same work, since a page counts as shared only once two processes have it."""
    with serving(workers=1, cache_megabytes=0) as first, serving(workers=1, cache_megabytes=0) as second:
        clients = [Client(port, front) for port, front, _ in (first, second)]

        def row(name: str) -> Row:
            used = max((child.memory_full_info() for child in clients[0].workers), key=lambda one: one.rss)
            return name, f"{used.rss / 1e6:,.0f}", f"{used.uss / 1e6:,.0f}"

        yield row("When it is ready")
        for source, target in translator.catalog.defaults:
            task = Task(inputs.file(".txt", inputs.sentences[source][: inputs.scaled(LARGE)]), source, target)
            for client in clients:
                client.send(task)
            yield row(f"… and after {len(task.texts)} sentences of {source}→{target}")


def two_workers(inputs: Inputs, translator: Translator) -> Row:
    texts = inputs.first_column("tanaka50k.train.tsv.xz")[:2560]  # enough for processes to be started
    with Translator(workers=2, cache_megabytes=0) as pair:
        pair.translate(texts, "en", "ja")
        seconds = []
        for each in (translator, pair):
            started = time.perf_counter()
            each.translate(texts, "en", "ja")
            seconds.append(time.perf_counter() - started)
    return "Two workers against one, by the clock", f"{seconds[0] / seconds[1]:.2f}×"


def ratios(inputs: Inputs, translator: Translator) -> Iterator[Row]:
    started = time.perf_counter()
    seconds = one_sentence(inputs)
    elapsed = time.perf_counter() - started
    yield "`tsugiki translate` of one sentence", f"{elapsed:.1f} s by the clock, {seconds:.1f} of CPU"
    with serving(workers=1, cache_megabytes=0) as (port, front, elapsed):
        seconds = Client(port, front).seconds()
    yield "`tsugiki serve` until ready, one worker", f"{elapsed:.1f} s by the clock, {seconds:.1f} of CPU"
    yield from text_share(inputs)
    yield two_workers(inputs, translator)


def main() -> None:
    sizes = [f"{interface}, {size}" for interface in ("HTTP", "Python", "CLI") for size in (1, LARGE)]
    tables = {
        "features": (["Feature", *sizes], features),
        "growth": (["Input", "A tenth", "Whole", "Ratio", "Ratio without start-up"], growth),
        "ratios": (["Measure", "Result"], ratios),
        "memory": (["A worker", "Resident MB", "Its own MB"], worker_memory),
        "lengths": (["Quality", "Sentences of 7 to 9 words", "Of 65 to 100 words", "Ratio"], length_cost),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds en-ja/ and zh-ja/")
    parser.add_argument("--scale", type=float, default=1, help="shrink the large inputs, for a quick trial")
    parser.add_argument("--only", choices=tables, nargs="+", help="make just these tables")
    arguments = parser.parse_args()

    translator = Translator(cache_megabytes=0)
    translator.warm_up()  # compiles and unpacks, so that every start below is a second one
    write_bytecode()
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(arguments.data, Path(folder), arguments.scale)
        gc.freeze()  # a full collection would land in one cell or another
        write = partial(publish, "performance.md") if arguments.scale == 1 else show
        for name in arguments.only or tables:
            header, rows = tables[name]
            write(name, header, rows(inputs, translator))


if __name__ == "__main__":
    main()
