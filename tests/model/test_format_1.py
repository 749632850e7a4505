"""format-1/ was written by the first release. It must never be trained again, only read."""

from pathlib import Path

from tsugiki import Translator

MODEL = Path(__file__).parent / "format-1"


def test_a_model_of_format_1_opens_whole():
    translator = Translator(MODEL)
    for backend in ("t2s", "pbmt"):
        (found,) = translator.translations(
            ["先生は鳥を見ました。"], backend=backend, explain=True, exact_matches=False
        )
        assert found.text == "The teacher saw a bird."
        assert {"lm_surface", "lm_class", "lm_pair"} <= found.sentences[0]["features"].keys()
    (found,) = translator.translations(["本はどこですか。"], explain=True)
    assert found.sentences[0]["exact_match"]["target"] == "Where is the book?"
