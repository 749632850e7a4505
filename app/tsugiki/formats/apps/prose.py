"""Telling the words that an app shows from the other values that its files hold."""

import re

_WORD = re.compile(r"[^\W\d_]")
_PLACEHOLDER = re.compile(r"%?\{\{?[\w .:-]*\}\}?|%[-0-9$.#^_]*(?:@\w+@|l{0,2}[A-Za-z@])")
_TOKEN = re.compile(
    "|".join(
        [
            r"(?:[a-z][a-z0-9+.-]*://|mailto:|tel:|data:|www\.|\.{0,2}/(?=[\w{]))\S*",  # an address
            r"[\w.+-]+@[\w-]+\.[\w.-]+",
            r"#[0-9A-Fa-f]{3,8}|(?:rgb|hsl)a?\([^()]*\)|var\(--[\w-]+\)",  # a colour
            r"[@?]\+?\*?[\w.]+[:/][\w./-]+|@null|@empty|:\w+",  # a reference to another string
            r"[A-Za-z0-9]*(?:_[A-Za-z0-9]+){2,}|[a-z0-9]+_[a-z0-9]+|[A-Z0-9]+_[A-Z0-9]+",
            r"[a-z]{2,}(?:[A-Z][a-z0-9]*)+|[\w-]{2,}(?:[.:/][\w-]+)*[.:][\w-]{2,}",
            r"(?=[\w-]*[0-9])(?![0-9]+(?:st|nd|rd|th|-[a-z]+)\Z)[\w-]+",  # an id, a version or a size
            r"true|false|null|ltr|rtl|(?:en|ja|zh)(?:[-_]\w{2,4}){0,2}|(?:sans-)?serif[a-z-]*|monospace",
        ]
    ),
    re.ASCII,
)
_FIELD = r"(?:y{1,4}|Y{2,4}|[ML]{1,5}|d{1,4}|Do|DD?|[Ec]{1,6}|[Hhkjms]{1,2}|S{1,3}|[aAG]|tt|[zZX]{1,5})"
_DATE_PATTERN = re.compile(
    rf"(?=.*(?:yy|YY|MM|LLL|dd|DD|EEE|HH|hh|mm|[Md]/[dM]|[yM][年月]))"
    rf"(?:(?>{_FIELD})|'[^']*+'|\[[^\]]*+\]|(?<=[dD])T(?=H)|[\s.,:/()（）年月日時时分秒-])++"
)
_SPELLS_A_WORD = re.compile(r"(?i)(?:[a-z]*a[a-z]*|hmm+)[ .:]*")  # as "Add" does, with the letters of fields
_STRFTIME = re.compile(r"%[-_^0]?([A-Za-z])(?![A-Za-z])")
_KEY_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NAMES_A_SETTING = re.compile(
    "(?:id|key|ur[li]|href|src|icon|colou?r|slug|font|locale|tag)s?|values|class|type|lang|dir|order|align|variant"
)
_SETTING = re.compile(r"[a-z][a-z0-9-]*")


def _is_date_pattern(text: str) -> bool:
    if len(text) > 80:
        return False
    fields = set(_STRFTIME.findall(text)) if "%" in text else set()
    if len(fields) > 1 and not fields.isdisjoint("YyBbHIMm"):
        return True
    return bool(_DATE_PATTERN.fullmatch(text) and not _SPELLS_A_WORD.fullmatch(text))


def is_prose(text: str, key: str) -> bool:
    """Addresses, colours, ids, references and date patterns are not, nor is a string with no words."""
    text = text.strip()
    if not _WORD.search(_PLACEHOLDER.sub("", text) if "%" in text or "{" in text else text):
        return False
    if (len(text) < 2000 and _TOKEN.fullmatch(text)) or _is_date_pattern(text):
        return False
    if _SETTING.fullmatch(text):
        # "dark" is a word to show under the key `theme_dark`, and the program's own under `theme_key`.
        words = [word.lower() for word in _KEY_WORD.findall(key)]
        return text in words or not any(map(_NAMES_A_SETTING.fullmatch, words))
    return True
