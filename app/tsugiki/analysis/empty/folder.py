"""The detector's folder: a manifest with the thresholds, and the weights."""

import hashlib
import io
import json
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tsugiki.analysis.empty.decisions import Thresholds
from tsugiki.analysis.empty.features import CLASSES, ROWS, STEPS
from tsugiki.errors import ModelError

FORMAT = 1  # rises with any change to the features
MANIFEST = "detector.json"
WEIGHTS = "weights.npz"
_REMEDY = "Reinstall Tsugiki, or restore the file from where the detector came."


class Manifest(NamedTuple):
    thresholds: Thresholds
    weights_digest: str
    checksum: str


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"Cannot read the detector file {path}: {error.strerror}. {_REMEDY}") from error


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    content = _read(path)
    damaged = ModelError(f"The detector file {path} is damaged. {_REMEDY}")
    try:
        manifest = json.loads(content)
        if manifest["format"] != FORMAT:
            raise ModelError(
                f"{path} has format {manifest['format']!r}, but this Tsugiki reads format {FORMAT}."
            )
        thresholds = Thresholds(*(float(manifest["thresholds"][name]) for name in Thresholds._fields))
        digest = manifest["sha256"][WEIGHTS]
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise damaged from error
    if not all(0 <= threshold <= 1 for threshold in thresholds):
        raise damaged
    return Manifest(thresholds, digest, hashlib.sha256(content).hexdigest())


def read_weights(folder: Path, manifest: Manifest) -> NDArray[np.int8]:
    path = folder / WEIGHTS
    content = _read(path)
    if hashlib.sha256(content).hexdigest() != manifest.weights_digest:
        raise ModelError(f"The detector file {path} does not match {MANIFEST}. {_REMEDY}")
    damaged = ModelError(f"The detector file {path} is damaged. {_REMEDY}")
    try:
        weights = np.load(io.BytesIO(content))["weights"]
    except (ValueError, LookupError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise damaged from error
    if weights.dtype != np.int8 or weights.shape != (STEPS, ROWS, CLASSES):
        raise damaged
    return weights


def write_folder(folder: Path, weights: NDArray[np.int8], thresholds: Thresholds) -> None:
    packed = io.BytesIO()
    np.savez_compressed(packed, weights=weights)
    digests = {WEIGHTS: hashlib.sha256(packed.getvalue()).hexdigest()}
    manifest = {"format": FORMAT, "thresholds": thresholds._asdict(), "sha256": digests}
    files = {WEIGHTS: packed.getvalue(), MANIFEST: f"{json.dumps(manifest, indent=2)}\n".encode()}
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / f"{name}.part").write_bytes(content)
    for name in files:
        (folder / f"{name}.part").replace(folder / name)
