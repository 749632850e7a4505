"""Patterns for the markup that strings bring from other tools, and for HTML that is copied whole.

They suit both `re` and `regex`. Each is bounded, so that searching stays linear in the length of the text.
"""

_START = "(?<![A-Za-z0-9_])"

# reStructuredText: a role, a reference, a substitution and a footnote.
REST_ROLE = r":[a-z][\w.+-]{0,30}+(?::[a-z][\w.+-]{0,30}+){0,2}+:"
REST = (
    rf"{REST_ROLE}`[^`]{{1,300}}+`|`[^`]{{1,300}}+`(?:__?|{REST_ROLE})(?![A-Za-z0-9])"
    r"|(?<![A-Za-z0-9|])\|[A-Za-z][A-Za-z0-9_.-]{0,40}+\|_{0,2}+(?![A-Za-z0-9|])"
    r"|\[[\w#*.-]{1,40}+\]_(?![A-Za-z0-9])"
)

# Perl's POD, in which po4a also writes manual pages: B<bold>, I<italic>, L<link>, E<lt>.
_INNER_POD = r"[A-Z]<(?:[A-Z]<[^<>]{0,200}+>|[^<>]){0,200}+>"
_POD = (
    rf"(?:{_START}(?:[BCFILRSX]|CW)|E(?=<\w{{1,9}}>))<"
    rf"(?:< [^\n]{{1,200}}? >>|(?:{_INNER_POD}|[^<>]){{1,300}}+>)"
)
POD = rf"E<lt>[^<>]{{1,40}}?E<gt>|{_POD}(?:=?{_POD}){{0,9}}+"

# WordPress's shortcodes and BBCode. One bare word in brackets is a code only if it is closed later.
_VALUE = r"""(?:"[^"\]]{0,500}+"|'[^'\]]{0,500}+'|[^\s\]]{1,500}+)"""
_SETTINGS = rf"(?:={_VALUE}|(?: [\w-]{{1,40}}+={_VALUE}){{1,30}}+)(?: [a-z_-]{{1,40}}+)?"
SHORTCODE_TAG = rf"\[/?[a-z][a-z0-9_-]{{0,40}}+(?:{_SETTINGS})?(?: ?/)?\]"
SHORTCODE = rf"(?=\[(?:/|[a-z0-9-]{{1,40}}+(?:_| ?/\]|=| [\w-]{{1,40}}+=))){SHORTCODE_TAG}"

# A formula or a unit with raised or lowered figures: H<sub>2</sub>O, 20 m<sup>2</sup>, <i>x</i><sup>n</sup>.
_WORD = r"[A-Za-z]{4}|[^\x00-\u2fff]"
SCRIPT = rf"<su[bp](?: [^<>]{{0,100}}+)?>(?![^<>]{{0,12}}?(?:{_WORD}))[^<>]{{1,12}}+</su[bp]>"
_SYMBOLS = r"(?:[A-Z][a-z]?+|\((?=[A-Z])|(?<=[A-Za-z>])\)(?=<su)|[0-9]){1,12}+"
_UNIT = "(?:(?:[ckmnµμ]?[gmN]|mol|lb|[WJ])/)?(?:[cdkmnµμ]?m|ft|in|yd|mi|s)"
_BASE = (
    rf"(?:[0-9][0-9.,]{{0,20}}+ ?)?{_UNIT}|[0-9][0-9.,]{{0,20}}+[a-z]?|{_SYMBOLS}"
    r"|[b-df-hj-np-tv-z]{1,3}+|[a-zα-ω]|log|<(?:i|em|var)>[A-Za-zα-ω]</(?:i|em|var)>"
)
FORMULA = (
    rf"(?<![A-Za-z0-9&#])(?:{_BASE})(?:{SCRIPT}){{1,3}}+"
    rf"(?:{_SYMBOLS}(?![a-z])(?:{SCRIPT}){{0,3}}+){{0,20}}+"
)

# An icon font draws a picture for the word inside its element.
ICON = (
    r"""<(?:[a-z]{1,10}-icon\b|(?:i|span)\s[^<>]{0,200}?class\s*=\s*["']?[^<>"']{0,200}?(?:icon|symbol))"""
    r"[^<>]{0,400}+>\s{0,80}+[a-z0-9_-]{1,60}+\s{0,80}+</[a-z-]{1,20}+>"
)
