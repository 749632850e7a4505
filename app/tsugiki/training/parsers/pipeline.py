"""The recipe's steps, in order."""

import hashlib
from pathlib import Path
from typing import Any

from tsugiki.analysis.parser_folder import write_parser_folder
from tsugiki.training.parsers.corpus import Corpus
from tsugiki.training.parsers.export import export_graphs
from tsugiki.training.parsers.lemma_tables import lemma_tables
from tsugiki.training.parsers.preparation import prepare, read_treebank
from tsugiki.training.parsers.recipe import Recipe
from tsugiki.training.parsers.students import Lessons, network_options, train_students


def labelled_text_path(recipe: Recipe, work: Path) -> Path:
    """The name changes with every setting that the teacher's labels depend on."""
    teaching = (recipe.seed, recipe.treebanks, recipe.texts, recipe.encoder, recipe.schedules["teacher"])
    key = hashlib.sha256(repr((teaching, recipe.lower_cased, recipe.unpunctuated)).encode()).hexdigest()
    return work / f"{recipe.language}-{key[:12]}.npz"


def train_parsers(recipe: Recipe, data: Path, work: Path, out: Path, device: str) -> None:
    labelled = labelled_text_path(recipe, work)
    if not labelled.exists():
        from tsugiki.training.parsers.teacher import label_text  # only this step needs transformers

        treebanks, text = prepare(recipe, data)
        label_text(recipe, treebanks, text, device)
        work.mkdir(parents=True, exist_ok=True)
        text.save(labelled.with_suffix(".part.npz"))
        labelled.with_suffix(".part.npz").replace(labelled)
    text = Corpus.load(labelled)
    lessons = Lessons(recipe, text, device)
    graphs = export_graphs(train_students(lessons))
    tables: dict[str, Any] = {"networks": network_options(recipe), "vocabularies": lessons.vocabularies}
    if recipe.irregular_forms is not None:
        treebank = read_treebank(data, recipe.treebanks[0], "train")
        tables["lemmas"] = lemma_tables(treebank, text, recipe.irregular_forms)
    write_parser_folder(out, recipe.language, tables, graphs)
