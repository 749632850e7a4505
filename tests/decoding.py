"""Driving a backend directly, for the decoders' tests."""

from tsugiki.backends.search.hypergraph import Limits

EXHAUSTIVE = Limits(beam=3000, pops=30_000, margin=1e4, context_gain=1e4, distortion=10)

SENTENCES = {
    "en": ["The teacher saw a bird.", "Did they read a book yesterday?", "Tom drinks Zorblatt", "book"],
    "ja": ["先生は鳥を見ました。", "昨日本を読みましたか。", "トムはゾルブを飲みます", "本"],
}


def prepare(engine, system, text):
    decoder = engine.backend(system)
    return decoder, decoder.prepare(engine.analyze([text], system))[0]


def spelling(best, number):
    return tuple(best.outputs[number, : best.lengths[number]]["word"].tolist())
