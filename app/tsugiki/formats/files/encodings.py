"""Turning a file's bytes into text, and the declarations by which a file names its own encoding."""

import codecs
import math
import re

from charset_normalizer import CharsetMatch, from_bytes

from tsugiki.errors import InputError

BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)

# With every encoding allowed, short Shift_JIS files pass for Korean or Cyrillic.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp932", "euc_jp", "gb18030", "cp1252"]
# Windows programs declare a standard and write its superset, which adds characters such as ① and ㈱.
_SUPERSETS = {
    **dict.fromkeys(["shift_jis", "shift-jis", "sjis", "x-sjis", "windows-31j", "cp932"], "cp932"),
    **dict.fromkeys(["gb2312", "gbk", "gb18030"], "gb18030"),
    **dict.fromkeys(["iso-8859-1", "windows-1252"], "cp1252"),
    "euc-jp": "euc_jp",
    "big5": "cp950",
}
_MESSY = 0.2  # charset-normalizer's own threshold
# XML's declaration, HTML's <meta> and the header of a PO file.
_DECLARATION = re.compile(
    r"""(\A<\?xml|<meta|"Content-Type:)\s[^<>\n]{0,200}?(?:encoding|charset)\s*=\s*["']?+([\w.-]+)""", re.I
)
_DECLARED_WITHIN = 8192  # bytes


def _declared_name(content: bytes) -> str:
    found = _DECLARATION.search(content[:_DECLARED_WITHIN].decode("latin-1"))
    return found[2].lower() if found else ""


def declared_encoding(content: bytes) -> str:
    """Return the codec for the legacy encoding that a file declares, or "" if it declares none."""
    return _SUPERSETS.get(_declared_name(content), "")


def xml_encoding(start: bytes) -> str:
    """Return the codec for XML that is read as a stream, by the standard's own rules."""
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    wide = {
        codecs.BOM_UTF16_LE: "utf-16",
        codecs.BOM_UTF16_BE: "utf-16",
        b"<\0": "utf-16-le",
        b"\0<": "utf-16-be",
    }
    if start[:2] in wide:
        return wide[start[:2]]
    name = _declared_name(start) if start.startswith(b"<?xml") else ""
    try:  # a declaration that could be read as ASCII is wrong if it says UTF-16
        return _SUPERSETS.get(name) or (name if "<".encode(name) == b"<" else "utf-8-sig")
    except (LookupError, UnicodeError):
        return "utf-8-sig"


def declare_utf_8(text: str, is_page: bool) -> str:
    """Make XML's declaration say UTF-8, and a web page's <meta> too. Elsewhere a <meta> is in some string."""

    def corrected(found: re.Match[str]) -> str:
        spelling = {"<?xml": "UTF-8", "<meta": "utf-8" if is_page else ""}.get(found[1].lower())
        if not spelling or found[2].lower() == "utf-8":
            return found[0]
        return found[0].removesuffix(found[2]) + spelling

    reach = len(text) if is_page else _DECLARED_WITHIN
    return _DECLARATION.sub(corrected, text[:reach]) + text[reach:]


def _is_utf_8(match: CharsetMatch) -> bool:
    """English in UTF-16 is valid UTF-8 too, but half of it is NUL."""
    return "utf_8" in match.could_be_from_charset and 4 * match.raw.count(0) <= len(match.raw)


def decode_text(content: bytes, name: str, declared: str = "") -> str:
    """`declared` is the codec that the file names for itself, which rules out its look-alikes."""
    allowed = ["utf_8", declared] if declared else _ENCODINGS
    readings = from_bytes(content, threshold=math.inf, cp_isolation=allowed, preemptive_behaviour=False)
    # Short UTF-8 with many symbols looks messier than the Chinese that its bytes also spell.
    clean = (m for m in readings if m.chaos < _MESSY or _is_utf_8(m))
    match = max(clean, key=_is_utf_8, default=None)
    if match is None:
        raise InputError(f"{name} is not text in a known encoding, or is damaged. Save it as UTF-8.")
    return str(match)
