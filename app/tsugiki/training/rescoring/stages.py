"""The stage that fits the rescoring network."""

from tsugiki.model.manifest import Manifest
from tsugiki.model.parts import NETWORK
from tsugiki.training.data.corpus import Corpus
from tsugiki.training.lm.stages import Target
from tsugiki.training.rescoring.fitting import NetworkPlan
from tsugiki.training.rescoring.network import make_network
from tsugiki.training.stages import Shards
from tsugiki.training.work import Parts, Work

_FEWEST_FOR_A_NETWORK = 5000  # pairs


def fit_rescoring_network(
    work: Work, corpus: Corpus, links: Shards, target: Target, manifest: Manifest
) -> Parts:
    settings = work.run.settings
    is_usual = not work.base and corpus.sentence_count >= _FEWEST_FOR_A_NETWORK
    if NETWORK in manifest.checksums or not (is_usual if settings.network is None else settings.network):
        return
    plan = NetworkPlan(
        settings.network_width,
        settings.network_vocabulary,
        settings.network_passes,
        settings.network_words,
        settings.seed,
    )
    stage = work.stages.run(
        "Fitting the network",
        make_network,
        (links.key, target.text.key, corpus.weights, plan),
        lambda advance: make_network(corpus, links, target, work.run.source, plan, advance)._asdict(),
    )
    yield NETWORK, stage.arrays
