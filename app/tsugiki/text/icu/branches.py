"""A message as whole sentences to translate, and as the target language's message once they are."""

import re
from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import NamedTuple

from tsugiki.errors import InputError
from tsugiki.text.icu.sentences import joined, sentences
from tsugiki.text.icu.syntax import OPAQUE, Branch, Choice, Count, Node, Parsed, Verbatim, parse
from tsugiki.text.plurals import CARDINALS, CATEGORIES, ORDINALS, Counted, agree, with_ending
from tsugiki.text.reading.placeholders import directives, is_unnumbered

MOST_TEXTS = 2000  # that one message may come to
_MOST_VARIANTS = 64  # of one sentence; past this, its choices are translated apart from their surroundings

_APOSTROPHE = re.compile(rf"{OPAQUE}|(')")
_STAND_IN = re.compile(r"\{#[0-9]+\}")
_CODE = re.compile(r'<code id="[0-9]+"></code>')  # how Angular's count comes out of XLIFF

_Path = tuple[tuple[Choice, str], ...]  # the choices around a text, outermost first, each with its selector
_Writer = Callable[[Sequence[str]], str]  # it takes the translations of all the message's texts


def _for_language(choice: Choice, language: str) -> list[Branch]:
    """Exact values such as `=0` stay. Categories become the language's, and a new one starts as `other`."""
    other = next((branch for branch in choice.branches if branch.selector == "other"), None)
    if not (choice.counts and other):
        return choice.branches
    wanted = (CARDINALS if choice.kind == "plural" else ORDINALS)[language]
    present = {branch.selector for branch in choice.branches}
    branches: list[Branch] = []
    for branch in choice.branches:
        if branch is other:
            branches += [other._replace(selector=form) for form in wanted if form not in present]
        if branch.selector in wanted or branch.selector not in CATEGORIES:
            branches.append(branch)
    # Only the first may touch the head.
    space = choice.branches[-1].space or " "
    return [
        branch._replace(space=(branch.space or space) if at else choice.branches[0].space)
        for at, branch in enumerate(branches)
    ]


def _variants(nodes: Sequence[Node]) -> int:
    """A choice counts for two at least, which bounds how deeply they come to nest."""
    choices = (node for node in nodes if isinstance(node, Choice))
    return prod(max(2, sum(_variants(branch.nodes) for branch in choice.branches)) for choice in choices)


def _content(branch: Branch) -> list[Node]:
    """Without the line ends that only lay the message out."""
    nodes = list(branch.nodes)
    if nodes and isinstance(first := nodes[0], str) and "\n" in first[: len(first) - len(first.lstrip())]:
        nodes[0] = first.lstrip()
    if nodes and isinstance(last := nodes[-1], str) and "\n" in last[len(last.rstrip()) :]:
        nodes[-1] = last.rstrip()
    return nodes


def _spelled(count: Count, path: _Path) -> str:
    """A `#` that has moved into another choice must name its argument."""
    nearest = next(choice for choice, _ in reversed(path) if choice.counts)
    if (nearest.name, nearest.offset) == count[:2] and (nearest is path[-1][0] or not count.is_direct):
        return "#"
    if count.offset:
        return f"{{{count.name}, plural, offset:{count.offset} other {{#}}}}"
    return f"{{{count.name}, number}}"


class _Leaf(NamedTuple):
    """A text with no choice left in it."""

    text: str
    copied: dict[str, Node]  # by stand-in
    counts: dict[str, tuple[Choice, str]]  # by placeholder, the plural that it counts for, and its selector

    @classmethod
    def of(cls, nodes: Sequence[Node], path: _Path) -> "_Leaf":
        copied: dict[str, Node] = {
            f"{{#{at}}}": node for at, node in enumerate(nodes) if not isinstance(node, str)
        }
        text = "".join(node if isinstance(node, str) else f"{{#{at}}}" for at, node in enumerate(nodes))
        counts: dict[str, tuple[Choice, str]] = {}
        for choice, selector in path:
            if choice.counts:
                signs = [s for s, n in copied.items() if isinstance(n, Count) and n.name == choice.name]
                named = re.findall(rf"\{{ *{re.escape(choice.name)} *(?:, *number *)?\}}", text)
                codes = _CODE.findall(text) if choice.name.startswith("VAR_") else []
                found = signs or ([] if choice.offset else named or codes * (len(codes) == 1))
                counts |= dict.fromkeys(found, (choice, selector))
        # An ordinal has the ending that suits the numeral that will stand for it.
        for count, (choice, _) in counts.items():
            text = with_ending(text, count, "other") if choice.kind == "selectordinal" else text
        return cls(text, copied, counts)

    def agreeing(self, english: str) -> str:
        for count, (choice, selector) in self.counts.items():
            if choice.kind == "plural":
                english = agree(english, count, selector in ("one", f"={choice.offset + 1}"))
            else:
                form = {"=1": "one", "=2": "two", "=3": "few"}.get(selector, selector)
                english = with_ending(english, count, form if form in ORDINALS["en"] else "other")
        return english


class Message:
    """`texts` are what to translate, and `write` makes a message of their translations.

    The words around a choice move into each of its branches, since a translation orders them anew.
    """

    def __init__(self, original: str, parsed: Parsed, source: str, target: str) -> None:
        self._parsed, self._source, self._target = parsed, source, target
        # A program that also fills %s or {} needs each of those just as often as it had it.
        self._is_rigid = is_unnumbered(original.replace("{}", "")) or any(
            directive.arguments for directive in directives(original)
        )
        self.texts: list[str] = []
        self.write = self._sequence(parsed.nodes, ())

    def _sequence(self, nodes: list[Node], path: _Path) -> _Writer:
        cut = sentences(nodes, self._source)
        writers = [self._sentence(sentence, path) for sentence in cut]
        spaces = [self._space(sentence) for sentence in cut[:-1]]
        return lambda translations: "".join(
            write(translations).rstrip(" ") + space if space is not None else write(translations)
            for write, space in zip(writers, [*spaces, None], strict=True)
        )

    def _space(self, sentence: list[Node]) -> str | None:
        """What follows a sentence that is not the last, or None if a line end does."""
        if isinstance(sentence[-1], str) and sentence[-1].rstrip(" ").endswith("\n"):
            return None
        return " " if self._target == "en" else ""

    def _sentence(self, nodes: list[Node], path: _Path) -> _Writer:
        at = next((at for at, node in enumerate(nodes) if isinstance(node, Choice)), None)
        if at is None or not isinstance(choice := nodes[at], Choice):
            return self._leaf(nodes, path)
        before, after = nodes[:at], nodes[at + 1 :]
        # The space around a sentence stays outside its choice.
        lead = before.pop(0) if before and isinstance(before[0], str) and before[0].isspace() else ""
        trail = ""
        if after and isinstance(last := after[-1], str):
            after[-1], trail = last.rstrip(), last[len(last.rstrip()) :]
        around = joined(before + after)
        # A sign means something else once it is inside a choice.
        has_sign = any(
            re.search("[#|{}]", node.spelling if isinstance(node, Verbatim) else re.sub("{[^{}]*}", "", node))
            for node in around
            if isinstance(node, str) or (isinstance(node, Verbatim) and node.spelling[1] in "#|")
        )
        if around and (self._is_rigid or has_sign or _variants(nodes) > _MOST_VARIANTS):
            return self._leaf(nodes, path)
        write = self._choice(choice, before, after, path)
        return lambda translations: f"{lead}{write(translations)}{trail}"

    def _choice(self, choice: Choice, before: list[Node], after: list[Node], path: _Path) -> _Writer:
        branches = choice.branches if self._is_rigid else _for_language(choice, self._target)
        selectors = {branch.selector for branch in choice.branches}
        for outer, selector in path:
            # In "{n} {is, are}", the second choice has been made by the first.
            if outer[1:4] == choice[1:4] and {branch.selector for branch in outer.branches} == selectors:
                branch = next(branch for branch in branches if branch.selector == selector)
                return self._sequence(joined([*before, *_content(branch), *after]), path)
        writers = [
            self._sequence(joined([*before, *_content(branch), *after]), (*path, (choice, branch.selector)))
            for branch in branches
        ]
        closing = "" if choice.kind == "choice" else "}"

        def write(translations: Sequence[str]) -> str:
            written = (
                f"{branch.space}{branch.selector}{branch.opening}{writer(translations)}{closing}"
                for branch, writer in zip(branches, writers, strict=True)
            )
            return choice.head + "".join(written) + choice.tail

        return write

    def _leaf(self, nodes: list[Node], path: _Path) -> _Writer:
        if len(self.texts) == MOST_TEXTS:
            raise InputError(f"An ICU message has more than {MOST_TEXTS:,} branches. Split it.")
        leaf, number = _Leaf.of(nodes, path), len(self.texts)
        counted = Counted(leaf.text, leaf.counts)
        self.texts.append(counted.text)
        inner = {s: self._choice(n, [], [], path) for s, n in leaf.copied.items() if isinstance(n, Choice)}

        def write(translations: Sequence[str]) -> str:
            def copied(found: re.Match[str]) -> str:
                node = leaf.copied.get(found[0], found[0])
                if isinstance(node, Choice):
                    return inner[found[0]](translations)
                return _spelled(node, path) if isinstance(node, Count) else "".join(node)

            text = counted.restore(translations[number]) or leaf.text
            text = leaf.agreeing(text) if self._target == "en" else text
            return _STAND_IN.sub(copied, self._escaped(text, leaf, path))

        return write

    def _escaped(self, text: str, leaf: _Leaf, path: _Path) -> str:
        """Keep the marks of a translation from being read as syntax."""
        if path and "#" not in _STAND_IN.sub("", leaf.text):
            text = re.sub(r"(?<![{&])#", "＃", text)

        def apostrophe(found: re.Match[str]) -> str:
            if not found[1]:
                return found[0]
            is_beside_quoted = any(
                isinstance(node, Verbatim) and text.endswith(sign, 0, found.start())
                for sign, node in leaf.copied.items()
            )
            if is_beside_quoted or (path and path[-1][0].kind == "choice"):
                return "’"
            return "''" if self._parsed.doubles or text[found.end() : found.end() + 1] in "{}#'<|" else "'"

        return _APOSTROPHE.sub(apostrophe, text) if self._parsed.quotes and "'" in text else text


def _readings(nodes: list[Node], path: _Path) -> Iterator[tuple[frozenset[tuple[str, str]], str]]:
    for at, node in enumerate(nodes):
        if isinstance(node, Choice):
            for branch in node.branches:
                chosen = joined([*nodes[:at], *_content(branch), *nodes[at + 1 :]])
                yield from _readings(chosen, (*path, (node, branch.selector)))
            return
    leaf = _Leaf.of(nodes, path)
    text = Counted(leaf.text, leaf.counts).text
    # A language with one form may write no choice at all, so `other` says nothing.
    key = frozenset((choice.name, selector) for choice, selector in path if selector != "other")
    yield key, text


def branch_pairs(original: str, translation: str) -> list[tuple[str, str]]:
    """Pair up what two messages say for the same selectors. Strings with no choice are their own pair."""
    first, second = (parse(side, 0, len(side)) for side in (original, translation))
    if not (first or second):
        return [(original, translation)]
    if any(side and _variants(side.nodes) > MOST_TEXTS for side in (first, second)):
        return []
    if not (first and second):
        # One side names its count as a plain argument, and the other's has become a numeral.
        choices = (
            node for side in (first, second) if side for node in side.nodes if isinstance(node, Choice)
        )
        path: _Path = tuple((choice, "other") for choice in choices)
    ours, theirs = (
        dict(_readings(side.nodes, ()) if side else _readings([text], path))
        for side, text in ((first, original), (second, translation))
    )
    return [(text, theirs[key]) for key, text in ours.items() if key in theirs]
