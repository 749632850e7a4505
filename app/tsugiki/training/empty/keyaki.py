"""Reading the Keyaki Treebank: each tree's text, and its empty categories by their predicates' characters."""

import re
import tarfile
from pathlib import Path
from typing import NamedTuple

from tsugiki.analysis.empty.features import HEARER, OTHER, PRO, SPEAKER, TRACE, UNSAID, UNSURE
from tsugiki.errors import InputError

_PIECE = re.compile(r"[()]|[^\s()]+")
_LABEL = re.compile(r"[A-Za-z]+[0-9]?(?:-[A-Z]+[0-9]?)?")
_PRONOUN = re.compile(r"\*(?:pro|speaker|hearer)(?:\+\w+)*\*")
# A plain *pro* may be anyone, but a group such as *speaker+hearer* is neither I nor you.
_PERSONS = {"*speaker*": SPEAKER, "*hearer*": HEARER, "*pro*": UNSURE}
_PREDICATES = ("VB", "ADJI", "ADJN", "NP-PRD", "PP-PRD")
_NOT_HEADS = ("PU", "P", "PRN", "-LRB-", "-RRB-")


class Gold(NamedTuple):
    kind: int  # PRO or TRACE
    role: str  # SBJ, OB1, OB2, LOC...
    person: int
    start: int  # the predicate's characters; none if the clause has no predicate
    end: int


class Annotated(NamedTuple):
    text: str
    gold: list[Gold]


class _Node(NamedTuple):
    label: str
    start: int
    end: int
    children: list["_Node"]
    leaf: str


def _head_span(node: _Node) -> tuple[int, int]:
    while words := [c for c in node.children if c.end > c.start and c.label not in _NOT_HEADS]:
        node = words[-1]
    return node.start, node.end


def _empty_categories(clause: _Node) -> list[Gold]:
    found = []
    for child in clause.children:
        if child.leaf == "*T*" or _PRONOUN.fullmatch(child.leaf):
            overt = [c for c in clause.children if c.end > c.start]
            predicates = [c for c in overt if c.label in _PREDICATES] or [
                c for c in overt if c.label.startswith(("VB", "AX"))
            ]
            span = _head_span(predicates[-1]) if predicates else (0, 0)
            role = child.label.partition("-")[2]
            if child.leaf == "*T*":
                found.append(Gold(TRACE, role, UNSURE, *span))
            else:
                person = UNSAID if clause.label == "IP-IMP" else _PERSONS.get(child.leaf, OTHER)
                found.append(Gold(PRO, role, person, *span))
    return found


def read_trees(content: str, name: str) -> list[Annotated]:
    trees: list[Annotated] = []
    stack: list[tuple[int, list[str], list[_Node]]] = []  # each open bracket's start, atoms and children
    text, gold = "", []
    for piece in _PIECE.findall(content):
        if piece == "(":
            stack.append((len(text), [], []))
        elif not stack:
            raise InputError(f"{name}: found {piece!r} outside the brackets, after tree {len(trees)}.")
        elif piece != ")":
            stack[-1][1].append(piece)
        else:
            start, atoms, children = stack.pop()
            label, leaf = atoms[0] if atoms else "", "".join(atoms[1:])
            if label != "ID" and not leaf.startswith("*"):
                text += leaf
            bare = _LABEL.match(label)
            node = _Node(bare[0] if bare else label, start, len(text), children, leaf)
            gold += _empty_categories(node)
            if stack:
                stack[-1][2].append(node)
            else:
                trees.append(Annotated(text, gold))
                text, gold = "", []
    if stack:
        raise InputError(f"{name}: tree {len(trees) + 1} lacks a closing bracket.")
    return trees


def read_treebank(archive: Path) -> dict[str, list[Annotated]]:
    """Split the files in name order: of every ten, the fifth is "dev" and the tenth is "test"."""
    try:
        with tarfile.open(archive) as tar:
            files = {
                member.name: stream.read().decode()
                for member in tar
                if member.name.endswith(".psd") and member.isfile() and (stream := tar.extractfile(member))
            }
    except (OSError, EOFError, UnicodeDecodeError, tarfile.TarError) as error:
        raise InputError(f"Cannot read the treebank {archive}: {error}") from error
    if len(files) < 10:
        raise InputError(f"{archive} has {len(files)} .psd files, and the split needs at least ten.")
    splits: dict[str, list[Annotated]] = {"train": [], "dev": [], "test": []}
    for number, name in enumerate(sorted(files), 1):
        splits[{0: "test", 5: "dev"}.get(number % 10, "train")] += read_trees(files[name], name)
    return splits
