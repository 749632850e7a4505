import pytest

from tsugiki.text.reading.placeholders import directives, fields, is_unnumbered


@pytest.mark.parametrize(
    ("text", "arguments", "numbered"),
    [
        ("%s", (None,), "%2$s"),
        ("% d", (None,), "%2$ d"),
        ("%-08.3lf", (None,), "%2$-08.3lf"),
        ("%'lld", (None,), "%2$'lld"),
        ("%<PRIu64>", (None,), "%2$<PRIu64>"),
        ("%.*s", (None, None), "%3$.*2$s"),
        ("%*.*f", (None, None, None), "%4$*2$.*3$f"),
        ("%@", (None,), "%2$@"),
        ("%#@people@", (None,), "%2$#@people@"),
        ("%qD", (None,), "%2$qD"),
        ("%3$.*1$s", (1, 3), "%3$.*1$s"),
        ("%3$#@people@", (3,), "%3$#@people@"),
        ("%[3]v", (3,), "%[3]v"),
        *((text, (), text) for text in ("%%", "%m", "%(name)s", "%<name>.2f")),
        ("{}", (None,), "{1}"),
        ("{!r:>8}", (None,), "{1!r:>8}"),
        ("{0:.2f}", (1,), "{0:.2f}"),
    ],
)
def test_a_directive_knows_its_arguments(text, arguments, numbered):
    [found] = [*directives(f"Got {text} now."), *fields(f"Got {text} now.")]
    assert found == (4, 4 + len(text), text, arguments)
    assert found.numbered(2) == numbered
    assert is_unnumbered(text) == (None in arguments)


@pytest.mark.parametrize(
    "text", ["50% done", "50 % d", "%1", "%L1", "%PATH%", "{name}", "{{}}", "the % sign"]
)
def test_other_text_holds_no_directive(text):
    assert [*directives(text), *fields(text)] == []


def test_in_a_known_format_every_percent_sign_counts():
    assert [found.text for found in directives("50% done, 1%s", is_format=True)] == ["% d", "%s"]
