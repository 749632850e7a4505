"""Cutting Japanese verbs and adjectives into stem and ending, so that 書き and 書か share 書."""

from os.path import commonprefix
from typing import Any

from tsugiki.analysis.sentence import COLUMNS, ROOT, Sentence

ENDING_TAG = "語尾"


def split_endings(sentence: Sentence) -> Sentence:
    """Return the sentence with each ending as a token of its own. If parsed, it depends on its stem."""
    columns = {name: getattr(sentence, name) for name in COLUMNS if getattr(sentence, name)}
    rows: list[dict[str, Any]] = []
    places = []
    for at, (word, lemma) in enumerate(zip(sentence.words, sentence.lemmas, strict=True)):
        token = {name: column[at] for name, column in columns.items()}
        inflects = sentence.xpos[at].startswith(("動詞", "形容詞"))
        cut = len(commonprefix([word, lemma[:-1]])) if inflects else 0  # noqa: RUF071
        places.append(len(rows))
        rows.append(token)
        if 0 < cut < len(word):
            middle = token["starts"] + cut
            ending = {
                "words": word[cut:],
                "lemmas": word[cut:],
                "starts": middle,
                "upos": "AUX",
                "xpos": ENDING_TAG,
            }
            rows.append(token | ending | {"heads": at, "relations": "fixed", "readings": ""})
            token |= {"words": word[:cut], "ends": middle, "readings": ""}
    split = Sentence(sentence.text, [], [], [])
    for name in columns:
        setattr(split, name, [row[name] for row in rows])
    split.heads = [ROOT if head == ROOT else places[head] for head in split.heads]
    return split
