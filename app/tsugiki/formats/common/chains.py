"""Marked names that signs join, such as the keys *Power* + *Volume down*, or the menu **File** > **Save**."""

import re
from collections.abc import Sequence

from tsugiki.formats.common.fragment import Kind, Piece

_KINDS = {Kind.OPENING: "(", Kind.CLOSING: ")", Kind.TEXT: "t"}
_CHAIN = re.compile(r"\(t\)(?:\+\(t\))+")
_SIGN = re.compile(r"\s*[+>→›»]\s*")


def _letter(piece: Piece) -> str:
    return "+" if piece.kind is Kind.TEXT and _SIGN.fullmatch(piece.content) else _KINDS.get(piece.kind, "x")


class Chains:
    """In `pieces`, each chain is one word of its sentence. Its `names` are translated by themselves."""

    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces: list[Piece] = []
        self._chains: list[list[Piece]] = []
        at = 0
        for chain in _CHAIN.finditer("".join(map(_letter, pieces))):
            self.pieces += [*pieces[at : chain.start()], Piece(Kind.WORD, str(len(self._chains)), "chain")]
            self._chains.append(pieces[chain.start() : (at := chain.end())])
        self.pieces += pieces[at:]
        self.names = [name.content for chain in self._chains for name in chain[1::4]]

    def restored(self, pieces: list[Piece], names: Sequence[str]) -> list[Piece]:
        """Put each chain back into `pieces`, with these translations of all the names."""
        given, chains = iter(names), [chain.copy() for chain in self._chains]
        for chain in chains:
            chain[1::4] = [Piece(Kind.TEXT, next(given)) for _ in chain[1::4]]
        return [part for p in pieces for part in (chains[int(p.content)] if p.name == "chain" else [p])]
