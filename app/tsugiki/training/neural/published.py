"""Reading a published network: a Marian model as the Hugging Face hub keeps it, or an Argos package."""

import json
import re
import tempfile
import zipfile
from importlib.util import find_spec
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tsugiki.backends.neural.backend import SOURCE_PIECES, TARGET_PIECES
from tsugiki.errors import InputError, TsugikiError

_LARGEST_FILE = 2 * 2**30
_HUB_NAME = re.compile(r"[\w.-]+/[\w.-]+")
# Only data is fetched, and never a model's own code.
_MARIAN_FILES = ["config.json", "*vocab.json", "tokenizer_config.json", "*.spm", "README.md"]
_WEIGHTS = ["model.safetensors", "pytorch_model.bin"]
_NETWORK_FILE = re.compile(r"model\.bin|config\.json|(?:shared|source|target)_vocabulary\.(?:txt|json)")
# How a network that writes several languages is told which is wanted.
_LANGUAGE_PIECES = {"ja": (">>jpn<<", ">>jpn_Jpan<<", ">>ja<<"), "en": (">>eng<<", ">>en<<")}
_LICENCE = re.compile(r"^licen[cs]e:\s*(.+)", re.I | re.M)


class Published(NamedTuple):
    files: dict[str, bytes]
    before: list[str]  # the pieces that it expects around a source
    after: list[str]
    card: str  # the publisher's own description

    @property
    def licence(self) -> str | None:
        return found[1].strip("\"' \r") if (found := _LICENCE.search(self.card)) else None


def _check_languages(name: object, declared: tuple[object, object], source: str, target: str) -> None:
    """Only codes that Tsugiki knows are compared: publishers also name families of languages."""
    for found, wanted in zip(declared, (source, target), strict=True):
        if found in ("en", "ja", "zh") and found != wanted:
            raise InputError(
                f"{name} translates {declared[0]} into {declared[1]}, not {source} into {target}."
            )


def read_argos(path: Path, source: str, target: str) -> Published:
    try:
        with zipfile.ZipFile(path) as package:
            if sum(member.file_size for member in package.infolist()) > _LARGEST_FILE:
                raise InputError(
                    f"{path} unpacks to more than {_LARGEST_FILE // 2**30} GB, which is the limit."
                )
            # Everything stands in one folder, which is named for the package.
            members = {"/".join(PurePosixPath(name).parts[1:]): name for name in package.namelist()}
            if missing := {"metadata.json", "model/model.bin", "sentencepiece.model"} - members.keys():
                raise InputError(
                    f"{path} is not an Argos package that uses SentencePiece: it lacks {min(missing)}."
                )
            metadata = json.loads(package.read(members["metadata.json"]))
            declared = metadata.get("from_code"), metadata.get("to_code")
            if declared != (source, target):
                raise InputError(
                    f"{path} translates {declared[0]} into {declared[1]}, not {source} into {target}."
                )
            files = {
                name: package.read(member)
                for inner, member in members.items()
                if inner.startswith("model/")
                and _NETWORK_FILE.fullmatch(name := inner.removeprefix("model/"))
            }
            files[SOURCE_PIECES] = files[TARGET_PIECES] = package.read(members["sentencepiece.model"])
            card = (
                package.read(members["README.md"]).decode(errors="replace") if "README.md" in members else ""
            )
    except (zipfile.BadZipFile, json.JSONDecodeError, AttributeError) as error:
        raise InputError(f"{path} is not an Argos package: {error}.") from error
    if metadata.get("target_prefix"):
        raise InputError(f"{path} must be given the start of each translation, which Tsugiki cannot do.")
    return Published(files, [], [], card)


def download(name: str) -> Path:
    """Fetch a model's data into the hub's own cache. Its weights come only once it is known to be Marian."""
    from huggingface_hub import errors, hf_hub_download, snapshot_download

    try:
        folder = Path(snapshot_download(name, allow_patterns=_MARIAN_FILES))
        _check_marian(folder, name)
        try:
            hf_hub_download(name, _WEIGHTS[0])
        except errors.EntryNotFoundError:
            hf_hub_download(name, _WEIGHTS[1])
    except (OSError, errors.HfHubHTTPError, errors.EntryNotFoundError) as error:
        raise TsugikiError(f"Cannot download {name}: {str(error).splitlines()[0]}") from error
    return folder


def _check_marian(folder: Path, name: object) -> None:
    try:
        kind = json.loads((folder / "config.json").read_bytes()).get("model_type")
    except (OSError, ValueError, AttributeError):
        raise InputError(
            f"{name} is not a model in the Hugging Face layout: it has no sound config.json."
        ) from None
    if kind != "marian":
        raise InputError(f"{name} is a model of the type {kind!r}. Only Marian models can be imported.")


def read_marian(folder: Path, source: str, target: str) -> Published:
    _check_marian(folder, folder)
    from ctranslate2.converters import TransformersConverter

    try:
        settings = json.loads((folder / "tokenizer_config.json").read_bytes())
        _check_languages(folder, (settings.get("source_lang"), settings.get("target_lang")), source, target)
        files = {name: (folder / name).read_bytes() for name in (SOURCE_PIECES, TARGET_PIECES)}
        vocabulary = json.loads((folder / "vocab.json").read_bytes())
        with tempfile.TemporaryDirectory() as converted:
            TransformersConverter(str(folder), trust_remote_code=False).convert(
                converted, None, "int8", force=True
            )
            files |= {path.name: path.read_bytes() for path in sorted(Path(converted).iterdir())}
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the Marian model in {folder}: {error}") from error
    card = (folder / "README.md").read_text("utf-8", "replace") if (folder / "README.md").exists() else ""
    return Published(
        files, [piece for piece in _LANGUAGE_PIECES[target] if piece in vocabulary][:1], ["</s>"], card
    )


def read_published(name: str, source: str, target: str) -> Published:
    """`name` is an Argos package, a Marian model's folder, or else that model's name on the hub."""
    path = Path(name)
    if path.is_file():
        return read_argos(path, source, target)
    if not path.is_dir() and (
        not _HUB_NAME.fullmatch(name) or path.suffix == ".argosmodel" or path.parent.is_dir()
    ):
        raise InputError(f"There is no file or folder {name}. A model on the hub is named as owner/model.")
    if not all(map(find_spec, ("torch", "transformers"))):
        raise InputError("Importing a Marian model needs PyTorch. Run: pip install 'tsugiki[import]'")
    return read_marian(path if path.is_dir() else download(name), source, target)
