import pytest

from tsugiki.politeness.requests import is_request


@pytest.mark.parametrize(
    "sentence",
    [
        "電源を切ってください。",
        "触らないで下さい。",
        "ご確認ください。",
        "早く寝なさい。",
        "ちょっと待ってね。",
        "走るな！",
        "逃げろ！",
        "一緒に行きましょう。",
        "ご確認をお願いいたします。",
        "ここに入ってはいけません。",
    ],
)
def test_a_request(sentence):
    assert is_request(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "電源を切ります。",
        "速度を上げる。",
        "明日は雨でしょう。",
        "きれいだな。",
        "「待ってください」と言いました。",
        "設定について",
        "",
    ],
)
def test_a_statement_or_a_label(sentence):
    assert not is_request(sentence)
