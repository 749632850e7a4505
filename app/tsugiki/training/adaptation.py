"""Building on a finished model: its parts are copied as they are, and the new corpus's go beside them."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tsugiki.backends.pbmt.backend import open_preorderer
from tsugiki.backends.search.features import RULE_FEATURES
from tsugiki.backends.search.kinds import plain_feature
from tsugiki.backends.search.tables import StoredTable
from tsugiki.core.arrays import offsets_of
from tsugiki.core.costs import COST_STEP
from tsugiki.engine.rescoring.rescorer import starting_weights
from tsugiki.engine.rescoring.second_opinion import RULES_FIRST
from tsugiki.errors import InputError
from tsugiki.memory.building import stored_pairs
from tsugiki.model.loading import Model
from tsugiki.model.manifest import Manifest, part_path
from tsugiki.model.parts import MEMORY, NETWORK, SOURCE_WORDS, TARGET_WORDS, read_part
from tsugiki.model.systems import TableEntry
from tsugiki.training.stages import Stage

_LARGE_MEMORY = 800  # pairs; from here on it can teach word classes, word pairs and an order of its own
# How far the starting weights lean towards a memory of each size.
_SIZES = (150, 30_000)
_LM_SHARES = (0.25, 0.85)  # of the weight of the base's LMs
_RULE_BONUS = 1.5  # nats, by which the memory's wording wins where its LM is too small to decide


class Base:
    def __init__(self, folder: Path, source: str, target: str, pair_count: int) -> None:
        """`pair_count` is the size of the memory."""
        self.pair_count, self.is_large = pair_count, pair_count >= _LARGE_MEMORY
        self.model = Model(folder)
        self.manifest, self.checksum = self.model.manifest, self.model.manifest.checksum
        if (self.manifest.source, self.manifest.target) != (source, target):
            own = f"{self.manifest.source} to {self.manifest.target}"
            raise InputError(f"The base {folder} translates {own}, not {source} to {target}.")

    def classifiers(self) -> dict[str | None, Stage]:
        """The base's phrases are in its own order, so the new ones must be too."""
        return {
            system.preorder: Stage(
                self.manifest.checksums[part], {"weights": open_preorderer(self.model, system).weights}
            )
            for system in self.manifest.systems.values()
            if (part := system.preorder_part)
        }

    def translations(self) -> Iterator[tuple[str, str, float]]:
        """Yield the base's rules for single words, which let even a small corpus align well."""
        sources, targets = self.model.source_vocabulary.words, self.model.target_words
        part = next(iter(self.manifest.systems.values())).tables[0].part
        table = StoredTable(*read_part(part_path(self.model.folder, part), StoredTable._fields))
        words = slice(1, 1 + int(table.fanout[0]))
        owners = np.repeat(table.labels[words], table.rule_counts[words])
        lengths = table.lengths[: len(owners)]
        probabilities = np.exp(table.costs[RULE_FEATURES.index("direct"), : len(owners)] * -COST_STEP)
        linked = np.flatnonzero(table.links[: offsets_of(lengths)[-1]])
        rules = np.repeat(np.arange(len(owners)), lengths)[linked]
        keys, pairs = np.unique(
            owners[rules].astype(np.int64) << 32 | table.targets[linked], return_inverse=True
        )
        for key, probability in zip(
            keys.tolist(), np.bincount(pairs, probabilities[rules]).tolist(), strict=True
        ):
            yield sources[key >> 32], targets[key & 0xFFFFFFFF], probability

    def extended(self, keeps_network: bool) -> Manifest:
        """Return the base's manifest with the memory's LMs, and one more table for each system."""
        manifest = self.manifest.model_copy(deep=True)
        earlier = sum(name.startswith("own") and "_" not in name for name in manifest.language_models)
        own = f"own{earlier + 1}" if earlier else "own"
        share = float(np.interp(np.log(self.pair_count + 1), np.log(_SIZES), _LM_SHARES))
        own_lms = {own: 0.6, f"{own}_class": 0.2, f"{own}_pair": 0.2} if self.is_large else {own: 1.0}
        manifest.language_models |= {name: f"lm-{name}" for name in own_lms}
        for name, system in manifest.systems.items():
            weights, first = system.weights, system.tables[0].name
            # Back-off tables stay last, as they serve only what all the others lack.
            system.tables.insert(
                sum(not table.backoff for table in system.tables), TableEntry(name=own, part=f"{name}-{own}")
            )
            weights |= {
                own + feature.removeprefix(first): weights[feature]
                for feature in weights
                if feature.startswith(f"{first}_")
            }
            base_lms = [feature for feature in weights if plain_feature(feature).startswith("lm_")]
            nat = sum(weights[lm] for lm in base_lms if lm.startswith("lm_"))
            weights |= {f"lm_{name}": part * share * nat for name, part in own_lms.items()}
            weights |= {lm: (1 - share) * weights[lm] for lm in base_lms}
            weights[f"{first}_rules"] -= _RULE_BONUS * nat
            system.dev_scores = {}
        manifest.rescoring = self._rescoring(manifest, 1 - share) if keeps_network else {}
        if manifest.neural:
            manifest.neural.weights = dict(RULES_FIRST)
        for part in (SOURCE_WORDS, TARGET_WORDS, MEMORY, *(() if keeps_network else (NETWORK,))):
            manifest.checksums.pop(part, None)
        return manifest

    def _rescoring(self, adapted: Manifest, trust: float) -> dict[str, float]:
        """Move the base's rescoring weights as far as its systems' have moved.

        Its network prefers its own wording, as its LMs do, so it is given as little `trust` as they are.
        """
        before, after = (
            starting_weights(list(manifest.systems.values()), NETWORK in self.manifest.checksums)
            for manifest in (self.manifest, adapted)
        )
        moved = {
            name: self.manifest.rescoring.get(name, before.get(name, 0)) + weight - before.get(name, 0)
            for name, weight in after.items()
        }
        return {
            name: weight * (trust if name.startswith("network_") else 1) for name, weight in moved.items()
        }

    def memory_pairs(self) -> list[tuple[str, str]]:
        """Return the pairs that the base answers exactly, oldest first."""
        if MEMORY not in self.manifest.checksums:
            return []
        text, offsets = read_part(part_path(self.model.folder, MEMORY), ["text", "offsets"])
        return stored_pairs(text, offsets, self.manifest.source, self.manifest.target)

    def copy_parts(self, manifest: Manifest, folder: Path) -> None:
        for part in manifest.checksums:
            shutil.copyfile(part_path(self.model.folder, part), part_path(folder, part))
