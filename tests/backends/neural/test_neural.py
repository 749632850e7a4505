"""The neural backend, from training to a reply, on a network that learns the fixture corpus in seconds."""

import importlib.util
import subprocess
import sys
from random import Random

import numpy as np
import pytest

from tsugiki import Translator
from tsugiki.backends.backend import NO_DEMANDS, Search, Unit
from tsugiki.backends.neural.backend import SOURCE_PIECES, TARGET_PIECES, read_files
from tsugiki.backends.neural.network import Network
from tsugiki.backends.neural.word_pieces import WordPieces
from tsugiki.backends.search.lexicon import Lexicon
from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.errors import InputError
from tsugiki.evaluation.report import evaluate
from tsugiki.model.loading import Model
from tsugiki.text.markers import NUMBER
from tsugiki.training.neural.examples import Example, Examples
from tsugiki.training.neural.neighbours import with_neighbours
from tsugiki.training.pipeline import train
from tsugiki.training.run import TrainingRun
from tsugiki.training.settings import Settings

SMALL = {"neural_width": 64, "neural_layers": (1, 1), "neural_batch": 400, "neural_vocabulary": 1000}


def run_of(fixtures, out, stages, **settings):
    settings = Settings(
        **{"backends": "pbmt,neural", "preorder": "learned", "tuning_rounds": 1} | SMALL | settings
    )
    return TrainingRun(
        [fixtures / "corpus.tsv"],
        "en",
        "ja",
        out,
        [fixtures / "dev.tsv"],
        settings,
        stages=stages,
        quiet=True,
    )


@pytest.fixture(scope="module")
def folder(require, fixtures, tmp_path_factory):
    require(importlib.util.find_spec("torch"), "PyTorch")
    import torch

    torch.set_num_threads(1)
    home = tmp_path_factory.mktemp("neural")
    train(run_of(fixtures, home / "model", home / "stages", neural_passes=40, neural_rate=0.006))
    return home / "model"


@pytest.fixture(scope="module")
def translator(folder):
    return Translator(folder, cache_megabytes=0)


@pytest.fixture(scope="module")
def dev(fixtures):
    return read_corpus([fixtures / "dev.tsv"], "en", "ja").pairs


@pytest.fixture(scope="module")
def files(folder):
    model = Model(folder)
    return read_files(model, model.manifest.neural)


@pytest.fixture(scope="module")
def network(files):
    return Network({name: content for name, content in files.items() if not name.endswith(".spm")})


@pytest.fixture(scope="module")
def spelling(files):
    return WordPieces(files[SOURCE_PIECES], files[TARGET_PIECES], lambda *_: ["鳥"])


@pytest.mark.parametrize("options", [{"backend": "neural"}, {}, {"quality": "best"}], ids=str)
def test_it_learns_to_translate_sentences_that_it_has_not_seen(translator, dev, options):
    found = translator.translations([text for text, _ in dev], **options)
    assert (
        evaluate([one.text for one in found], [text for _, text in dev], "ja", ["bleu"]).scores["bleu"] > 60
    )
    assert sum(one.fallbacks for one in found) <= len(dev) // 5


@pytest.mark.parametrize("backend", ["neural", "auto", "pbmt"])
def test_a_sentence_translates_the_same_in_any_batch(translator, dev, backend):
    texts = [text for text, _ in dev[:12]] + ["Zorb " * 30 + "saw a bird."]
    assert translator.translate(texts, backend=backend) == [
        translator.translate(one, backend=backend) for one in texts
    ]


def test_a_search_gives_the_very_same_scores_in_any_batch(network, spelling):
    """A small difference is enough to exchange two close translations."""
    random, words = Random(1), ["the", "teacher", "saw", "read", "a", "bird", "book", "zorb", "."]
    sources = [
        spelling.spell([(word, word, "") for word in random.choices(words, k=length)], [], None).pieces
        for length in random.choices(range(2, 30), k=100)
    ]
    for source, together in zip(sources, network.search(sources, 2), strict=True):
        (alone,) = network.search([source], 2)
        assert [one[:2] for one in together] == [one[:2] for one in alone]


def test_its_attention_is_an_alignment(translator):
    (found,) = translator.translations(["The teacher saw a bird."], backend="neural", explain=True)
    (why,) = found.sentences
    assert why["backend"] == "neural" and why["tree"] and why["rules"] == []
    linked = {(why["tokens"][token]["word"], why["target_tokens"][at]) for token, at in why["alignment"]}
    assert {("teacher", "先生"), ("bird", "鳥")} <= linked
    assert "<b>鳥" in translator.translate("The teacher saw a <b>bird</b>.", format="html", backend="neural")


def test_a_translation_that_fails_a_check_is_never_shown(translator):
    """No sentence of the fixture corpus has an amount of money, so the network cannot write one."""
    (found,) = translator.translations(["Tom saw $40."], backend="neural", explain=True, alternatives=2)
    assert found.fallbacks == 1
    assert all(text.count("40ドル") == 1 for text in (found.text, *found.alternatives))
    assert found.sentences[0]["backend"] == "pbmt"
    assert "A protected span is lost." in found.sentences[0]["refused"]


def test_the_default_says_how_it_ranked_the_backends(translator):
    (found,) = translator.translations(["The teacher saw a bird."], explain=True)
    rescoring = found.sentences[0]["rescoring"]
    assert found.steps[0].backend == "pbmt+neural"
    assert rescoring["features"]["neural_score"] < 0
    total = sum(value * rescoring["weights"][name] for name, value in rescoring["features"].items())
    assert total == pytest.approx(rescoring["score"], abs=0.01)


def test_the_language_models_score_any_translation_as_they_do_their_own(folder):
    engine = Engine(folder)
    backend = engine.backend(engine.manifest.first_system)
    (prepared,) = backend.prepare(engine.analyze(["The teacher saw a bird."], engine.manifest.first_system))
    listing = backend.translate(prepared, Search(), NO_DEMANDS)
    words, why = listing.candidate(0).rendering.words, listing.explain(0)
    own = sum(why["features"][name] * weight for name, weight in why["weights"].items() if name[:3] == "lm_")
    in_order, backwards = listing.fluency([words, words[::-1]])
    assert in_order == pytest.approx(own / backend.nat, abs=0.01)
    assert backwards < in_order


def test_searching_scoring_and_training_agree_on_a_probability(files, network, spelling, tmp_path):
    from tsugiki.training.neural.conversion import WEIGHTS_FILE, restore
    from tsugiki.training.neural.fitting import Fitting, Schedule

    source = ["The", "teacher", "saw", "a", "zorb", "."]
    pieces = spelling.spell([(word, word, "") for word in source], [], None).pieces
    ((*_, last),) = network.search([pieces], 4)
    assert network.score(pieces, [last.pieces]) == pytest.approx([last.log_probability], abs=0.05)
    target = ["鳥", "は", "先生", "を", "見", "た"]
    examples = Examples([Example(source, target)], spelling, tmp_path, 0)
    fitting = Fitting(restore(files[WEIGHTS_FILE], 0.0), Schedule(1, 100, 0, 0), tmp_path / "none.pt")
    (expected,) = network.score(pieces, [spelling.target(target)])
    assert fitting.dev_loss(examples) * examples.rows["sizes"][0, 1] == pytest.approx(-expected, rel=0.05)


def test_any_words_are_spelt_and_read_back(spelling):
    choices = ["Tom", "NASA", "iPhone", "鳥", "鬱", "é", "<s>", "。", "A"]
    random = np.random.default_rng(1)
    for _ in range(50):
        words = ["本", *(choices[at] for at in random.integers(len(choices), size=6))]
        assert spelling.read(spelling.target(words), None).words == words


def test_a_source_shows_its_rare_words_glosses_and_a_similar_units_translation(spelling):
    words = [(word, word, "") for word in ("The", "zorb", "saw", NUMBER)]
    unit = Unit([NUMBER, "saw", NUMBER], [NUMBER, "先生", NUMBER], [(0, 2), (2, 0)])
    pieces, tokens, names = spelling.spell(words, ["polite", "unheard of"], unit)
    assert pieces[:2] == ["<tag:polite>", "▁the"] and tokens[pieces.index("→▁鳥")] == 1
    assert pieces[-6:] == ["▁saw", names[3], "<similar>", f"→<{NUMBER}1>", "→▁先生", f"→<{NUMBER}0>"]
    assert set(pieces) <= set(spelling.vocabularies()[0])


def test_some_pairs_are_learnt_beside_a_similar_one():
    frame = ["please", "open", "the", "file", "that", "is", "called"]
    sources = [[*frame, name] for name in "abcdefghijkl"] + [list("wxyz")] * 9
    found = [one for one in with_neighbours(Example(source, ["訳"]) for source in sources) if one.similar]
    assert 1 <= len(found) <= 4
    assert all(one.similar.source[:-1] == frame and one.similar.source != one.source for one in found)


def test_an_interrupted_run_resumes_and_gives_the_same_network(files, spelling, tmp_path, monkeypatch):
    import torch

    from tsugiki.training.neural import fitting
    from tsugiki.training.neural.conversion import WEIGHTS_FILE, restore

    pairs = [Example(["a", "bird"] * size, ["鳥"] * size, [(1, 0)]) for size in range(1, 9)]
    examples = Examples(pairs, spelling, tmp_path, 0)
    monkeypatch.setattr(fitting, "_SAVING_SECONDS", 0)

    def fitted(name, say):
        run = fitting.Fitting(
            restore(files[WEIGHTS_FILE], 0.1), fitting.Schedule(2, 20, 0.01, 1), tmp_path / name
        )
        run.run(examples, examples, say, lambda _: None)
        return run.network.output_weights

    def interrupt(message):
        if message.startswith("Step 2 "):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fitted("stopped.pt", interrupt)
    said = []
    assert torch.equal(fitted("stopped.pt", said.append), fitted("whole.pt", lambda _: None))
    assert said[0].startswith("Resuming the neural network at step 2 ")


@pytest.mark.parametrize("backends", ["pbmt", "pbmt,neural"])
def test_an_adapted_model_has_a_network_and_the_users_wording_wins(folder, fixtures, tmp_path, backends):
    memory = tmp_path / "memory.tsv"
    memory.write_text(
        "".join(
            f"{who} saw a zorb.\t{name}はゾルブを見ました。\n"
            for who, name in [("Tom", "トム"), ("He", "彼"), ("She", "彼女"), ("I", "私")]
        )
    )
    run = run_of(fixtures, tmp_path / "adapted", None, backends=backends, neural_passes=3)
    manifest = train(run._replace(corpora=[memory], dev=(), base=folder))
    assert (manifest.checksums["neural"] == Model(folder).manifest.checksums["neural"]) == (
        backends == "pbmt"
    )
    assert not list(tmp_path.glob(".adapted.stages"))
    adapted = Translator(run.out)
    assert "ゾルブ" in adapted.translate("The teacher saw a zorb.")
    assert Model(run.out).shared(Lexicon).best("zorb", "zorb") == ("ゾルブ",)  # which the network is shown


def test_a_network_alone_is_refused(fixtures, tmp_path):
    with pytest.raises(InputError, match=r"beside it|PyTorch"):
        train(run_of(fixtures, tmp_path / "model", None, backends="neural"))


def test_serving_never_imports_pytorch(folder):
    code = f"import sys, tsugiki; tsugiki.Translator({str(folder)!r}).translate('Tom saw a bird.')"
    code += "; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert Engine(folder).manifest.neural.dev_scores["bleu"] > 60
