import lzma

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.conllu import to_conllu
from tsugiki.analysis.parsing.parser_folder import ParserFolder
from tsugiki.analysis.sentence import ROOT
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.training.parsers.continuing import teach_software
from tsugiki.training.parsers.recipe import Recipe, Schedule
from tsugiki.training.parsers.short_labels import short_labels
from tsugiki.training.parsers.software_text import software_trees

PARSER = Analyzer("en")
NOUNS = {
    "file": "ファイル",
    "page": "ページ",
    "image": "画像",
    "window": "ウィンドウ",
    "snorkel": "シュノーケル",
}
PAIRS = [
    pair
    for noun, japanese in NOUNS.items()
    for pair in (
        (f"Print {noun.title()}", f"{japanese}を印刷する"),
        (f"Test {noun}", f"テスト{japanese}"),
        (f"You can print the {noun}.", f"{japanese}を印刷できます。"),
        (f"You can test the {noun}.", f"{japanese}をテストできます。"),
    )
]


def test_the_japanese_tells_a_command_from_a_noun_phrase():
    trees = {tree.text: tree for tree in software_trees(PAIRS, PARSER)}
    assert (trees["Print Page"].xpos, trees["Print Page"].heads) == (["VB", "NN"], [ROOT, 0])
    assert (trees["Test page"].xpos, trees["Test page"].heads) == (["NN", "NN"], [1, ROOT])


def test_sentences_give_labels():
    labels = short_labels(PARSER.parse(["You can discard the changes in the log file."]))
    assert [(one.words, one.heads) for one in labels] == [
        (["Discard", "changes"], [ROOT, 0]),
        (["Log", "file"], [1, ROOT]),
    ]


def test_a_finished_parser_goes_on_learning(tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in PAIRS), encoding="utf-8")
    (tmp_path / "treebanks").mkdir()
    tree = to_conllu(PARSER.parse(["Dogs bark."])[0])
    (tmp_path / "treebanks/en_ewt.train.conllu.xz").write_bytes(lzma.compress(f"{tree}\n".encode()))
    recipe = Recipe.read(SHIPPED_MODELS / "parsers/en/recipe.toml")
    software = recipe.software._replace(
        pairs=[{"file": "pairs.tsv", "repeats": 2}],
        prose=[],
        schedules=dict.fromkeys(("tagger", "parser"), Schedule(2, 100, 1e-4)),
    )
    teach_software(
        recipe._replace(software=software), tmp_path, SHIPPED_MODELS / "parsers/en", tmp_path / "out", "cpu"
    )
    assert "snorkel" in ParserFolder(tmp_path / "out", "en").vocabularies["words"].entries
    assert Analyzer("en", folder=tmp_path / "out").parse(["Dogs bark."])[0].heads == [1, ROOT, 1]
