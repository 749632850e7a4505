"""Patterns, for the `regex` module, of text that is copied and never translated.

Each is either bounded or can start only once in a run of the characters that it scans, so that
searching stays linear in the length of the text.
"""

from tsugiki.text.reading.foreign_markup import FORMULA, ICON, POD, REST, SHORTCODE
from tsugiki.text.reading.placeholders import PERCENT_PLACEHOLDER, WEBLATE
from tsugiki.text.scripts import CJK

_ALNUM = "A-Za-z0-9"
_START = rf"(?<![{_ALNUM}_À-ÖØ-öø-ɏ])"
_END = rf"(?![{_ALNUM}_])"
_NAME = rf"[A-Za-z_][{_ALNUM}_]*+"

TAG = r"""</?[A-Za-z0-9][\w:.-]{0,60}+(?:\s(?:[^<>"']|"[^"<]{0,2000}+"|'[^'<]{0,2000}+'){0,500}+)?/?>"""
# "a <b and c> d" compares: a tag with more than a name has an attribute's "=" or a closing slash.
_REAL_TAG = rf"(?=<[^\s<>]{{1,62}}+\s?/?>|<[^<>=]{{1,200}}+=){TAG}"
BLOCK_TAG = (
    r"(?i:(?=</?(?:br|hr|p|div|li|[uod]l|d[dt]|t[rdh]|table|thead|tbody|h[1-6]|blockquote|body|html)[\s/>])"
    rf"{TAG})"
)
DIVIDER = rf"{BLOCK_TAG}|(?<![^ ])\|(?![^ ])|(?:\\r\\n|\\[nt])++"

_PLACEHOLDER = "|".join(
    [
        r"[$#%]?(?:\{(?:[^{}]{1,200}+|\{(?:[^{}]{1,200}+|\{[^{}]{0,200}+\}){0,9}+\}){0,20}+\})",
        r"<%[^<>]{0,200}%>|<\?[^<>]{0,200}\?>|<!--[^<>]{0,500}-->",
        r"<(?:https?://|[\w.+-]{1,64}+@)[^<>\s]{1,2000}+>",
        r"\[\[[^\[\]]{1,100}+\]\]",
        PERCENT_PLACEHOLDER,
        rf"\$\([^()]{{1,100}}+\)|\${_NAME}\$?|(?<![{_ALNUM}:{CJK}]):[a-z_]{{2,40}}+:?",
        rf"&(?:[A-Za-z][{_ALNUM}]{{1,30}}|#[0-9]{{1,7}}|#[xX][0-9A-Fa-f]{{1,6}});",
    ]
)
_RESERVED = (
    rf"\[[{_ALNUM}_]{{0,20}}+(?:[,:] ?[0-9]{{1,9}}+){{0,9}}+\](?<![a-z]{{2}}\])|\(\)"
    rf"|(?<!\*)\*(?i:pro|speaker|hearer|arb|exp|[a-z])\*(?!\*)|-[LR][RSC]B-"
)
CODE_ELEMENT = "<code>[^<]{1,500}+</code>"
_BACKQUOTED = r"``[^`]{1,300}+``|`(?![^`'\s]{1,100}+'[ ,.:;)])[^`]{1,300}+`"  # but GNU quotes `like this'
# One quick look ahead spares most characters all of these.
_FOREIGN = (
    rf"(?=[:`|\[<]|[A-Z]W?<)(?:{REST}|{POD}|{SHORTCODE}|{ICON})"
    rf"|{_START}(?=[^<]{{0,24}}+<(?:su|i>|em>|var>)){FORMULA}"
)
# Copied byte for byte, width and all.
ENCLOSED = rf"{_FOREIGN}|{_PLACEHOLDER}|{CODE_ELEMENT}|{_REAL_TAG}|{_BACKQUOTED}|{_RESERVED}"


def address(language: str) -> str:
    """URLs, e-mail addresses and paths. Without spaces to end them, they end with their ASCII."""
    letter = r"\w" if language == "en" else rf"{_ALNUM}_À-ÖØ-öø-ɏ"
    body = rf"[{letter}/#%&=+~@$*|^\\-]"
    bracketed = rf"\([{letter}%,.-]{{0,100}}+\)|\[[{letter}:]{{0,60}}+\]|\{{[{letter}.{{]{{0,60}}+\}}++"
    title = r"(?<=/wiki/)[\p{Han}\p{Katakana}ー]++"
    rest = rf"(?:{title}|{body}++|{bracketed}|(?!'s\b)[.,;:!?']{{1,3}}+(?={body}))"
    # Inside a path, a name in any script is safe where a separator or an extension follows it.
    folder = rf"(?<=[/\\])[\p{{Han}}\p{{Katakana}}ー{_ALNUM}_]{{1,40}}+(?=[/\\]|\.[A-Za-z])"
    spaced_folder = rf"(?<=\\)[A-Z][a-z]{{1,20}}+(?: [A-Z(][{_ALNUM})]{{0,20}}+){{1,3}}(?=\\)"
    return "|".join(
        [
            rf"(?:[A-Za-z][A-Za-z0-9+]{{1,15}}+://|{_START}(?:www\.|mailto:|tel:(?=[+0-9])|data:(?=\w+/))){rest}++",
            rf"(?<![{_ALNUM}_.@-])(?:[a-z0-9-]{{1,63}}+\.){{1,6}}[a-z]{{2,12}}+(?::[0-9]{{2,5}})?(?=/){rest}++",
            rf"(?<![{_ALNUM}_.+%-])[{_ALNUM}_][{_ALNUM}_.+%'-]{{0,63}}+@[{_ALNUM}-]++(?:\.[{_ALNUM}-]++)*+",
            rf"{_START}(?:[A-Za-z]:[\\/]|\\\\(?=\w)|(?:~|\.\.?)/|(?<!/)/(?=[A-Za-z_.]))"
            rf"(?:{spaced_folder}|{folder}|[/\\]|[{letter}~%+@$*-]++|\.++(?=[{letter}/\\]))*+",
        ]
    )


_ENDING = "(?i:st|nd|rd|th|s)"  # of a number
# These look like code, but are words, or the start of a time or an amount.
_ABBREVIATION = (
    r"(?:[A-Za-z]\.){1,5}[A-Za-z](?![A-Za-z0-9(])|(?i:ph\.d|no\.[0-9])"
    r"|(?:GMT|UTC|[A-Z]{1,2}[SD]T|[AP]M)[0-9]{1,2}[時时:]|(?:USD|EUR|GBP|JPY|CNY|RMB)[0-9]++(?![A-Za-z_-])"
)
_ARGUMENTS = r"\((?:[ -'*-~]|\([ -'*-~]{0,60}+\)){0,80}+\)"
_INDEX = rf"(?!{WEBLATE})\[[!-Z^-z]{{0,30}}+\]"
_JOINT = rf"(?:[./=@]|\\(?![nrt])|::|->)(?=[{_ALNUM}_])|-(?=[0-9])"
_TAIL = rf"(?:[{_ALNUM}_]++|{_JOINT}|{_INDEX}|{_ARGUMENTS})*+"
CODE = "|".join(
    [
        rf"{_START}(?!{_ABBREVIATION})(?:"
        + "|".join(
            [
                rf"[{_ALNUM}]*+_++[{_ALNUM}]",  # snake_case
                r"[A-Za-z]++[0-9]|[A-Z]{1,8}+-[0-9]",  # A3, UTF-8
                rf"(?![0-9]++(?:{_ENDING}|[eE][0-9]++){_END})[0-9]++[A-Za-z]",  # 3D, 0xFF
                r"[A-Za-z]++(?:-[A-Za-z]++){0,4}+(?:\.[a-z_]|\.[A-Z][a-z]*+[A-Z(]|\.[A-Z]{2}|::[A-Za-z])",
                rf"[A-Za-z]++(?!\(e?s\))(?=\((?:\)|[a-z0-9_'\"*]))(?={_ARGUMENTS})",  # a call
                rf"[A-Za-z]++(?=(?:[=@]|\\(?![nrt]))[{_ALNUM}]|{_INDEX})",
                rf"(?:[{_ALNUM}-]{{1,40}}+/){{1,9}}[{_ALNUM}_-]{{1,40}}+\.[a-z]",  # a relative path
                r"[A-Za-z]{65}",  # too long for a word
            ]
        )
        + f"){_TAIL}",
        rf"{_START}(?:[A-Za-z]\+\+|[A-G]#|[A-Za-z]{{1,3}}[²³¹⁰-₎]++(?:[A-Za-z][²³¹⁰-₎]*+)*+){_END}",
        rf"{_START}(?:(?i:ctrl|control|alt|shift|cmd|command|option|win|fn|meta) ?\+ ?){{1,4}}[{_ALNUM}]++",
        rf"(?<![{_ALNUM}*])\*\*?[a-z]++(?![{_ALNUM}*])",  # *args
        rf"(?<![{_ALNUM}&#])#[0-9][{_ALNUM}]*+",
        r"\([0-9]{2,4}\) ?[0-9]{3,4}-[0-9]{4}",  # a telephone number
        # options, dot files, mentions and hash tags
        rf"(?<![{_ALNUM}\p{{Latin}}_.,!?'\")\]-])(?:--?|\*?\.|[@#])[A-Za-z](?:-?[{_ALNUM}]++)*+{_TAIL}",
        rf"{_START}(?i:http\(s\))",
        # A name that no model knows, whose parts would be cut at the hyphen and moved apart.
        r"(?<![\p{Latin}-])(?=[A-Za-z-]{0,40}+[À-ÖØ-öø-ɏḀ-ỿ])"
        r"\p{Lu}\p{Latin}{1,30}+(?:-\p{Lu}\p{Latin}{1,30}+){1,4}+",
        r"\p{Latin}{65,}+(?<![A-Za-z]{65})",
    ]
)

_PICTURE = r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}--©®™‼⁉〰]"
_JOINERS = r"\u200d\ufe0e\ufe0f\u20e3\U000e0020-\U000e007f"
EMOJI = (
    rf"(?:(?:{_PICTURE}|[0-9#*]\ufe0f?\u20e3|[©®™‼⁉〰]\ufe0f)[{_JOINERS}]*+)++"
    rf"|(?<![{_ALNUM}])[:;]-?[()DP](?![{_ALNUM}(]|[{CJK}])"
    r"|[(（](?=[^()（）]{0,10}[\^＾´｀_＿ωДд∀▽°゜≧])(?![^()（）]{0,10}(?:[A-Za-z0-9]{2}|[\p{Han}\p{Hiragana}]))"
    r"[^()（）]{2,12}[)）]"
)

# Signs that are words or punctuation to the decoders when they stand alone.
_WORD_SIGN = r"[\p{Sc}%&/°℃~～〜]"
_SYMBOL = rf"[[\p{{S}}#*@\\_‹›§¶†‡•‣※〃〽‰′″]--{_WORD_SIGN}--[゛゜]]"
ORNAMENT = (
    rf"(?:(?!{_PICTURE}|{ENCLOSED})(?:{_SYMBOL}|-{{3,}}+|-++(?=>)"
    rf"|(?<=<)-++|!(?==)|:(?==)|[~～〜/&$]{{2,}}+|[(\[]{{3,}}+|[)\]]{{3,}}+"
    r"|[{}]|[\p{No}\p{Nl}--〇]))++"
)


def foreign(language: str) -> str:
    """Words in scripts that the language does not use, and private-use characters."""
    own = r"\p{Latin}\p{Common}\p{Inherited}" + ("" if language == "en" else r"\p{Han}")
    own += r"\p{Hiragana}\p{Katakana}" if language != "en" else ""
    letter = rf"[[\p{{L}}\p{{Nd}}]--[{own}]]"
    # Among Japanese or Chinese, the parts of O'Brien and AT&T would be cut at the sign and moved apart.
    joined = (
        ""
        if language == "en"
        else rf"|{_START}(?:[A-Za-z]++['’][A-Za-z]++|[A-Z]{{1,3}}+&[A-Z]{{0,3}}+){_END}"
    )
    return (
        rf"{letter}(?:{letter}|[\p{{M}}\u200c\u200dー]| (?={letter}))*+|[\p{{Co}}\p{{Cn}}\p{{Cs}}]++{joined}"
    )
