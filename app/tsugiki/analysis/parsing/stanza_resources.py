"""A folder of Stanza's own models, as `stanza.download` lays it out. Nothing here loads PyTorch."""

import hashlib
from pathlib import Path

import xxhash

from tsugiki.errors import ModelError


def resources_checksum(folder: Path, language: str) -> str:
    """Identify one language's models by their content, so that copies match wherever and whenever made."""
    # Stanza keeps Chinese in zh-hans.
    models = [
        file
        for name in (language, f"{language}-*")
        for own in folder.glob(name)
        for file in own.rglob("*.pt")
    ]
    digests = {}
    for path in (folder / "resources.json", *models):
        try:
            with path.open("rb") as file:  # they take hundreds of megabytes, so the hash is a fast one
                digests[path.relative_to(folder).as_posix()] = hashlib.file_digest(
                    file, xxhash.xxh3_128
                ).hexdigest()
        except OSError as error:
            raise ModelError(f"Cannot read Stanza's file {path}: {error.strerror}.") from error
    return hashlib.sha256(repr(sorted(digests.items())).encode()).hexdigest()
