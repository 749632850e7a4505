"""Formality through a whole request, with the small model whose corpus is polite."""

import pytest

from tsugiki import Translator
from tsugiki.errors import InputError
from tsugiki.politeness.register import register_of
from tsugiki.request.formality import Formality
from tsugiki.text.document import read_document
from tsugiki.text.rendering import Rendering

APPLE = "She ate an apple."
PLAIN, POLITE = "彼女はりんごを食べた。", "彼女はりんごを食べました。"


@pytest.fixture(scope="module")
def translator(tiny_models):
    return Translator(models=tiny_models)


@pytest.mark.parametrize("backend", ["pbmt", "t2s"])
def test_more_and_less(translator, backend):
    assert translator.translate(APPLE, "en", "ja", backend=backend, formality="less") == PLAIN
    assert translator.translate(APPLE, "en", "ja", backend=backend, formality="more") == POLITE


def test_markup_alternatives_and_files_follow_but_quotations_do_not(translator, tmp_path):
    page = translator.translate(
        "<p>She <b>ate</b> an apple.</p>", "en", "ja", format="html", formality="less"
    )
    assert "<b>食べ" in page and page.replace("<b>", "").replace("</b>", "") == f"<p>{PLAIN}</p>"
    (found,) = translator.translations(APPLE, "en", "ja", alternatives=3, formality="less")
    assert "polite" not in map(register_of, found.alternatives)
    (tmp_path / "a.md").write_text(f'{APPLE}\n\n"{APPLE}"\n', encoding="utf-8")
    written = translator.translate_file(tmp_path / "a.md", "en", "ja", formality="less").decode()
    assert written.split() == [PLAIN, f"「{POLITE[:-1]}」"]


def test_english_has_no_register_and_a_wrong_choice_is_refused(translator):
    assert translator.translate(POLITE, "ja", "en", formality="less") == APPLE
    with pytest.raises(InputError, match="default, more, less"):
        translator.translate(APPLE, "en", "ja", formality="polite")


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        ("line", ["雨だ。\n風です。", "雪だ。"]),
        ("text", ["雨です。\n風です。", "雪だ。"]),
        ("all", ["雨です。\n風です。", "雪です。"]),
    ],
)
def test_which_sentences_share_a_register(scope, expected):
    texts = [
        (read_document(text, "en", "ja"), [Rendering([*words, "。"], []) for words in sentences])
        for text, sentences in (
            ("It is rain.\nIt is wind.", [["雨", "だ"], ["風", "です"]]),
            ("It is snow.", [["雪", "だ"]]),
        )
    ]
    formality = Formality("default", scope)
    formality.survey(texts)
    for document, renderings in texts:
        formality.apply(document, [renderings])
    assert [document.write(renderings) for document, renderings in texts] == expected
