"""Telling a line break inside a sentence from one that ends a line of its own."""

import re

# No English sentence, heading or label ends in one of these.
_NEEDS_MORE = re.compile(
    r"(?: (?:not|never|cannot|the|an?|of|and|or|your|will|must|be)|n['’]t|\A(?:Never|Please))\Z"
)
_PARTICLE = re.compile(r"(?:[はがをにとの]|ないで|[しっいん][てで](?<!ついて))\Z")
_ENDS_SENTENCE = re.compile(r"[.!?。！？]\s*\Z")


def is_cut_short(line: str, following: str) -> bool:
    """Whether the words alone show that `line` goes on in `following`. Both are stripped, and not empty."""
    if not line[-1].isascii():
        is_finished = _ENDS_SENTENCE.search(following[-5:]) or following.startswith(("ください", "下さい"))
        return bool(is_finished and _PARTICLE.search(line[-5:]))
    if _NEEDS_MORE.search(line, max(0, len(line) - 10)):
        return True
    if not following[0].islower() or line[-1] in ".!?:;{}":
        return False
    is_sentence = line[0].isupper() and line[-1].isalpha() and _ENDS_SENTENCE.search(following[-5:])
    return line.count(" ") > 2 or bool(is_sentence and " " in line + following)
