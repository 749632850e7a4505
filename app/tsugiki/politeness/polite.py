"""Turning plain Japanese into polite."""

from collections.abc import Iterator

from tsugiki.politeness.changes import Change, forms_at, replacing
from tsugiki.politeness.endings import find_ending
from tsugiki.politeness.register import is_greeting, is_te_request, register_at
from tsugiki.text.japanese.morphemes import Morphemes

_COPULAS = {"だ": "です", "な": "です", "だろう": "でしょう", "だろ": "でしょう"}
_AFTER_DE = {"ます": "です", "ました": "でした", "ましょう": "でしょう"}  # である is a copula too
_NEGATIVES = ("ない", "無い")
_BEFORE_BUT = ("が", "けど", "けれど")
# Rough or intimate particles, and what polite speech has instead.
_PARTICLES = {
    **dict.fromkeys(("な", "なあ", "なぁ", "ねえ", "よな", "わね"), "ね"),
    **dict.fromkeys(("ぞ", "ぜ", "わよ"), "よ"),
    **dict.fromkeys(("さ", "わ"), ""),
    **dict.fromkeys(("かい", "い", "かな", "かなあ", "かしら"), "か"),
    **{"じゃん": "よね", "け": "っけ", "っ": "", "なよ": "よ"},
}
_WONDERING = ("かな", "かなあ", "かなぁ", "かしら")
_NEVER_FORBIDDEN = ("ある", "いる", "できる", "出来る", "思う", "なる", "わかる", "分かる", "違う", "困る")
_NOMINAL_TAGS = ("名詞", "代名詞", "形状詞", "接尾辞", "助詞-副助詞")
_THANKS = ("ありがとう", "おはよう", "おめでとう")

Rewritten = tuple[int, str]  # where a predicate's changed words start, and what stands in their place


def _request(words: Morphemes, core: int, particles: str) -> Rewritten | None:
    """Return the order that ends before `core` as a request, with its ください."""
    last = words.at(core - 1)
    if is_greeting(words, core):
        return None
    if last.text == "なさい":
        before = words.at(core - 2)
        if before.text in ("ごらん", "ご覧") or words.at(core - 3).text in ("お", "ご"):
            return core - 1, "ください"
        forms = forms_at(words, core - 2)
        return (core - 2, f"{forms.te}ください") if forms else (core - 1, "してください")
    if last.text in ("ごらん", "ご覧") and words.at(core - 2).text in ("て", "で"):
        return core - 1, "みてください"
    if last.text in ("くれ", "ちょうだい"):
        return core - 1 - (words.at(core - 2).text == "お"), "ください"
    if is_te_request(words, core) and particles in ("", "ね", "よ", "よね"):
        return core, "ください"
    if (forms := forms_at(words, core - 1)) and last.form == "命令形":
        return core - 1, f"{forms.te}ください"
    if forms and last.text == last.base and particles in ("な", "なよ") and last.base not in _NEVER_FORBIDDEN:
        return core - 1, f"{forms.negative}でください"
    return None


def _with_masu(words: Morphemes, verb: int, ending: str) -> Rewritten | None:
    forms = forms_at(words, verb)
    if forms is None:
        return None
    if forms.plain == "ある" and words.at(verb - 1).text == "で" and words[verb - 1].tag != "助詞-接続助詞":
        return verb - 1, _AFTER_DE.get(ending, f"では{forms.stem}{ending}")
    if words[verb].tag == "助動詞" and forms.plain in ("てる", "でる"):
        return verb, f"{forms.stem}い{ending}"
    return verb, forms.stem + ending


def _predicate(words: Morphemes, core: int) -> Rewritten | None:
    """Return the polite form of the predicate that ends before `core`, if it is a plain one."""
    is_past = words.at(core - 1).is_auxiliary("タ")
    at = core - 1 - is_past
    word, before = words.at(at), words.at(at - 1)
    if words.at(core - 1).form not in ("終止形", "連体形", "意志推量形"):
        return None
    if word.is_auxiliary("マス") or word.is_auxiliary("デス") or before.is_auxiliary("マス"):
        return None
    negative = "ませんでした" if is_past else "ません"
    if word.is_auxiliary("ダ"):
        polite = "でした" if is_past else _COPULAS.get(word.text)
        return (at, polite) if polite else None
    if word.is_auxiliary("ナイ") or word.is_auxiliary("ヌ") or word.base in _NEGATIVES:
        if before.is_verb and before.form == "未然形":
            return _with_masu(words, at - 1, negative)
        return at, f"{'は' if before.text == 'で' and before.tag != '助詞-接続助詞' else ''}あり{negative}"
    if word.is_auxiliary("マイ"):
        forms = forms_at(words, at - 1)
        return (at - 1, f"{forms.negative}でしょう") if forms else None
    if word.is_adjective or word.text == "べき":
        return None if word.form == "意志推量形" else (core, "です")
    return _with_masu(words, at, "ました" if is_past else "ましょう" if word.form == "意志推量形" else "ます")


def _final(words: Morphemes, end: int) -> Change | None:
    core, marks = find_ending(words, end)
    last = words.at(core - 1)
    particles = "".join(word.text for word in words[core:marks])
    is_asked = any(mark in word.text for word in words[marks:end] for mark in "?？")
    if last.text in _THANKS and last.tag.startswith(("感動詞", "形容詞")):
        return replacing(words, core, marks, "ございます")
    if last.text in ("なきゃ", "なくちゃ") and core == marks:
        return replacing(words, core, core, "いけません")
    if register_at(words, end) != "plain":
        is_bare = last.tag.startswith("形状詞") or (is_asked and last.tag.startswith(("代名詞", "副詞")))
        return (
            replacing(words, core, core, "ですか" if is_asked else "です")
            if is_bare and core == marks
            else None
        )
    if not is_asked and (request := _request(words, core, particles)):
        return replacing(words, request[0], marks, request[1] + particles.removeprefix("な"))
    if is_te_request(words, core):
        return replacing(words, core, marks, "くれますか") if is_asked and not particles else None
    if particles.startswith(("の", "ん")) and not particles.startswith(("ので", "んで")):  # 行くの？
        rest = "でしょうか" if particles[1:] in _WONDERING else "です" + _particles(particles[1:], is_asked)
        return replacing(words, core, marks, particles[0] + rest)
    if particles in _WONDERING and last.form != "意志推量形":
        return replacing(words, core - (last.text == "だ"), marks, "でしょうか")
    takes_copula = last.tag.startswith(_NOMINAL_TAGS) and last.text != "ごめん"
    found = (core, "です") if takes_copula and not last.conjugation else _predicate(words, core)
    if found is None:
        return None
    start, polite = found
    return replacing(words, start, marks, polite + _particles(particles, is_asked and polite != "でしょう"))


def _particles(plain: str, is_asked: bool) -> str:
    """Plain speech asks by its tone alone, where polite speech says か."""
    return _PARTICLES.get(plain, plain) or ("か" if is_asked else "")


def without_order(words: Morphemes, start: int, end: int) -> Iterator[Change | None]:
    """Yield what turns a final なさい, which only a parent or a teacher says, into a request."""
    if words.at(find_ending(words, end).core - 1).text == "なさい":
        yield _final(words, end)


def to_polite_clause(words: Morphemes, start: int, end: int) -> Iterator[Change | None]:
    """Do as `to_polite` does, and give a verb to a sentence that ends in a noun, as a headline would."""
    changes = list(to_polite(words, start, end))
    core, marks = find_ending(words, end)
    last = words.at(core - 1)
    if not changes[-1] and start < core == marks and last.tag.startswith(("名詞", "代名詞", "接尾辞-名詞")):
        ending = "します" if words.at(core - 2).text in ("を", "に") and "サ変" in last.tag else "です"
        changes.append(
            replacing(words, core, core, ending + _particles("", words.at(core).text in ("?", "？")))
        )
    yield from changes


def to_polite(words: Morphemes, start: int, end: int) -> Iterator[Change | None]:
    """Yield what makes the sentence words[start:end] polite: at its end, and before "but" and "because"."""
    for at in range(start + 1, find_ending(words, end).core):
        word = words[at]
        is_but = word.text in _BEFORE_BUT and word.tag == "助詞-接続助詞"
        is_because = word.tag == "助詞-準体助詞" and word.text + words.at(at + 1).text == "ので"
        # Without a comma it may be のではない, and 高いので is better than 高いですので.
        if is_because and (
            words.at(at + 2).text not in ("、", "，", ",") or words[at - 1].tag == "形容詞-一般"
        ):
            continue
        is_conceding = words[at - 1].form == "意志推量形" or words[at - 1].text == "まい"  # 何があろうが
        if (is_but or is_because) and not is_conceding and (found := _predicate(words, at)):
            yield replacing(words, found[0], at, found[1])
    yield _final(words, end)
