"""The syntax of ICU's MessageFormat, and of Java's ChoiceFormat, with every spelling kept."""

import re
from typing import NamedTuple

from tsugiki.errors import InputError

DEEPEST = 10  # choices inside choices

_SPACE = r'(?:\s|<br id="[0-9]+">)*+'  # a file's reader may have put a tag for a line end
HEAD = re.compile(
    rf"\{{\s*+(?P<name>[\w.$-]++)\s*+,\s*+(?P<kind>plural|selectordinal|select|choice)\s*+,"
    rf"(?:{_SPACE}offset:\s*+(?P<offset>[0-9]{{1,9}}))?"
)
_SELECTOR = re.compile(rf"({_SPACE})(=-?[0-9.]++|[^\s{{}}<>'#,]++)({_SPACE}\{{)")
_TAIL = re.compile(rf"{_SPACE}\}}")
_SKETCH = re.compile(r"\}\s*+(?:\.\.\.|…)")
_LIMIT = re.compile(r"(\|?\s*+)(-?[0-9.∞]++)(\s*+(?:[#<≤]|&lt;))")
# Code, tags and character references, whose apostrophes and signs are not the message's.
OPAQUE = (
    r"`[^`\n]{1,2000}+`|<code>[^<]{1,2000}+</code>|<code id=\"[0-9]++\"></code>"
    r"|</?\w[^<>\s{}]{0,60}+(?:\s[^<>]{0,2000}+)?>|&#\w{1,8};"
)
_TOKEN = re.compile(rf"{OPAQUE}|[{{}}'#|]")
_ARGUMENT = re.compile(r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]{0,200}+\}){0,200}+\}){0,200}+\}")
_NAMED = re.compile(r"\{[\w .,:/$~-]*\}")
_IN_BRACES = r"'\{++'[^'{}\s]{1,100}+'\}++'"  # as one word, so that the two braces stay around it
_QUOTED = re.compile(_IN_BRACES + r"|'(?:[{}#|](?:[^']|''){0,2000}+|<[^'\s]{0,200}+)'")
_QUOTED_BRIEFLY = re.compile(_IN_BRACES + r"|'(?:[{}#|]++|\{[^{}']{0,200}+\})'")


class Verbatim(NamedTuple):
    """Quoted syntax, or an argument with a style. It is copied."""

    spelling: str


class Count(NamedTuple):
    """A `#`, which stands for the number of the nearest plural, less its offset."""

    name: str
    offset: int
    is_direct: bool  # or inside a select, where only some libraries fill it


class Branch(NamedTuple):
    space: str  # what stands before the selector
    selector: str
    opening: str
    nodes: "list[Node]"


class Choice(NamedTuple):
    head: str  # as written, up to its first branch
    name: str
    kind: str
    offset: int
    branches: list[Branch]
    tail: str

    @property
    def counts(self) -> bool:
        return self.kind in ("plural", "selectordinal")


Node = str | Verbatim | Count | Choice


class Parsed(NamedTuple):
    nodes: list[Node]
    end: int
    quotes: (
        bool  # whether an apostrophe can quote. In Angular's messages, and by default Flutter's, it cannot.
    )
    doubles: bool  # whether the message writes an apostrophe as two


class _MalformedError(Exception):
    pass


class _Parser:
    def __init__(self, text: str, start: int, quotes: bool) -> None:
        self.text, self.at, self.quotes, self.doubles = text, start, quotes, False

    def nodes(self, parents: list[Choice], stop: int) -> list[Node]:
        """Read to the end of a branch or, outside all choices, to `stop`."""
        nodes: list[Node] = []
        words: list[str] = []
        ends = ("}", "|") if parents and parents[-1].kind == "choice" else ("}",) if parents else ()
        while token := _TOKEN.search(self.text, self.at, stop):
            words.append(self.text[self.at : token.start()])
            self.at = token.start()
            if token[0] in ends:
                break
            if isinstance(node := self._node(token[0], parents), str):
                words.append(node)
            else:
                nodes += ["".join(words), node]
                words = []
        else:
            if parents:
                raise _MalformedError
            words.append(self.text[self.at : stop])
            self.at = max(self.at, stop)
        return [node for node in [*nodes, "".join(words)] if node != ""]

    def _take(self, spelling: str) -> str:
        self.at += len(spelling)
        return spelling

    def _node(self, token: str, parents: list[Choice]) -> Node:
        text, at = self.text, self.at
        if token == "{":
            if head := HEAD.match(text, at):
                return self._choice(head, parents)
            if argument := _ARGUMENT.match(text, at):
                spelling = self._take(argument[0])
                return spelling if _NAMED.fullmatch(spelling) else Verbatim(spelling)
            if parents:
                raise _MalformedError
        elif token == "'" and self.quotes:
            if text.startswith("''", at):
                self.doubles = True
                return self._take("''")[0]
            quoted = (_QUOTED if parents else _QUOTED_BRIEFLY).match(text, at)
            if quoted and (quoted[0][1] in "{}<" or (parents and parents[-1].kind != "select")):
                return Verbatim(self._take(quoted[0]))
        elif token == "#" and (plural := next((c for c in reversed(parents) if c.counts), None)):
            self._take(token)
            return Count(plural.name, plural.offset, plural is parents[-1])
        return self._take(token)

    def _choice(self, head: re.Match[str], parents: list[Choice]) -> Choice:
        if len(parents) == DEEPEST:
            raise InputError(f"An ICU message is nested more than {DEEPEST} choices deep. Split it.")
        choice = Choice(self._take(head[0]), head["name"], head["kind"], int(head["offset"] or 0), [], "")
        is_java = choice.kind == "choice"
        while selector := (_LIMIT if is_java else _SELECTOR).match(self.text, self.at):
            self.at = selector.end()
            nodes = self.nodes([*parents, choice], len(self.text))
            choice.branches.append(Branch(selector[1], selector[2], selector[3], nodes))
            self.at += not is_java
        if not choice.branches or not (tail := _TAIL.match(self.text, self.at)):
            raise _MalformedError
        return choice._replace(tail=self._take(tail[0]))


def refuse_unsound(text: str, start: int, stop: int) -> None:
    """Refuse a message that `parse` could not read. A sketch of one, with dots for its branches, is prose."""
    for token in _TOKEN.finditer(text, start, stop):
        head = HEAD.match(text, token.start())
        is_begun = (
            head and _SELECTOR.match(text, head.end()) and text[token.start() - 1 : token.start()] != "'"
        )
        if is_begun and not _SKETCH.search(text, token.start(), stop):
            raise InputError(
                f"The ICU message {text[token.start() : stop][:80]!r} is not well-formed: a brace or a "
                "selector is missing. Mend it, or put it in backticks to have it copied."
            )


def parse(text: str, start: int, stop: int) -> Parsed | None:
    """Read `start:stop`, and on to the end of a choice that is open there. None if it has no sound choice."""
    if not (head := HEAD.search(text, start, stop)):
        return None
    for quotes in (False,) if head["name"].startswith("VAR_") else (True, False):
        parser = _Parser(text, start, quotes)
        try:
            nodes = parser.nodes([], stop)
        except _MalformedError:
            continue
        if any(isinstance(node, Choice) for node in nodes):
            return Parsed(nodes, parser.at, quotes, parser.doubles)
    return None
