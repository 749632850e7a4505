"""Width variants of letters and digits."""

import re

_WIDE = re.compile("[０-９Ａ-Ｚａ-ｚ]")
_WIDE_OFFSET = ord("Ａ") - ord("A")


def fold_width(text: str) -> str:
    """Turn full-width letters and digits into ASCII, one character for one, so offsets still hold."""
    return _WIDE.sub(lambda wide: chr(ord(wide[0]) - _WIDE_OFFSET), text)
