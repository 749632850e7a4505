"""The stages that extract each system's tables."""

from collections.abc import Mapping

from tsugiki.model.manifest import Manifest
from tsugiki.model.parts import Arrays
from tsugiki.training.alignment.stages import Order
from tsugiki.training.data.corpus import Corpus
from tsugiki.training.lm.stages import Target
from tsugiki.training.rules.blocks import Material
from tsugiki.training.rules.tables import TablePlan, make_table
from tsugiki.training.stages import Advance, Shards
from tsugiki.training.systems import plan_table
from tsugiki.training.work import Parts, Work


def extract_tables(
    work: Work, corpus: Corpus, links: Shards, target: Target, orders: Mapping[str, Order], manifest: Manifest
) -> Parts:
    """Yield the tables and preordering classifiers that the manifest names and has no checksum for."""

    def extract(part: str, plan: TablePlan, preorder: str | None) -> Arrays:
        preorderer, classifier = orders[preorder] if preorder else (None, None)

        def make(advance: Advance) -> Arrays:
            material = Material(work.run.source, corpus, links, *target, preorderer)
            with work.stages.scratch() as scratch:
                table, by_kind = make_table(plan, material, scratch, work.workers, advance)
            return table._asdict() | {"kind_scores": by_kind}

        inputs = links.key, target.text.key, preorder, classifier and classifier.key, plan, corpus.standings
        return work.stages.run(f"Extracting {part}", make_table, inputs, make).arrays

    made = set(manifest.checksums)
    for system in manifest.systems.values():
        classifier = orders[system.preorder].classifier if system.preorder else None
        if classifier and system.preorder_part not in made:
            yield str(system.preorder_part), classifier.arrays
        for table in system.tables:
            if table.part not in made:
                made.add(table.part)
                plan = plan_table(system, table, work.run.settings, list(manifest.kinds))
                arrays = extract(table.part, plan, None if table.backoff else system.preorder)
                by_kind = arrays.pop("kind_scores")
                yield table.part, arrays
                if table.kinds_part:
                    yield table.kinds_part, {"scores": by_kind}
