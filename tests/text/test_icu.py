import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from text.stand_in import backwards, translate
from tsugiki.errors import InputError
from tsugiki.text.document import read_document
from tsugiki.text.icu.branches import Message, branch_pairs
from tsugiki.text.icu.syntax import Choice, Count, Verbatim, parse
from tsugiki.text.plurals import agree


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            "{n, plural, =0 {Wait} one {# cat} other {# files}}",
            "{n, plural, =0 {待つ} other {#ファイル}}",
        ),
        (
            "Good morning. Send {n, plural, one {# cat} other {# files}} now. Thanks.",
            "良い朝。{n, plural, other {送る#ファイル今。}}感謝。",
        ),
        (
            "{who, select, cat {Cat} other {Dog}} likes {n, plural, offset:1 =1 {you} other {# files}}",
            "{who, select, cat {{n, plural, offset:1 =1 {猫好き君} other {猫好き#ファイル}}} "
            "other {{n, plural, offset:1 =1 {犬好き君} other {犬好き#ファイル}}}}",
        ),
        (
            "{n, plural, other {# files {a, select, x {here} other {now}}}}",
            "{n, plural, other {{a, select, x {{n, number}ファイルここ} other {{n, number}ファイル今}}}}",
        ),
        (
            "{n, plural, one {# cat} other {# files}} {n, plural, one {came} other {moved}}",
            "{n, plural, other {#ファイル移動}}",
        ),
        (
            "{n, plural,\n  one {\n    # cat\n  }\n  other {\n    # files\n  }\n} moved\nDog",
            "{n, plural,\n  other {#ファイル移動}\n}\n犬",
        ),
        ("{a, select, other {Type '{' now}}", "{a, select, other {入力'{'今}}"),
        (
            "{n, plural, other {Type '#' {d, number, #,##0}}}",
            "{n, plural, other {入力'#' {d, number, #,##0}}}",
        ),
        ("Send #cat {n, plural, other {# files}}", "送る#cat {n, plural, other {#ファイル}}"),
        ("Send {0,choice,0#cat|1<{0} files}", "{0,choice,0#送る猫|1<送る{0}ファイル}"),
        ("Type `{n, plural, other {cat}}`", "入力`{n, plural, other {cat}}`"),
        ("%s {n, plural, one {cat} other {dog}}", "%s {n, plural, one {猫} other {犬}}"),
    ],
)
def test_each_branch_is_translated_as_a_whole_sentence(message, expected):
    assert translate(message) == expected


def test_the_words_around_a_choice_move_with_the_translation():
    message = "Send {n, plural, one {cat} other {files}} now"
    assert translate(message, rearrange=backwards) == "{n, plural, other {今ファイル送る}}"


def test_messages_in_a_page():
    page = "<p>{n, plural, one {cat} other {<b>dog</b><br>now}}</p><pre>{n, plural, other {cat}}</pre>"
    assert translate(page, format="html") == (
        "<p>{n, plural, other {<b>犬</b><br>今}}</p><pre>{n, plural, other {cat}}</pre>"
    )


def written(message, translations):
    read = Message(message, parse(message, 0, len(message)), "ja", "en")
    return read.write([translations[text] for text in read.texts])


def test_english_gets_its_forms():
    assert written(
        "{n, plural, =0 {なし} other {#件}}", {"なし": "None", "47件": "There are 47 new entries"}
    ) == ("{n, plural, =0 {None} one {There is # new entry} other {There are # new entries}}")
    assert written("{n, selectordinal, other {#位}}", {"47位": "47th place"}) == (
        "{n, selectordinal, one {#st place} two {#nd place} few {#rd place} other {#th place}}"
    )


@pytest.mark.parametrize(
    ("name", "expected"),
    [("a", "It's the players''"), ("VAR_SELECT", "It's the players'")],  # Angular has no quoting
)
def test_an_apostrophe_never_starts_a_quotation(name, expected):
    message = "{" + name + ", select, other {選手}}"
    assert written(message, {"選手": "It's the players'"}) == message.replace("選手", expected)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("%d file was deleted.", "%d files were deleted."),
        ("%d unread text message", "%d unread text messages"),
        ("%d person likes it", "%d people like it"),
        ("Found %d match in files", "Found %d matches in files"),
        ("%d day ago", "%d days ago"),
        ("%d Reply", "%d Replies"),
        ("%d item selected", "%d items selected"),
        ("%d selected", "%d selected"),
        ("%d of the files", "%d of the files"),
        ("%d MB", "%d MB"),
        ("%d address", "%d addresses"),
    ],
)
def test_english_agrees_with_its_count(one, other):
    assert [agree(text, "%d", True) for text in (one, other)] == [one, one]
    assert [agree(text, "%d", False) for text in (one, other)] == [other, other]


@pytest.mark.parametrize("message", ["{n, plural, one {cat} other {files", "{n, plural, one {cat} {files}}"])
def test_a_broken_message_is_refused_and_a_sketch_is_copied(message):
    with pytest.raises(InputError, match="not well-formed"):
        translate(message)
    assert translate("Type {n, plural, one {cat} ...}") == "入力{n, plural, one {cat} ...}"


def test_quoted_braces_stay_around_their_word():
    message = "{a, select, other {Type '{'cat'}' now}}"
    assert translate(message, rearrange=backwards) == "{a, select, other {今'{'cat'}'入力}}"


def test_deep_nesting_is_refused():
    with pytest.raises(InputError, match="more than 10 choices deep"):
        read_document("{a, select, other {" * 5000 + "x" + "}}" * 5000, "en", "ja")
    nested = "".join(f"{{a{at}, selectordinal, other {{" for at in range(10))
    with pytest.raises(InputError, match="more than 2,000 branches"):
        read_document(nested + "猫" + "}}" * 10, "ja", "en")


def test_a_long_run_of_choices_is_translated_apart():
    assert translate("{a, select, other {cat}} " * 500).count("{a, select, other {猫}}") == 500


def test_two_messages_pair_up_by_their_selectors():
    english = "You have {n, plural, =0 {none} one {# file} other {# files}}."
    assert branch_pairs(english, "{n, plural, =0 {なし} other {#個です}}。") == [
        ("You have none.", "なし。"),
        ("You have 47 files.", "47個です。"),
    ]
    assert branch_pairs(english, "{n}個です。") == [("You have 47 files.", "47個です。")]


def shown(nodes, values):
    """Format a message, as a program would."""
    pieces = []
    for node in nodes:
        if isinstance(node, Choice):
            branches = {branch.selector: branch.nodes for branch in node.branches}
            pieces.append(shown(branches.get(f"={values[node.name]}", branches["other"]), values))
        elif isinstance(node, Count):
            pieces.append(str(values[node.name] - node.offset))
        else:
            text = node.spelling if isinstance(node, Verbatim) else node
            for name, value in values.items():
                text = text.replace(f"{{{name}, number}}", str(value))
            pieces.append(text)
    return "".join(pieces)


def _choice(inner):
    return st.builds(
        "{{{}, plural, offset:{} =2 {{{}}} other {{{}}}}}".format,
        st.sampled_from("ab"),
        st.integers(0, 1),
        inner,
        inner,
    )


_WORDS = st.sampled_from(["cat ", "# ", "it''s ", "'{' ", "Go. ", "{x} ", "<b>a</b> "])
_MESSAGES = st.recursive(
    _WORDS, lambda inner: st.lists(inner | _choice(inner), max_size=3).map("".join), max_leaves=8
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(_MESSAGES, _choice(_MESSAGES), _MESSAGES, st.integers(2, 3), st.integers(2, 3))
def test_moving_words_into_branches_changes_nothing_that_is_shown(before, choice, after, a, b):
    message = before + choice + after
    parsed = parse(message, 0, len(message))
    read = Message(message, parsed, "en", "ja")
    rewritten = read.write(read.texts)
    old, new = (shown(each.nodes, {"a": a, "b": b}) for each in (parsed, parse(rewritten, 0, len(rewritten))))
    assert new.replace(" ", "") == old.replace(" ", "")
