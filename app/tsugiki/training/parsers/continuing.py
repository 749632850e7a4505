"""The English recipe's last step: the finished networks go on to learn labels and commands."""

import logging
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.parsing.parser_folder import ParserFolder, write_parser_folder
from tsugiki.analysis.parsing.stanza_route import graph_weights
from tsugiki.analysis.words.english import word_keys
from tsugiki.errors import InputError
from tsugiki.text.spans import protect
from tsugiki.training.parsers.corpus import Corpus
from tsugiki.training.parsers.export import export_graphs
from tsugiki.training.parsers.preparation import from_trees, plain_texts, read_treebank, sampled_rows
from tsugiki.training.parsers.recipe import Recipe, Software
from tsugiki.training.parsers.short_labels import short_labels
from tsugiki.training.parsers.software_text import in_title_case, software_trees
from tsugiki.training.parsers.students import FEWEST_SIGHTINGS, Lessons, train_students

log = logging.getLogger(__name__)

_LONGEST_STRING = 160  # characters
_LONGEST_TITLE = 7  # words


def labelled_text(recipe: Recipe, software: Software, data: Path, base: ParserFolder) -> Corpus:
    """Return the software's strings, and the treebank and prose, which keep the rest from being lost."""
    parser, chance = Analyzer("en", folder=base.path), random.Random(recipe.seed)
    pairs = [
        (protect(english, "en", "ja").text, japanese)
        for source in software.pairs
        for english, japanese in sampled_rows(data, source, recipe.seed)
        if len(english) <= _LONGEST_STRING
    ]
    trees = software_trees([pair for pair in pairs if any(map(str.isalpha, pair[0]))], parser)
    log.info("Found trees for %d of %d strings", len(trees), len(pairs))
    prose = parser.parse(list(plain_texts(recipe._replace(texts=software.prose), data)))
    trees += short_labels(trees + prose)
    trees += [
        replace(tree, words=in_title_case(tree.words))
        for tree in trees
        if len(tree) <= _LONGEST_TITLE and tree.words[-1] != "." and chance.random() < software.title_cased
    ]
    names = {name: vocabulary.entries for name, vocabulary in base.vocabularies.items()}
    return from_trees("en", read_treebank(data, recipe.treebanks[0], "train"), trees + prose, names)


def _new_words(text: Corpus, known: list[str], most: int) -> list[str]:
    counts: Counter[str] = Counter()
    for token, count in Counter(text.tokens[text.groups.repeat(text.lengths) != 0].tolist()).items():
        counts[text.types[token].word] += count
    entries = set(known)
    return [
        word
        for word, count in counts.most_common()
        if count >= FEWEST_SIGHTINGS and word.isalpha() and not word.isupper() and word not in entries
    ][:most]


def continue_training(
    recipe: Recipe, software: Software, text: Corpus, base: ParserFolder, out: Path, device: str
) -> None:
    tables, vocabulary = base.tables, base.vocabularies["words"]
    added = _new_words(text, vocabulary.entries, software.words)
    # A new word starts as its namesake in lower case, or else as the class that stood for it.
    rows = [*range(len(vocabulary.entries))]
    rows += [vocabulary.first_of([word.lower(), *word_keys(word)]) for word in added]
    starts = {network: graph_weights(base, network) for network in tables["networks"]}
    for weights in starts.values():
        weights["word_emb.weight"] = weights["word_emb.weight"][rows]
    vocabularies = tables["vocabularies"] | {"words": vocabulary.entries + added}
    gentler = recipe._replace(schedules=software.schedules, treebank_repeats=1)
    graphs = export_graphs(train_students(Lessons(gentler, text, device, vocabularies), starts))
    write_parser_folder(out, "en", tables | {"vocabularies": vocabularies}, graphs)


def teach_software(recipe: Recipe, data: Path, start: Path, out: Path, device: str) -> None:
    """Write to `out` the parser in the folder `start`, after it has learnt the recipe's software text."""
    if not recipe.software:
        raise InputError("The recipe has no [software] table, which is the step that goes on from a parser.")
    base = ParserFolder(start, "en")
    text = labelled_text(recipe, recipe.software, data, base)
    continue_training(recipe, recipe.software, text, base, out, device)
