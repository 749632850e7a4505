"""Reading all that a run learns from, so that a bad file is found before any long work."""

import hashlib
import heapq
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tsugiki.corpus.reading import iterate_pairs, summary
from tsugiki.errors import InputError
from tsugiki.formats.files.opening import read_text
from tsugiki.formats.pairs.units import Pair
from tsugiki.training.data.dictionaries import dictionary_entries, read_dictionaries
from tsugiki.training.data.spools import Spool, Spooler
from tsugiki.training.data.standing import DevPairs, Standing
from tsugiki.training.recipe import CorpusFiles, DevFiles, PairFiles, Selection, TextFiles
from tsugiki.training.run import TrainingRun
from tsugiki.training.settings import Settings
from tsugiki.training.stages import Stage, Stages

FEWEST_TO_TUNE_ON = 20  # on fewer pairs, tuning does worse than the starting weights

_LARGEST_HELD_OUT_SHARE = 10  # one in this many


class Input(NamedTuple):
    rows: Spool  # pairs, or the single sentences of LM text
    standing: Standing


class Inputs(NamedTuple):
    corpora: Sequence[Input]
    dev_sets: Sequence[DevPairs]
    held_out: Sequence[Input]  # the pairs that were taken out of the corpora, to give a dev set
    lm_text: Sequence[Input]
    dictionary: Stage | None
    dictionary_terms: Input | None

    @property
    def dev_count(self) -> int:
        return sum(len(pairs) for _, pairs in self.dev_sets)

    @property
    def kinds(self) -> list[str]:
        """The kinds of text, if the corpora have two or more to tell apart."""
        kinds = dict.fromkeys(one.kind for _, one in self.corpora if one.kind and not one.is_terms)
        return list(kinds) if len(kinds) > 1 else []

    @property
    def pair_count(self) -> int:
        return sum(rows.size for rows, _ in (*self.corpora, *self.held_out))

    def pairs(self) -> Iterator[Pair]:
        return ((one, other) for rows, _ in (*self.corpora, *self.held_out) for one, other in rows.read())


def hold_out(pairs: Iterable[Sequence[str]], settings: Settings) -> dict[str, str]:
    """Draw dev pairs with distinct sources, or none if they would be too few.

    Those with the lowest hashes are drawn, so a corpus that has grown a little keeps nearly the same ones.
    """
    most, lowest = settings.held_out * _LARGEST_HELD_OUT_SHARE, dict[bytes, Pair]()
    for source, target in pairs:
        lowest[hashlib.blake2b(f"{settings.seed} {source}".encode(), digest_size=8).digest()] = source, target
        if len(lowest) > 2 * most:
            lowest = dict(heapq.nsmallest(most, lowest.items()))
    size = min(settings.held_out, len(lowest) // _LARGEST_HELD_OUT_SHARE)
    return dict(lowest[key] for key in sorted(lowest)[:size]) if size >= FEWEST_TO_TUNE_ON else {}


def _selected(rows: Iterable[Sequence[str]], entry: Selection, spooler: Spooler) -> Spool:
    if without := entry.without:
        rows = (row for row in rows if not any(map(without.search, row)))
    spool = spooler.write(rows)
    return spooler.write(spool.spread(entry.limit)) if entry.limit and entry.limit < spool.size else spool


def _read_pairs(entry: PairFiles, run: TrainingRun, skipped: Counter[str], spooler: Spooler) -> Spool:
    def stopped(text: str, language: str) -> str:
        return f"{text}。" if entry.add_stop and language == "ja" and text[-1].isalnum() else text

    own: Counter[str] = Counter()
    pairs = iterate_pairs(entry.files, run.source, run.target, own)
    spool = _selected(((stopped(s, run.source), stopped(t, run.target)) for s, t in pairs), entry, spooler)
    if not spool.size:
        names = ", ".join(map(str, entry.files))
        raise InputError(f"Found no '{run.source}' and '{run.target}' pairs in {names}: {summary(0, own)}")
    skipped.update(own)
    return spool


def _read_corpora(run: TrainingRun, stages: Stages, spooler: Spooler) -> list[Input]:
    entries = [*run.data.corpora, *([CorpusFiles(files=tuple(run.corpora))] if run.corpora else [])]
    if not entries:
        raise InputError("There is nothing to train on. Name a corpus, or a recipe that lists some.")
    skipped, corpora, favoured = Counter[str](), [], run.settings.favoured_pairs
    for entry in entries:
        spool = _read_pairs(entry, run, skipped, spooler)
        standing = Standing(entry.weight, entry.kind, entry.terms)
        if favoured > 0:
            first = spooler.write(itertools.islice(rest := spool.read(), favoured))
            corpora.append(Input(first, standing._replace(weight=standing.weight * run.settings.favour)))
            spool, favoured = spooler.write(rest), favoured - first.size
        if spool.size:
            corpora.append(Input(spool, standing))
    stages.say(summary(sum(corpus.rows.size for corpus in corpora), skipped))
    return corpora


def _read_dev_sets(run: TrainingRun, spooler: Spooler) -> list[DevPairs]:
    sets = []
    for entry in (*run.data.dev, *([DevFiles(files=tuple(run.dev))] if run.dev else [])):
        pairs = [(source, target) for source, target in _read_pairs(entry, run, Counter(), spooler).read()]
        sets.append(DevPairs(entry.name or str(Path(*entry.files[0].parts[-2:])), pairs))
    return sets


def _only(corpora: Sequence[Input], is_wanted: Callable[[str], bool], spooler: Spooler) -> list[Input]:
    return [
        Input(spooler.write(pair for pair in rows.read() if is_wanted(pair[0])), standing)
        for rows, standing in corpora
    ]


def _lines(paths: Sequence[Path], column: int | None) -> Iterator[str]:
    """Yield each file's distinct lines, or those of one of its columns."""
    for path in paths:
        lines = read_text(path).split("\n")
        if column:
            lines = [cells[column - 1] for line in lines if len(cells := line.split("\t")) >= column]
        yield from filter(None, dict.fromkeys(line.replace("\t", " ").strip() for line in lines))


def _read_lm_text(run: TrainingRun, dev_sets: Sequence[DevPairs], spooler: Spooler) -> list[Input]:
    entries = [*run.data.lm_text, *([TextFiles(files=tuple(run.lm_text))] if run.lm_text else [])]
    if run.base and entries:
        raise InputError("Further LM text cannot be added while adapting. Train the base with it instead.")
    barred = {reference for _, pairs in dev_sets for _, reference in pairs}
    for path in run.data.keep_out:
        barred.update(cell.strip() for line in read_text(path).split("\n") for cell in line.split("\t"))
    texts = []
    for entry in entries:
        rows = ((line,) for line in _lines(entry.files, entry.column) if line not in barred)
        texts.append(Input(_selected(rows, entry, spooler), Standing(entry.weight, entry.kind)))
    return [text for text in texts if text.rows.size]


def _read_dictionary(run: TrainingRun, stages: Stages) -> Stage | None:
    paths = [*(path for entry in run.data.dictionaries for path in entry.files), *run.dictionaries]
    for path in paths:
        if not path.is_file():
            raise InputError(f"There is no dictionary file {path}.")
    if not paths:
        return None
    languages = run.source, run.target
    inputs = [hashlib.sha256(path.read_bytes()).digest() for path in paths], languages
    return stages.run(
        "Reading dictionaries", read_dictionaries, inputs, lambda _: read_dictionaries(paths, *languages)
    )


def read_inputs(run: TrainingRun, stages: Stages, scratch: Path) -> Inputs:
    """Each file is read once, into `scratch`, from where the stages take its rows as they need them."""
    spooler = Spooler(scratch)
    corpora = _read_corpora(run, stages, spooler)
    dev_sets = _read_dev_sets(run, spooler)
    sentences = (pair for rows, standing in corpora if not standing.is_terms for pair in rows.read())
    held_out: list[Input] = []
    if not dev_sets and (drawn := hold_out(sentences, run.settings)):
        dev_sets = [DevPairs("held out", list(drawn.items()))]
        held_out = _only(corpora, lambda source: source in drawn, spooler)
        corpora = _only(corpora, lambda source: source not in drawn, spooler)
    lm_text, dictionary = _read_lm_text(run, dev_sets, spooler), _read_dictionary(run, stages)
    terms = None
    # In an adapted model a dictionary's rules would count as the memory's own wording.
    if dictionary and not run.base:
        entries = spooler.write(dictionary_entries(dictionary.arrays))
        terms = Input(entries, Standing(run.settings.favour, is_terms=True))
    return Inputs(corpora, dev_sets, held_out, lm_text, dictionary, terms)
