"""A folder of one language's networks: a manifest of checksums, the ONNX graphs, and their tables."""

import hashlib
import json
from functools import cached_property
from pathlib import Path
from typing import Any

from tsugiki.analysis.languages import LANGUAGES
from tsugiki.analysis.parsing.vocabulary import Vocabulary
from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.words.english_lemmas import Lemmatizer
from tsugiki.errors import ModelError

FORMAT = 1
MANIFEST = "parser.json"
TABLES = "tables.json"  # vocabularies, lemma tables, and the options that Stanza's networks were built with
_REMEDY = "Reinstall Tsugiki, or restore the file from where the parser came."


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise ModelError(f"Cannot read the parser file {path}: {error.strerror}. {_REMEDY}") from error


class ParserFolder:
    def __init__(self, path: Path, language: str) -> None:
        self.path = path
        self.code = language
        self.language = LANGUAGES[language]
        content = _read(path / MANIFEST)
        self.checksum = hashlib.sha256(content).hexdigest()
        try:
            manifest = json.loads(content)
            version, found, self._digests = manifest["format"], manifest["language"], dict(manifest["sha256"])
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise ModelError(f"The parser file {path / MANIFEST} is damaged. {_REMEDY}") from error
        if version != FORMAT:
            raise ModelError(
                f"{path / MANIFEST} has format {version!r}, but this Tsugiki reads format {FORMAT}."
            )
        if found != language:
            raise ModelError(f"{path / MANIFEST} describes a parser of {found!r}, not of {language!r}.")

    def read(self, name: str) -> bytes:
        content = _read(self.path / name)
        if hashlib.sha256(content).hexdigest() != self._digests.get(name):
            raise ModelError(f"The parser file {self.path / name} does not match {MANIFEST}. {_REMEDY}")
        return content

    @cached_property
    def tables(self) -> dict[str, Any]:
        return json.loads(self.read(TABLES))

    @cached_property
    def vocabularies(self) -> dict[str, Vocabulary]:
        entries = self.tables["vocabularies"]
        return {name: Vocabulary(entries[name]) for name in ("upos", "xpos", "relations")} | {
            "words": Vocabulary(entries["words"], self.language.word_keys),
            "details": Vocabulary(entries["details"], self.language.detail_keys),
        }

    @cached_property
    def _lemmatizer(self) -> Lemmatizer | None:
        return Lemmatizer(**self.tables["lemmas"]) if "lemmas" in self.tables else None

    def set_tags(self, sentence: Sentence, upos: list[str], xpos: list[str]) -> None:
        """Fill in the tags, and the lemmas that follow from them: without tables, the words themselves."""
        words = sentence.words
        lemmas = map(self._lemmatizer.lemma, words, xpos) if self._lemmatizer else words
        self.language.set_tags(sentence, list(lemmas), upos, xpos)


def write_parser_folder(path: Path, language: str, tables: dict[str, Any], graphs: dict[str, bytes]) -> None:
    files = graphs | {TABLES: json.dumps(tables, ensure_ascii=False, separators=(",", ":")).encode()}
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    manifest = json.dumps({"format": FORMAT, "language": language, "sha256": digests}, indent=2) + "\n"
    path.mkdir(parents=True, exist_ok=True)
    files[MANIFEST] = manifest.encode()
    for name, content in files.items():
        (path / f"{name}.part").write_bytes(content)
    for name in files:
        (path / f"{name}.part").replace(path / name)
