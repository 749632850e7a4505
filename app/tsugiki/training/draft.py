"""The model that a run is building: its folder of parts, and the manifest that lists them."""

import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tsugiki.engine.engine import Engine
from tsugiki.model.manifest import Manifest, file_checksum, part_path, write_manifest
from tsugiki.model.parts import Arrays, write_part
from tsugiki.training.model_card import describe_part, model_card
from tsugiki.training.run import TrainingRun

_COMPRESSION = {"deflate": zipfile.ZIP_DEFLATED, "lzma": zipfile.ZIP_LZMA}


class Draft(NamedTuple):
    run: TrainingRun
    folder: Path
    manifest: Manifest

    def add(self, parts: Iterable[tuple[str, Arrays]]) -> None:
        for part, arrays in parts:
            write_part(part_path(self.folder, part), arrays, _COMPRESSION[self.run.settings.compression])
            self.manifest.checksums[part] = file_checksum(part_path(self.folder, part))
            describe_part(part, arrays, self.manifest.statistics)

    def engine(self) -> Engine:
        """Open the model as it now stands, in the way that translation will."""
        write_manifest(self.manifest, self.folder)
        return Engine(self.folder, self.run.analyzer, self.run.parsers)

    def finish(self) -> Manifest:
        write_manifest(self.manifest, self.folder)
        (self.folder / "README.md").write_text(model_card(self.manifest), encoding="utf-8")
        return self.manifest
