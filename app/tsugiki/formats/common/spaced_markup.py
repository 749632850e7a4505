"""The spaces without which reStructuredText does not see its inline marks. Markdown's do no harm by them."""

import regex

from tsugiki.text.reading.foreign_markup import REST

_MARKUP = regex.compile(
    rf"``(?:(?!``).){{1,300}}+``|{REST}|`[^`]{{1,300}}+`|(\*\*?)(?=[^\s*])[^*]{{1,300}}+(?<=\S)\1|https?://[!-~]++"
)
_MAY_PRECEDE = regex.compile(r"""[\s:/'"<(\[{-]|(?![!-~])[\p{Ps}\p{Pi}\p{Pf}\p{Pd}\p{Po}]|\Z""")
_MAY_FOLLOW = regex.compile(r"""[\s.,:;!?\\/'")\]}>-]|(?![!-~])[\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Po}]|\Z""")
_SIGNS = ("`", "*", "|", "]_")


def has_markup(text: str) -> bool:
    return any(sign in text for sign in _SIGNS) and any(m[0][0] != "h" for m in _MARKUP.finditer(text))


def without_escaped_spaces(text: str) -> str:
    """Japanese hides each of these spaces with a backslash. They are no part of the sentence."""
    return text.replace("\\ ", "")


def _parted(translation: str, original: str) -> str:
    """Asterisks that now touch are two emphases side by side, or one whose word is gone."""

    def parted(run: regex.Match[str]) -> str:
        if run[0] in original:
            return run[0]
        half = run[0][len(run[0]) // 2 :]
        return f"{half} {half}" if translation.count(half, 0, run.start()) % 2 else ""

    return regex.sub(r"(?<!\*)(?:\*\*){1,2}(?!\*)", parted, translation)


def spaced(translation: str, original: str) -> str:
    translation = _parted(translation, original)

    def apart(mark: regex.Match[str]) -> str:
        before, after = (
            translation[max(0, mark.start() - 1) : mark.start()],
            translation[mark.end() : mark.end() + 1],
        )
        return " " * (not _MAY_PRECEDE.match(before)) + mark[0] + " " * (not _MAY_FOLLOW.match(after))

    return _MARKUP.sub(apart, translation)
