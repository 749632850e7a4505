import pytest

from tsugiki.errors import InputError
from tsugiki.text.detection import detect_language

SAMPLES = {
    "zh": ["请输入密码", "我是学生", "這是什麼", "營業時間", "请打开https://example.com/the/page/of/it"],
    "ja": ["東京駅前郵便局", "青い空 (live)", "営業時間", "ｶﾞｲﾄﾞ", "Amazon Web Services を使う"],
    "en": ["Hello", "What does 猫 mean?", "Los Angeles", "José had a café au lait."],
}
SAMPLES["en"] += ["Café menu", "Zürich office", "Crème brûlée", "Upload résumés", "OS version", "MIT license"]


@pytest.mark.parametrize(("language", "text"), [(k, text) for k, texts in SAMPLES.items() for text in texts])
def test_clear_cases(language, text):
    best, confidence = detect_language(text)[0]
    assert best == language
    assert 70 <= confidence <= 100


def test_shared_characters_leave_doubt():
    found = dict(detect_language("大学"))
    assert set(found) == {"ja", "zh"}
    assert max(found.values()) < 60


@pytest.mark.parametrize(
    "text",
    [
        "안녕하세요",
        "Привет, мир",
        "สวัสดี",
        "Bonjour tout le monde",
        "Guten Morgen",
        "Schöne Grüße",
        "Très bien",
    ],
)
def test_other_languages_are_refused(text):
    with pytest.raises(InputError, match="not served"):
        detect_language(text)


def test_no_words():
    assert detect_language("🙂 123") == [("en", 0)]


def test_scripts_in_html_do_not_count():
    assert detect_language("<script>if (a) do it with this or that</script>猫だ", "html")[0][0] == "ja"
