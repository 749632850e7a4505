"""The stage that learns to tell the kinds of text apart."""

from tsugiki.model.manifest import Manifest
from tsugiki.model.parts import KINDS
from tsugiki.training.data.corpus import Corpus
from tsugiki.training.kinds.classifier import fit_classifier
from tsugiki.training.work import Parts, Work


def learn_kinds(work: Work, corpus: Corpus, manifest: Manifest) -> Parts:
    if manifest.kinds and KINDS not in manifest.checksums:
        kinds, seed = list(manifest.kinds), work.run.settings.seed
        stage = work.stages.run(
            "Learning the kinds of text",
            fit_classifier,
            (corpus.key, corpus.standings, kinds, seed),
            lambda _: fit_classifier(corpus, kinds, seed)._asdict(),
        )
        yield KINDS, stage.arrays
