"""The stages that turn text into arrays."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from tsugiki.analysis.analyzer import Analyzer
from tsugiki.core.vocabulary import Vocabulary
from tsugiki.errors import InputError
from tsugiki.model.parts import Arrays, pack_words
from tsugiki.training.data.bitext import Reader, analyse_pairs, tokenise_text
from tsugiki.training.data.corpus import Corpus, make_blocks, side_of, survey
from tsugiki.training.data.spools import Row, batches
from tsugiki.training.stages import Shards
from tsugiki.training.work import Work


def _analysed_shard(reader: Reader, pairs: Sequence[Row]) -> Arrays:
    bitext, source_words, target_words, unusable = analyse_pairs(reader, pairs)
    words = {"source_words": pack_words(source_words), "target_words": pack_words(target_words)}
    return bitext._asdict() | words | {"pairs": np.array(len(pairs)), "unusable": np.array(unusable)}


def _tokenised_shard(reader: Reader, rows: Sequence[Row]) -> Arrays:
    sentences, words = tokenise_text(reader, rows)
    return sentences._asdict() | {"words": pack_words(words)}


def analyse(work: Work) -> Corpus:
    """Analyse each batch of pairs that no earlier run has, and give them all one numbering of their words."""
    inputs, reader, stages = work.inputs, work.reader, work.stages
    corpora = [*inputs.corpora, *([inputs.dictionary_terms] if inputs.dictionary_terms else [])]
    analysed = stages.run_each(
        "Analysing",
        analyse_pairs,
        (reader._replace(parsers=None), reader.source_analyzer().checksum, Analyzer(reader.target).checksum),
        [batches(rows.read()) for rows, _ in corpora],
        sum(rows.size for rows, _ in corpora),
        partial(work.workers.interpreted, partial(_analysed_shard, reader)),
    )
    are_terms = [standing.is_terms for _, standing in corpora]
    known = work.base.model.source_vocabulary.words if work.base else Vocabulary().words
    key, surveyed = stages.run(
        "Listing words",
        survey,
        ([shards.key for shards in analysed], are_terms, work.base and work.base.checksum),
        partial(survey, analysed, are_terms, reader.source, known),
    )
    blocks = surveyed["blocks"][surveyed["blocks"]["rows"] > 0]
    shards = stages.run_sharded(
        "Numbering words", make_blocks, key, len(blocks), partial(make_blocks, analysed, surveyed)
    )
    standings = [corpora[number].standing for number in blocks["corpus"].tolist()]
    if all(standing.is_terms for standing in standings):
        raise InputError(
            f"No pair can be used: each is a term, empty, very uneven or over {reader.max_words} words long."
        )
    if unusable := int(surveyed["unusable"]):
        stages.say(f"Left out {unusable:,} pairs: empty, very uneven or over max_words.")
    return Corpus(side_of(surveyed, "source"), side_of(surveyed, "target"), shards, blocks, standings)


def tokenise_lm_text(work: Work) -> list[Shards]:
    """Return the shards of each of the further texts."""
    reader, texts = work.reader, work.inputs.lm_text
    if not texts:
        return []
    return work.stages.run_each(
        "Tokenising the LM text",
        tokenise_text,
        (reader.source, reader.target, reader.endings_apart, Analyzer(reader.target).checksum),
        [batches(rows.read()) for rows, _ in texts],
        sum(rows.size for rows, _ in texts),
        partial(work.workers.interpreted, partial(_tokenised_shard, reader)),
    )
