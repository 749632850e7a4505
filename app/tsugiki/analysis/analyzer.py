"""From a sentence's text to its tokens, tags and dependency tree."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from tsugiki.analysis.languages import LANGUAGES, Tokenize
from tsugiki.analysis.parsing.parser_folder import MANIFEST, ParserFolder
from tsugiki.analysis.parsing.stanza_resources import resources_checksum
from tsugiki.analysis.sentence import COLUMNS, ROOT, Sentence
from tsugiki.errors import InputError, check_choice
from tsugiki.paths import SHIPPED_MODELS

ROUTES = ("onnx", "stanza")
LONGEST_PIECE = 256  # words. Parsing is quadratic, so a longer sentence is analysed in pieces.


class _Route(Protocol):
    def tag(self, sentences: list[Sentence]) -> None: ...

    def parse(self, sentences: list[Sentence], arc_scores: bool) -> None: ...


def _pieces(sentence: Sentence) -> list[Sentence]:
    if 0 < len(sentence) <= LONGEST_PIECE:
        return [sentence]
    return [
        Sentence(sentence.text, **{c: getattr(sentence, c)[at : at + LONGEST_PIECE] for c in COLUMNS})
        for at in range(0, len(sentence), LONGEST_PIECE)
    ]


def _join(sentence: Sentence, pieces: list[Sentence]) -> None:
    """Gather the pieces' columns, with the later pieces' roots under the first one's."""
    for column in ("lemmas", "upos", "xpos", "relations"):
        setattr(sentence, column, [value for piece in pieces for value in getattr(piece, column)])
    root = ROOT
    for piece in pieces:
        start = len(sentence.heads)
        sentence.heads += [root if head == ROOT else start + head for head in piece.heads]
        if root == ROOT and piece.heads:
            root = piece.heads.index(ROOT)


def _name_root(sentence: Sentence) -> None:
    """Make "root" the relation of the root, and of no other word."""
    root = sentence.heads.index(ROOT)
    if sentence.relations[root] != "root" or sentence.relations.count("root") > 1:
        sentence.relations = ["dep" if relation == "root" else relation for relation in sentence.relations]
        sentence.relations[root] = "root"


class Analyzer:
    """Analyses texts of one sentence each, on one thread. Networks load when they are first needed.

    `folder` holds a parser from our recipe or, on the Stanza route, Stanza's own models and resources.json.
    """

    def __init__(self, language: str, route: str = "onnx", folder: Path | None = None) -> None:
        check_choice("language", language, LANGUAGES)
        check_choice("analyzer", route, ROUTES)
        if route == "stanza" and not all(map(find_spec, ("stanza", "onnx"))):
            raise InputError("The Stanza analyzer is not installed. Run: pip install 'tsugiki[stanza]'")
        self.language = language
        self.route = route
        self._path = folder or SHIPPED_MODELS / "parsers" / language

    @cached_property
    def _folder(self) -> ParserFolder | None:
        """The parser's folder, or None if the models are Stanza's own."""
        is_ours = (self._path / MANIFEST).exists() or not (self._path / "resources.json").exists()
        return ParserFolder(self._path, self.language) if is_ours or self.route == "onnx" else None

    def _read(self, name: str) -> bytes:
        """Stanza's own models work on the tokens of the shipped parser."""
        folder = self._folder or ParserFolder(SHIPPED_MODELS / "parsers" / self.language, self.language)
        return folder.read(name)

    @cached_property
    def _tokenize(self) -> Tokenize:
        return LANGUAGES[self.language].tokenizer(self._read)

    @cached_property
    def _networks(self) -> _Route:
        if self._folder and self.route == "onnx":
            from tsugiki.analysis.parsing.onnx_route import OnnxRoute

            return OnnxRoute(self._folder)
        from tsugiki.analysis.parsing.stanza_route import CompactStanzaRoute, StanzaRoute

        return CompactStanzaRoute(self._folder) if self._folder else StanzaRoute(self._path, self.language)

    @cached_property
    def checksum(self) -> str:
        """Identifies the route and its networks."""
        networks = self._folder.checksum if self._folder else resources_checksum(self._path, self.language)
        return hashlib.sha256(f"{self.route} {self.language} {networks}".encode()).hexdigest()

    def tokenize(self, texts: Sequence[str]) -> list[Sentence]:
        """Give words and offsets, and for Japanese lemmas and tags too."""
        return list(map(self._tokenize, texts))

    def tag(self, texts: Sequence[str]) -> list[Sentence]:
        """Give lemmas and tags as well."""
        sentences = self.tokenize(texts)
        if LANGUAGES[self.language].has_tagger:
            cuts = [_pieces(sentence) for sentence in sentences]
            self._networks.tag([piece for pieces in cuts for piece in pieces])
            for sentence, pieces in zip(sentences, cuts, strict=True):
                if len(pieces) > 1:
                    _join(sentence, pieces)
        return sentences

    def parse(self, texts: Sequence[str], arc_scores: bool = False) -> list[Sentence]:
        """Give a tree as well, and on request the arc scores of sentences of up to LONGEST_PIECE words."""
        sentences = self.tokenize(texts)
        cuts = [_pieces(sentence) for sentence in sentences]
        self._networks.parse([piece for pieces in cuts for piece in pieces], arc_scores)
        for sentence, pieces in zip(sentences, cuts, strict=True):
            if len(pieces) > 1:
                _join(sentence, pieces)
            if pieces:
                _name_root(sentence)
        return sentences
