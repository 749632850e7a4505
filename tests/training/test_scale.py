"""The paths that only a large corpus takes, made to serve a small one."""

import numpy as np
import pytest

from tsugiki.backends.search.cuts import CUT
from tsugiki.engine.engine import Engine
from tsugiki.model.parts import read_part
from tsugiki.training.alignment import corpus as alignment
from tsugiki.training.alignment.aligned_pairs import aligned_pairs
from tsugiki.training.counting.tally import Tally, count_keys
from tsugiki.training.data import corpus, spools
from tsugiki.training.data import stages as data_stages
from tsugiki.training.finishing import translate_lines
from tsugiki.training.lm import counting
from tsugiki.training.pipeline import train, train_alignment
from tsugiki.training.recipe import CorpusFiles, Data
from tsugiki.training.rules import scoring
from tsugiki.training.rules.pruning import scores_from_parts
from tsugiki.training.run import TrainingRun
from tsugiki.training.settings import read_settings


@pytest.fixture
def run(fixtures, tmp_path):
    def make(*texts, source="en", target="ja", **settings):
        """Each text is that of a further corpus, with the keys of its entry."""
        corpora = [CorpusFiles(files=[fixtures / "corpus.tsv"])]
        for number, (text, keys) in enumerate(texts):
            (path := tmp_path / f"{number}.tsv").write_text(text)
            corpora.append(CorpusFiles(files=[path], **keys))
        chosen = read_settings({"tuner": "none", "preorder": "learned"} | settings)
        dev, data = [fixtures / "dev.tsv"], Data(corpora=corpora)
        return TrainingRun((), source, target, tmp_path / "model", dev, chosen, quiet=True, data=data)

    return make


def test_many_blocks_a_sample_and_a_small_budget_still_translate_well(run, monkeypatch):
    monkeypatch.setattr(spools, "_LONGEST_BATCH", 150)
    monkeypatch.setattr(corpus, "BLOCK_TOKENS", 1000)
    monkeypatch.setattr(alignment, "SAMPLE_TOKENS", 1500)
    monkeypatch.setattr(scoring, "_PARTITION_TOKENS", 1000)
    monkeypatch.setattr(counting, "_PARTITION_TOKENS", 1000)
    monkeypatch.setattr("tsugiki.training.threads.core_count", lambda: 1)
    manifest = train(run(max_rules=400, lm_ngrams=400, target_factors="surface"))
    assert manifest.statistics["tables"]["t2s-surface"]["rules"] == 400
    assert all(system.dev_scores["bleu"] > 70 for system in manifest.systems.values())


def test_the_heavier_corpus_has_its_way_and_a_new_weight_needs_no_new_analysis(run, monkeypatch):
    def corpora(heavy):
        words = ("丸太", "ログ")
        return [
            (f"Tom saw a log.\tトムは{word}を見ました。\n" * 3, {"weight": 9 if word == heavy else 1})
            for word in words
        ]

    for heavy in ("丸太", "ログ"):
        train(run(*corpora(heavy), backends="pbmt"))
        assert heavy in translate_lines(Engine(run().out), "pbmt-learned", ["Tom bought a log."])[0]
        monkeypatch.setattr(data_stages, "_analysed_shard", lambda *_: pytest.fail("analysed again"))


def test_aligning_alone_gives_plain_words_and_links(run):
    terms = ("Big Ben\tビッグベン\n", {"terms": True, "kind": "names", "weight": 3})
    pairs = list(aligned_pairs(*train_alignment(run(("The dog saw %s.\t犬は%sを見ました。\n", {}), terms))))
    assert not run().out.exists()
    sentence, term = pairs[-2:]
    linked = {(sentence.source[i], sentence.target[j]) for i, j in sentence.links}
    assert sentence.source[0] == "The" and {("dog", "犬"), ("\ue000", "\ue000")} <= linked
    assert (term.source, term.kind, term.weight, term.is_term) == (["Big", "Ben"], "names", 3, True)


def test_no_rule_writes_a_unit_that_its_own_words_do_not_give(run):
    loose = "Tom waited 30.\tトムは30日待ちました。\nTom ran 50 minutes.\tトムは50分走りました。\n"
    train(run((loose * 5, {})))
    words = Engine(run().out).model.target_words
    for part in ("t2s-surface", "pbmt-learned-surface", "backoff"):
        written = {words[word] for word in read_part(run().out / f"{part}.npz", ["targets"])[0]}
        assert "分" in written and "日" not in written


def cuts(*spans):
    found = np.zeros(len(spans), CUT)
    for cut, (*own, gap) in zip(found, spans, strict=True):
        cut["start"], cut["end"], cut["target_start"], cut["target_end"] = own
        if gap:
            cut["variables"] = 1
            for field, place in zip(("start", "end", "target_start", "target_end"), gap, strict=True):
                cut[f"gap_{field}"][0] = place
    return found


def test_a_rule_is_scored_by_the_two_parts_that_cover_just_its_words():
    first, second, third = (0, 1, 0, 1), (1, 2, 2, 3), (2, 3, 1, 2)
    found = cuts(
        *((*word, None) for word in (first, second, third)),
        (1, 3, 1, 3, None),  # its parts change places
        (0, 3, 0, 3, third),  # the whole, with a variable for its third word
        (0, 3, 0, 3, None),
    )
    direct = np.array([-1, -0.5, -0.25, -3, -0.125, 0], np.float32)
    scores = scores_from_parts(found, direct, np.array([0, 3, 5]))
    assert scores.tolist() == [-np.inf, -0.5 - 0.25 - 1, -0.125 - 0.25]


def test_a_tally_equals_counting_all_at_once_and_can_keep_only_the_largest():
    keys = np.random.default_rng(0).zipf(1.5, (20, 500))
    whole, limited = Tally(), Tally(most=5)
    for piece in keys:
        whole.add(count_keys(piece))
        limited.add(count_keys(piece))
        whole.sums()
    expected = count_keys(keys.ravel())
    assert all(map(np.array_equal, whole.sums(), expected))
    assert limited.sums().keys.tolist() == [1, 2, 3, 4, 5]
    assert whole.sums().at(np.array([-1, 1])).tolist() == [0, (keys == 1).sum()]
