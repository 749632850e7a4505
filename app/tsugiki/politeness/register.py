"""Telling whether a Japanese sentence is polite (です・ます) or plain."""

from typing import Literal

from tsugiki.politeness.endings import find_ending, read_morphemes
from tsugiki.text.japanese.morphemes import Morphemes

Register = Literal["polite", "plain"]

FORMALITIES = ("default", "more", "less")
PLEASE = ("ください", "下さい")
# These end in なさい, but are greetings and not orders.
_BEFORE_GREETINGS = ("ごめん", "御免", "おやすみ", "お休み", "おかえり", "お帰り")
_FINAL_FORMS = ("終止形", "連体形", "命令形", "意志推量形")


def is_greeting(words: Morphemes, core: int) -> bool:
    """Whether the predicate that ends before `core` is one such as おやすみなさい."""
    before = "".join(word.text for word in words[max(core - 3, 0) : core - 1])
    return words.at(core - 1).text == "なさい" and before.endswith(_BEFORE_GREETINGS)


def is_te_request(words: Morphemes, core: int) -> bool:
    """Whether the predicate that ends before `core` is one such as 見て or 見ないで."""
    last, before = words.at(core - 1), words.at(core - 2)
    if last.text == "で" and before.text == "ない":
        return words.at(core - 3).is_verb
    is_particle = (
        before.base in ("つく", "よる", "関する", "対する", "おく") and words.at(core - 3).text == "に"
    )
    is_as = before.text == "し" and words.at(core - 3).text == "と"
    return (
        last.text in ("て", "で")
        and before.is_verb
        and before.form == "連用形"
        and not (is_particle or is_as)
    )


def register_at(words: Morphemes, end: int) -> Register | None:
    """Return the register of the sentence that ends before `end`."""
    core, marks = find_ending(words, end)
    last, at = words.at(core - 1), core - 1
    if is_greeting(words, core) or last.tag.startswith("感動詞"):
        return None
    if last.is_auxiliary("タ") or last.is_auxiliary("ヌ") or last.text == "て":
        at -= 1
    if last.text in PLEASE or words.at(at).is_auxiliary("マス") or words.at(at).is_auxiliary("デス"):
        return "polite"
    if (
        last.form in _FINAL_FORMS
        or is_te_request(words, core)
        or last.text in ("ちょうだい", "なさい", "ごらん")
    ):
        return "plain"
    return "plain" if last.text and core < marks and words[marks - 1].tag == "助詞-終助詞" else None


def register_of(sentence: str) -> Register | None:
    """Return the register of a Japanese sentence's last predicate.

    A noun phrase, a greeting and a whole quotation have none. Neither has a label such as ファイルを開く,
    which is told from a plain sentence by its dictionary form and its lack of a stop.
    """
    words = read_morphemes(sentence)
    last = words.at(len(words) - 1)
    is_label = last.is_verb and last.text == last.base and words.at(len(words) - 2).text not in ("で", "て")
    return None if is_label else register_at(words, len(words))
