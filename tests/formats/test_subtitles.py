import re

import pytest

from text.stand_in import backwards
from tsugiki.errors import InputError
from tsugiki.formats.reading import read_file


def srt(*texts):
    cues = (f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{text}\n\n" for n, text in enumerate(texts, 1))
    return "".join(cues).replace("\n", "\r\n")


def test_srt(translated):
    cues = ["{\\an8}<i>Good\nmorning.</i>", "- Cat?\n- Dog!", "42", '<font color="red">Red</font> & cat.']
    expected = ["{\\an8}<i>良い朝。</i>", "- 猫？\n- 犬！", "42", '<font color="red">赤い</font>&猫。']
    assert translated("a.srt", srt(*cues)) == srt(*expected)


def test_a_sentence_over_several_cues_is_translated_whole_and_shared_out():
    file = read_file("a.srt", srt("When I came home,", "the cat was\nasleep.", "Good.").encode(), "en", "ja")
    assert [text.text for text in file.texts] == ["When I came home, the cat was asleep.", "Good."]
    assert file.write(["家に帰ると、猫は寝ていた。", "良い。"]).decode() == srt(
        "家に帰ると、", "猫は寝ていた。", "良い。"
    )
    assert file.write(["猫", "良い。"]).decode() == srt("猫", "猫", "良い。")


def test_a_long_translation_is_broken_into_lines():
    file = read_file("a.srt", srt("家に帰ると猫は\n寝ていた。").encode(), "ja", "en")
    assert file.texts[0].text == "家に帰ると猫は寝ていた。"
    written = file.write(["When I came home last night, the cat was fast asleep."])
    assert written.decode() == srt("When I came home last night,\nthe cat was fast asleep.")


def test_vtt(translated):
    def vtt(first, second):
        return (
            "WEBVTT - cat\n\nSTYLE\n::cue { color: red }\n\nNOTE cat\n\n"
            f"cat\n00:01.000 --> 00:02.000 line:0\n{first}\n\nNOTE dog\n\n00:03.000 --> 00:04.000\n{second}"
        )

    original = vtt("<v Red Cat>Good <00:01.500><c.red>morning</c>.", "Cat &amp; dog &lt;3")
    assert translated("a.vtt", original) == vtt(
        "<v Red Cat>良い<00:01.500><c.red>朝</c>。", "猫&amp;犬&lt; 3"
    )


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.srt", "Hello", "no cue"),
        ("a.srt", "1\n00:xx --> 3\nHi", "a.srt, line 2"),
        ("a.vtt", "Hi", "WEBVTT"),
    ],
)
def test_errors(translated, name, content, cause):
    with pytest.raises(InputError, match=cause):
        translated(name, content)


@pytest.mark.parametrize(
    ("source", "cue", "expected"),
    [
        ("en", "MAN 1: Red cat\nWOMAN (V.O.): Dog", "MAN 1: 赤い猫\nWOMAN (V.O.): 犬"),
        ("en", "- Mother: Red\ncat", "- 母: 赤い猫"),
        ("ja", "母：猫", "Mother: Cat"),
        ("ja", "猫\nThe cat likes dogs", "Cat\nThe cat likes dogs"),
        ("en", "这是猫\nRed\ncat", "这是猫\n赤い猫"),
    ],
)
def test_labels_and_a_second_language_stay_apart(translated, source, cue, expected):
    assert translated("a.srt", srt(cue), source) == srt(expected)


def test_rolling_captions_keep_their_lines_and_their_times_rise(translated):
    def vtt(*texts):
        return "WEBVTT\n\n" + "".join(
            f"00:0{n}.000 --> 00:0{n + 1}.000\n{text}\n\n" for n, text in enumerate(texts)
        )

    original = vtt(" \nred cat", "red cat\nmother<00:01.200><c> likes</c><00:01.500><c> dog</c>")
    output = translated("a.vtt", original, rearrange=backwards)
    assert re.sub("<[^>]*>", "", output) == vtt(" \n猫赤い", "猫赤い\n犬好き母")
    assert re.findall("<(00.*?)>", output) == ["00:01.200", "00:01.500"]
