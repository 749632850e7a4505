"""The recipe's steps, in order."""

import hashlib
from pathlib import Path
from typing import Any

from tsugiki.analysis.languages import LANGUAGES
from tsugiki.analysis.parsing.parser_folder import write_parser_folder
from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.words.chinese import SEGMENTER, simplify
from tsugiki.training.parsers.continuing import teach_software
from tsugiki.training.parsers.corpus import Corpus
from tsugiki.training.parsers.export import export_graphs
from tsugiki.training.parsers.lemma_tables import lemma_tables
from tsugiki.training.parsers.preparation import plain_texts, prepare, read_treebank, read_trees
from tsugiki.training.parsers.recipe import Recipe
from tsugiki.training.parsers.segmentation import train_segmenter, word_starts
from tsugiki.training.parsers.students import Lessons, network_options, train_students

LONGEST_SEGMENTED = 150  # characters


def labelled_text_path(recipe: Recipe, work: Path) -> Path:
    """The name changes with every setting that the teacher's labels depend on."""
    teaching = (recipe.seed, recipe.treebanks, recipe.texts, recipe.encoder, recipe.schedules["teacher"])
    own_trees = recipe.own_trees and (recipe.own_trees["file"].read_bytes(), recipe.own_trees["repeats"])
    segmenting = (recipe.variations, recipe.schedules.get("segmenter"), recipe.treebank_repeats)
    settings = (
        teaching,
        own_trees,
        recipe.language == "zh" and segmenting,
        recipe.lower_cased,
        recipe.unpunctuated,
    )
    key = hashlib.sha256(repr(settings).encode()).hexdigest()
    return work / f"{recipe.language}-{key[:12]}.npz"


def teach_segmenter(
    recipe: Recipe, trees: list[Sentence], lines: list[str], device: str
) -> tuple[bytes, list[str]]:
    """Return the Chinese segmenter's file, and the text that it learnt from."""
    from tsugiki.training.parsers.character_teachers import teach_word_starts, variations

    lines = [simplify(line) for line in lines]
    if recipe.variations:
        lines += variations(recipe, list(dict.fromkeys(tree.text for tree in trees)), device)
    lines = [line for line in lines if len(line) <= LONGEST_SEGMENTED]
    taught = zip(lines, teach_word_starts(recipe, trees, lines, device), strict=True)
    given = [(tree.text, word_starts(tree)) for tree in trees] * recipe.treebank_repeats
    return train_segmenter([*given, *taught], recipe.seed), lines


def _teach(recipe: Recipe, data: Path, labelled: Path, device: str) -> None:
    from tsugiki.training.parsers.teacher import label_text  # only this step needs transformers

    labelled.parent.mkdir(parents=True, exist_ok=True)
    trees, lines = read_trees(recipe, data), list(plain_texts(recipe, data))
    files = {}
    if recipe.language == "zh":
        files[SEGMENTER], lines = teach_segmenter(recipe, trees[0], lines, device)
        labelled.with_suffix(".bin").write_bytes(files[SEGMENTER])
    treebanks, text = prepare(recipe, trees, lines, LANGUAGES[recipe.language].tokenizer(files.__getitem__))
    label_text(recipe, treebanks, text, device)
    text.save(labelled.with_suffix(".part.npz"))
    labelled.with_suffix(".part.npz").replace(labelled)


def train_parsers(recipe: Recipe, data: Path, work: Path, out: Path, device: str) -> None:
    labelled = labelled_text_path(recipe, work)
    if not labelled.exists():
        _teach(recipe, data, labelled, device)
    text = Corpus.load(labelled)
    lessons = Lessons(recipe, text, device)
    graphs = export_graphs(train_students(lessons))
    if recipe.language == "zh":
        graphs[SEGMENTER] = labelled.with_suffix(".bin").read_bytes()
    tables: dict[str, Any] = {"networks": network_options(recipe), "vocabularies": lessons.vocabularies}
    if recipe.irregular_forms is not None:
        treebank = read_treebank(data, recipe.treebanks[0], "train")
        tables["lemmas"] = lemma_tables(treebank, text, recipe.irregular_forms)
    if recipe.software:
        write_parser_folder(labelled.with_suffix(""), recipe.language, tables, graphs)
        teach_software(recipe, data, labelled.with_suffix(""), out, device)
    else:
        write_parser_folder(out, recipe.language, tables, graphs)
