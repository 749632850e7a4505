"""What an inline code of XLIFF or TMX stands for. Translating and reading pairs both go by this."""

import re
from collections.abc import Mapping

from tsugiki.formats.common.fragment import LINE_BREAK, Kind

_OPENING = {"bpt": "native", "bx": "empty", "sc": "code", "sm": "mark"}
_CLOSING = {"ept": "native", "ex": "empty", "ec": "code", "em": "mark"}
_UNSEEN = {"it", "ut"}
# The elements that hold no text: whatever is inside one is the original format's own code.
CODES = {*_OPENING, *_CLOSING, *_UNSEEN, "ph", "x"}

_BREAKS = {"lb", "pb", "xlf:lb", "xlf:pb"}
_NATIVE_BREAK = re.compile(r"\s+$|<br\b|\\n$", re.IGNORECASE)
_NATIVE_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]*+)[^<>]*(?<!/)>")
_ANGULAR_TAG = re.compile(r"(START|CLOSE)_(\w+?)(?:_[0-9]+)?")


def native_code(attributes: Mapping[str, str], content: str) -> str:
    """The code as the original file has it, if the XLIFF says."""
    return content or attributes.get("equiv-text") or attributes.get("equiv") or attributes.get("disp", "")


def _type(attributes: Mapping[str, str]) -> str:
    return attributes.get("ctype") or attributes.get("subType") or attributes.get("type", "")


def is_formatting(attributes: Mapping[str, str], native: str) -> bool:
    """Whether a code that stands alone is markup, and not a variable."""
    return _type(attributes) in ("fmt", "image") or native.startswith("<")


def code_role(name: str, attributes: Mapping[str, str], native: str) -> tuple[Kind, str]:
    """Return the kind of one of CODES, and the name that it shares with its partner if it has one."""
    if name in _OPENING:
        return Kind.OPENING, _OPENING[name] + (attributes.get("id", "") if name[0] == "s" else "")
    if name in _CLOSING:
        return Kind.CLOSING, _CLOSING[name] + attributes.get("startRef", "")
    if name in _UNSEEN:
        return Kind.HIDDEN, ""
    if _type(attributes) in _BREAKS or _NATIVE_BREAK.match(native):
        return Kind.BREAK, LINE_BREAK
    # Some tools write each end of a pair as a code that stands alone.
    if angular := _ANGULAR_TAG.fullmatch(attributes.get("equiv") or attributes.get("id", "")):
        return Kind.OPENING if angular[1] == "START" else Kind.CLOSING, angular[2]
    if (tag := _NATIVE_TAG.fullmatch(native)) and tag[2].lower() not in ("img", "input"):
        return Kind.CLOSING if tag[1] else Kind.OPENING, f"<{tag[2]}"
    return Kind.WORD, ""
