"""Building on a finished model: its parts are copied as they are, and the new corpus's go beside them."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tsugiki.arrays import offsets_of
from tsugiki.costs import COST_STEP
from tsugiki.errors import InputError
from tsugiki.model.loading import Model
from tsugiki.model.manifest import Manifest, TableEntry, part_path
from tsugiki.model.parts import MEMORY, SOURCE_WORDS, TARGET_WORDS, read_part
from tsugiki.search.features import RULE_FEATURES
from tsugiki.search.tables import StoredTable
from tsugiki.training.stages import Stage

_LM_SHARE = 0.5  # of the base's word LM's weight, that the new LM starts with
_OWN_RULE_BONUS = 0.3  # in nats of that LM


class Base:
    def __init__(self, folder: Path, source: str, target: str) -> None:
        self.model = Model(folder)
        self.manifest, self.checksum = self.model.manifest, self.model.manifest.checksum
        if (self.manifest.source, self.manifest.target) != (source, target):
            own = f"{self.manifest.source} to {self.manifest.target}"
            raise InputError(f"The base {folder} translates {own}, not {source} to {target}.")

    def classifiers(self) -> dict[str | None, Stage]:
        """The base's phrases are in its own order, so the new ones must be too."""
        return {
            system.preorder: Stage(
                self.manifest.checksums[part], {"weights": self.model.preorderer(system).weights}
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

    def extended(self) -> Manifest:
        """Return the base's manifest with one more LM, and one more table for each system."""
        manifest = self.manifest.model_copy(deep=True)
        earlier = sum(name.startswith("own") for name in manifest.language_models)
        own = f"own{earlier + 1}" if earlier else "own"
        first_lm = f"lm_{next(iter(manifest.language_models))}"
        manifest.language_models[own] = f"lm-{own}"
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
            weights[f"{own}_rules"] += _OWN_RULE_BONUS * weights[first_lm]
            weights[f"lm_{own}"] = _LM_SHARE * weights[first_lm]
            weights[first_lm] *= 1 - _LM_SHARE
            system.dev_scores = {}
        for part in (SOURCE_WORDS, TARGET_WORDS, MEMORY):
            manifest.checksums.pop(part, None)
        return manifest

    def copy_parts(self, manifest: Manifest, folder: Path) -> None:
        for part in manifest.checksums:
            shutil.copyfile(part_path(self.model.folder, part), part_path(folder, part))
