"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator

from tsugiki.analysis.sentence import Sentence

_LINE_BREAKS = re.compile(r"[\x00-\x1f\x85\u2028\u2029]")
_TEXT = "# text = "


def to_conllu(sentence: Sentence) -> str:
    """Return the sentence's block with its closing blank line, or "" if it has no words."""
    if not sentence.words:
        return ""
    heads = [str(head + 1) for head in sentence.heads]
    columns: tuple[list[str], ...] = (
        sentence.words,
        sentence.lemmas,
        sentence.upos,
        sentence.xpos,
        [],
        heads,
        sentence.relations,
        [],
    )
    lines = [_TEXT + _LINE_BREAKS.sub(" ", sentence.text).strip()]
    for at, end in enumerate(sentence.ends):
        joined = at + 1 < len(sentence) and sentence.starts[at + 1] == end
        fields = [column[at] if column else "_" for column in columns]
        lines.append("\t".join([str(at + 1), *fields, "SpaceAfter=No" if joined else "_"]))
    return "\n".join(lines) + "\n\n"


def read_conllu(treebank: str) -> Iterator[Sentence]:
    """Yield a treebank's trees. A word that is not spelt as in its sentence's text gets an empty span."""
    for block in treebank.strip("\n").split("\n\n"):
        lines = block.split("\n")
        rows = [row for row in (line.split("\t") for line in lines) if row[0].isdigit()]
        _, words, lemmas, upos, xpos, _, heads, relations, _, _ = map(list, zip(*rows, strict=True))
        text = next((line.removeprefix(_TEXT) for line in lines if line.startswith(_TEXT)), " ".join(words))
        starts, ends = [], [0]
        for word in words:
            found = text.find(word, ends[-1])
            starts.append(found if found >= 0 else ends[-1])
            ends.append(found + len(word) if found >= 0 else ends[-1])
        yield Sentence(
            text, words, starts, ends[1:], lemmas, upos, xpos, [int(h) - 1 for h in heads], relations
        )
