"""From blocks of the corpus to scored, pruned rules. Both backends' rules come this way.

The blocks are cut twice. The first time, each rule is only a pair of hashes, and is counted on disk. The
second time, the candidates that the counts leave are weighed against their parts and spelt out.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsugiki.core.arrays import NONE, Floats, Longs, Ragged, Records, concatenate, offsets_of, take
from tsugiki.training.counting.hashes import HashIndex, find_hashes, number_hashes
from tsugiki.training.counting.partitions import Dealt, Partitions, deal, partition_count
from tsugiki.training.counting.tally import Sums, Tally, count_keys
from tsugiki.training.data.corpus import Corpus
from tsugiki.training.kinds.senses import best_sense, block_kinds
from tsugiki.training.rules.aligned import WordTranslations, link_keys, weigh_words, word_translations
from tsugiki.training.rules.blocks import Block, BlockMaker, load_block
from tsugiki.training.rules.counting import CANDIDATE, DISTINCT_RULE, CountingPlan, count_partition
from tsugiki.training.rules.extractors import Extractor, extract
from tsugiki.training.rules.instances import INSTANCE, hash_cuts, rule_hashes, spell_cuts
from tsugiki.training.rules.probabilities import probabilities
from tsugiki.training.rules.pruning import Pruning, best_of_each_source, highest, scores_from_parts, worth
from tsugiki.training.stages import Advance, load_arrays, save_arrays
from tsugiki.training.threads import Workers, in_threads

_PARTITION_TOKENS = 500_000  # of both sides together, which give about two million instances
_CANDIDATES_FOR_EACH = 4  # rules that are weighed against their parts for each that is kept
_MOST_CANDIDATES = 8_000_000


class Rules(NamedTuple):
    """The rules that are kept."""

    counted: Records  # of CANDIDATE
    probabilities: Floats  # [direct or inverse, rule]
    by_factors: Floats  # the same, averaged over the further factors
    sources: Ragged
    targets: Ragged
    links: Ragged  # as in StoredTable
    sums: Floats  # as in Spelled


class _Task(NamedTuple):
    block: Block
    number: int
    is_terms: bool
    extractor: Extractor
    factor: int | None  # which further factor to count by, if any
    partitions: int


def _instances(task: _Task) -> Dealt:
    block = task.block
    cuts, corpus = extract(task.extractor, block.counted, block.tokens, task.is_terms), block.counted
    if task.factor is not None:
        corpus = block.spelt(block.source_factors[task.factor], block.target_factors[task.factor])
    instances = hash_cuts(corpus, block.units, cuts)
    instances["block"], instances["cut"] = task.number, np.arange(len(cuts))
    instances = instances.compress(np.isfinite(instances["lexical"]))
    return deal(instances, instances["source"], task.partitions)


class TableBuilder:
    def __init__(
        self,
        corpus: Corpus,
        extractor: Extractor,
        pruning: Pruning,
        kinds: list[str],
        scratch: Path,
        workers: Workers,
    ) -> None:
        self._corpus, self._extractor, self._pruning = corpus, extractor, pruning
        self._kinds = block_kinds(corpus, kinds)
        self._scratch, self._workers, self._blocks = scratch, workers, range(len(corpus.blocks))

    def _prepare(self, maker: BlockMaker, number: int) -> Sums:
        """Put a block into the scratch folder, and count its links."""
        block = maker.make(number)
        block.save(self._scratch / f"block-{number}.npz")
        return count_keys(link_keys(block.counted), self._corpus.standings[number].weight)

    def _block(self, number: int, words: WordTranslations) -> Block:
        block = load_block(self._scratch / f"block-{number}.npz")
        weigh_words(block.counted, words)
        return block

    def _count(
        self, words: WordTranslations, factor: int | None, advance: Advance
    ) -> tuple[Records, Iterator[Records]]:
        """Return the candidates, and a reader of all the distinct rules."""
        count = partition_count(int(self._corpus.blocks["tokens"].sum()), _PARTITION_TOKENS)
        instances = Partitions(self._scratch / f"instances-{factor}", count, INSTANCE)
        tasks = (
            _Task(self._block(number, words), number, standing.is_terms, self._extractor, factor, count)
            for number, standing in enumerate(self._corpus.standings)
        )
        for dealt in self._workers.compiled(_instances, tasks):
            instances.add(dealt)
            advance(0.5 / len(self._blocks))
        wanted = self._pruning.max_rules
        most = max(wanted, min(_CANDIDATES_FOR_EACH * wanted, _MOST_CANDIDATES)) // count + 1
        plan = CountingPlan(np.array(self._corpus.weights, np.float64), self._kinds, self._pruning, most)
        distinct, candidates = Partitions(self._scratch / f"rules-{factor}", count, DISTINCT_RULE), []
        counted = self._workers.compiled(partial(count_partition, plan), filter(len, instances.drain()))
        for number, (rules, promising) in enumerate(counted):
            distinct.append(number, rules)
            candidates.append(promising if factor is None else promising[:0].copy())
            advance(0.5 / count)
        return np.concatenate([np.zeros(0, CANDIDATE), *candidates]), distinct.drain()

    def _candidates(self, words: WordTranslations, advance: Advance) -> tuple[Records, Floats]:
        """Return each source side's best candidates, in the order of their examples, and their scores."""
        candidates, distinct = self._count(words, None, advance)
        scores = probabilities(candidates, distinct)
        merit = (
            scores[0] + 0.3 * scores[1] + 0.1 * candidates["lexical"] + best_sense(candidates["kind_scores"])
        )
        kept = best_of_each_source(
            number_hashes(candidates["source"].copy())[1], merit, self._pruning.table_limit
        )
        kept = kept[np.argsort((candidates["block"].astype(np.int64) << 32 | candidates["cut"])[kept])]
        return candidates.take(kept), scores[:, kept]

    def _examine(
        self, words: WordTranslations, known: tuple[HashIndex, Floats] | None, number: int, wanted: Longs
    ) -> Floats:
        """Spell out a block's wanted cuts into the scratch folder. Return what their parts would score."""
        block = self._block(number, words)
        cuts = extract(self._extractor, block.counted, block.tokens, self._corpus.standings[number].is_terms)
        examples = cuts.take(wanted)
        spelled = spell_cuts(block.spelt(block.counted.source["symbol"], block.text), examples)
        factors = zip(block.source_factors, block.target_factors, strict=True)
        hashed = [hash_cuts(block.spelt(*symbols), block.units, examples) for symbols in factors]
        in_source, in_target = spelled.sources != NONE, spelled.targets != NONE
        arrays = {
            "sources": spelled.sources[in_source],
            "source_offsets": offsets_of(in_source.sum(axis=1)),
            "targets": spelled.targets[in_target],
            "links": spelled.links[in_target],
            "target_offsets": offsets_of(in_target.sum(axis=1)),
            "sums": spelled.sums,
            "factors": np.array(hashed, INSTANCE).reshape(len(hashed), len(wanted)).T,
        }
        save_arrays(self._scratch / f"spelt-{number}.npz", arrays)
        if known is None:
            return np.full(len(wanted), -np.inf, np.float32)
        index, direct = known
        instances = hash_cuts(block.counted, block.units, cuts)
        rules = find_hashes(index, rule_hashes(instances))
        usable = np.flatnonzero(rules != NONE)
        return scores_from_parts(cuts.take(usable), direct[rules[usable]], np.searchsorted(usable, wanted))

    def _gather(self, kept: Sequence[Longs]) -> tuple[Ragged, Ragged, Ragged, Floats, Records]:
        pieces = []
        for number, rows in enumerate(kept):
            arrays = load_arrays(self._scratch / f"spelt-{number}.npz")
            sides = ("sources", "source_offsets"), ("targets", "target_offsets"), ("links", "target_offsets")
            spelt = (take(Ragged(arrays[values], arrays[offsets]), rows) for values, offsets in sides)
            pieces.append((*spelt, arrays["sums"][rows], arrays["factors"][rows]))
        sources, targets, links, sums, factors = zip(*pieces, strict=True)
        return (
            concatenate(sources),
            concatenate(targets),
            concatenate(links),
            np.concatenate(sums),
            np.concatenate(factors),
        )

    def build(self, maker: BlockMaker, advance: Advance) -> Rules:
        links = Tally()
        for counts in in_threads(partial(self._prepare, maker), self._blocks):
            links.add(counts)
            advance(0.1 / len(self._blocks))
        words = word_translations(links.sums())
        del links
        candidates, scores = self._candidates(words, lambda done: advance(0.6 * done))

        known = None
        if len(candidates) > self._pruning.max_rules:
            known = (
                number_hashes(rule_hashes(candidates))[0],
                scores[0],
            )
        bounds = np.searchsorted(candidates["block"], np.arange(len(self._blocks) + 1))

        def examine(number: int) -> Floats:
            advance(0.3 / len(self._blocks))
            wanted = candidates["cut"][bounds[number] : bounds[number + 1]].astype(np.int64)
            return self._examine(words, known, number, wanted)

        from_parts = np.concatenate(list(in_threads(examine, self._blocks)))
        kept = highest(worth(candidates["uses"], scores[0], from_parts), self._pruning.max_rules)
        pieces = np.split(kept, np.searchsorted(kept, bounds[1:-1]))
        *spelt, factors = self._gather([rows - start for rows, start in zip(pieces, bounds, strict=False)])
        by_factors = np.zeros((2, len(kept)), np.float32)
        for factor, hashed in enumerate(factors.T):
            distinct = self._count(words, factor, lambda _: None)[1]
            by_factors += probabilities(hashed.copy(), distinct) / factors.shape[1]
        return Rules._make((candidates.take(kept), scores[:, kept], by_factors, *spelt))
