"""Telling whether a Japanese sentence asks its reader to do something, or not to."""

import re

from tsugiki.politeness.endings import find_ending, read_morphemes
from tsugiki.politeness.register import is_te_request

# These have the form of a statement.
_SET_REQUESTS = re.compile(
    "(?:願い(?:し|いたし|致し|申し上げ)?ます|[てで]は(?:いけ|な[らり])(?:ません|ない)|ちょうだい|ごらん)$"
)


def is_request(sentence: str) -> bool:
    words = read_morphemes(sentence)
    core, marks = find_ending(words, len(words))
    last = words.at(core - 1)
    guesses = last.is_auxiliary("ダ") or last.is_auxiliary("デス")  # だろう and でしょう
    return (
        (last.form in ("命令形", "意志推量形") and not guesses)
        or (last.is_verb and core < marks and words[core].text == "な")
        or is_te_request(words, core)
        or bool(_SET_REQUESTS.search("".join(word.text for word in words[:core])))
    )
