import lzma
import re
from importlib.util import find_spec
from itertools import product

import pytest

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.analysis.conllu import to_conllu
from tsugiki.analysis.sentence import Sentence
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.training.parsers.recipe import Recipe, Schedule
from tsugiki.training.parsers.segmentation import with_negation_apart

# Subjects, verbs and objects. The last object is in no treebank, so only the teacher can have taught it.
GRAMMARS = {
    "en": (
        "{} {} the {}.",
        ["She", "They", "We"],
        ["washed", "painted", "opened"],
        ["door", "car", "box", "gate"],
    ),
    "ja": ("{0}が{2}を{1}。", ["彼", "母", "私"], ["見る", "買う", "洗う"], ["車", "箱", "皿", "窓"]),
    "zh": ("{}{}了{}。", ["他", "妈妈", "我"], ["买", "洗", "看"], ["衣服", "苹果", "车", "书"]),
}


def tiny_encoder(folder, texts):
    from transformers import BertConfig, BertModel, BertTokenizer

    letters = sorted(set("".join(texts).lower()))
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    BertTokenizer({piece: number for number, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("language", GRAMMARS)
def test_the_recipe_learns_a_toy_grammar(tmp_path, language, require):
    require(find_spec("stanza") and find_spec("transformers"), "Stanza or transformers")
    from tsugiki.training.parsers.pipeline import train_parsers

    pattern, subjects, verbs, objects = GRAMMARS[language]
    in_treebank = [pattern.format(*words) for words in product(subjects, verbs, objects[:-1])]
    plain = [pattern.format(subject, verb, objects[-1]) for subject, verb in product(subjects, verbs)]
    shipped = Analyzer(language)
    (tmp_path / "treebanks").mkdir()
    for split in ("train", "dev"):
        treebank = "".join(map(to_conllu, shipped.parse(in_treebank)))
        (tmp_path / "treebanks" / f"toy.{split}.conllu.xz").write_bytes(lzma.compress(treebank.encode()))
    (tmp_path / "plain.tsv").write_text("\n".join(plain), encoding="utf-8")
    student = Schedule(steps=60, batch_words=60, learning_rate=0.01)
    recipe = Recipe.read(SHIPPED_MODELS / "parsers" / language / "recipe.toml")._replace(
        software=None,
        treebanks=["toy"],
        texts=[{"file": "plain.tsv", "column": 0}],
        encoder=tiny_encoder(tmp_path / "encoder", in_treebank + plain),
        schedules={
            "teacher": Schedule(40, 40, 4e-4),
            "tagger": student,
            "parser": student,
            "segmenter": student,
        },
        own_trees=None,
        variations=0,
    )

    train_parsers(recipe, tmp_path, tmp_path / "work", tmp_path / "out", "cpu")

    trained = Analyzer(language, folder=tmp_path / "out")
    assert list(map(to_conllu, trained.parse(plain))) == list(map(to_conllu, shipped.parse(plain)))
    assert objects[-1] in (tmp_path / "out" / "tables.json").read_text(encoding="utf-8")
    assert trained.checksum != shipped.checksum


def test_variations_change_only_chinese_characters(tmp_path, require):
    require(find_spec("transformers"), "transformers")
    from tsugiki.training.parsers.character_teachers import variations

    texts = ["他在2004年买了三本书。", "我们去学校，你呢？"]
    recipe = Recipe.read(SHIPPED_MODELS / "parsers" / "zh" / "recipe.toml")
    varied = variations(recipe._replace(encoder=tiny_encoder(tmp_path, texts), variations=10), texts, "cpu")
    assert len(set(varied)) > 10
    assert [re.sub("[一-龥]", "字", text) for text in varied] == [
        "字字2004字字字字字字。",
        "字字字字字，字字？",
    ] * 10


def test_negation_is_cut_from_a_treebank_word():
    words, upos, relations = ["他", "不能", "去"], ["PRON", "AUX", "VERB"], ["nsubj", "aux", "root"]
    tree = Sentence("他不能去", words, [0, 1, 3], [1, 3, 4], words, upos, upos, [2, 2, -1], relations)
    apart = with_negation_apart(tree)
    assert (apart.words, apart.starts, apart.heads) == (list("他不能去"), [0, 1, 2, 3], [3, 3, 3, -1])
    assert apart.relations == ["nsubj", "advmod", "aux", "root"]
