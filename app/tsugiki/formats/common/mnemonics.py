"""The key that chooses a menu item or a button, marked as in `_Open`, `Sa&ve` and `開く(_O)`."""

import re
from typing import NamedTuple

_LONGEST_LABEL = 80  # characters
_APPENDED = re.compile(r" ?[(（]([_&])([A-Za-z0-9])[)）](?=\W{0,4}\Z)")
_INSIDE = re.compile(r"(?<![^\s(/\"'-])([A-Za-z']*+)([_&])([A-Za-z0-9][A-Za-z']*+)(?![\w(;=@]|\.\w|/\S*[./])")
_ENDING = re.compile(r"(?:\.\.\.|[…:：])?\s*\Z")
# With one of these on either side of it, an underscore joins the words of a name in a program.
_NAME_PARTS = re.compile(
    "(?i)id|ids|ai|st|fd|dir|key|max|min|num|len|url|get|set|is|has|sys|tmp|ptr|str|int|map|log|db|no|pg"
    "|name|file|size|path|type|mode|user|time|list|data|info|code|count|value"
)


class Mnemonic(NamedTuple):
    label: str  # without the mark
    mark: str
    key: str

    def marked(self, translation: str, target: str) -> str:
        """English marks a letter of the label. Japanese adds the key in brackets, before any dots."""
        if target == "en":
            words = re.finditer(r"(?<![^\s(])[A-Za-z0-9]+", translation)
            places = [w.start() + at for w in words for at, c in enumerate(w[0]) if c.upper() == self.key]
            if places:
                at = min(places, key=lambda at: translation[at - 1 : at].isalpha())
                return translation[:at] + self.mark + translation[at:]
        end = next(_ENDING.finditer(translation)).start()
        return f"{translation[:end]}{' ' * (target == 'en')}({self.mark}{self.key}){translation[end:]}"


def _is_key(text: str, before: str, mark: str, after: str) -> bool:
    """Tell a marked key from `R&D`, `user_name` and `_exit`."""
    word = before + after
    if not before:
        if mark == "&":
            return True
        is_name = (after.isupper() and len(after) > 4) or re.search("[a-z][A-Z]", after)
        return not is_name and (not after.islower() or _is_label(text))
    if not word[1:].islower():
        return False
    if mark == "&":
        return word[0].isupper() or min(len(before), len(after)) < 4
    if word[0].isupper():
        return _is_label(text) and not (len(after) > 1 and _NAME_PARTS.fullmatch(after))
    joins_words = (
        after == "t"
        or _NAME_PARTS.fullmatch(before)
        or _NAME_PARTS.fullmatch(after)
        or min(len(before), len(after)) > 2
    )
    return _is_label(text) and not joins_words


def _is_label(text: str) -> bool:
    """A label begins with a capital and is no sentence."""
    return text[0].isupper() and not re.search(r"(?<!\.)\.\Z|%|: .|['\"`“]\S*_", text)


def find_mnemonic(text: str) -> Mnemonic | None:
    if len(text) > _LONGEST_LABEL or not ("_" in text or "&" in text):
        return None
    if found := _APPENDED.search(text):
        return Mnemonic(text[: found.start()] + text[found.end() :], found[1], found[2].upper())
    for found in _INSIDE.finditer(text):
        before, mark, after = found.groups()
        is_alone = len(re.findall(rf"{mark}(?!\s)", text.replace(mark * 2, ""))) == 1
        if is_alone and "\n" not in text and _is_key(text, before, mark, after):
            return Mnemonic(text[: found.start(2)] + text[found.end(2) :], mark, after[0].upper())
    return None
