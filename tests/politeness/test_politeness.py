import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsugiki.analysis.words.japanese import tokenize
from tsugiki.politeness.prose import common_formality, in_register
from tsugiki.politeness.register import register_of
from tsugiki.text.markers import LITERAL
from tsugiki.text.rendering import Link, Rendering

# The dictionary form, and the forms before ます, before ない, with た, and of the will.
VERBS = """
本を買う 本を買い 本を買わ 本を買った 本を買おう
字を書く 字を書き 字を書か 字を書いた 字を書こう
駅へ行く 駅へ行き 駅へ行か 駅へ行った 駅へ行こう
検査を行う 検査を行い 検査を行わ 検査を行った 検査を行おう
海で泳ぐ 海で泳ぎ 海で泳が 海で泳いだ 海で泳ごう
彼と話す 彼と話し 彼と話さ 彼と話した 彼と話そう
駅で待つ 駅で待ち 駅で待た 駅で待った 駅で待とう
ここで死ぬ ここで死に ここで死な ここで死んだ ここで死のう
外で遊ぶ 外で遊び 外で遊ば 外で遊んだ 外で遊ぼう
本を読む 本を読み 本を読ま 本を読んだ 本を読もう
家に帰る 家に帰り 家に帰ら 家に帰った 家に帰ろう
責任を問う 責任を問い 責任を問わ 責任を問うた 責任を問おう
服を着る 服を着 服を着 服を着た 服を着よう
肉を食べる 肉を食べ 肉を食べ 肉を食べた 肉を食べよう
また来る また来 また来 また来た また来よう
持ってくる 持ってき 持ってこ 持ってきた 持ってこよう
保存する 保存し 保存し 保存した 保存しよう
彼を信じる 彼を信じ 彼を信じ 彼を信じた 彼を信じよう
本を読ませる 本を読ませ 本を読ませ 本を読ませた 本を読ませよう
"""
BOTH_WAYS = [
    pair
    for plain, stem, negative, past, will in map(str.split, VERBS.strip().split("\n"))
    for pair in (
        (f"{plain}。", f"{stem}ます。"),
        (f"{past}。", f"{stem}ました。"),
        (f"{negative}ない。", f"{stem}ません。"),
        (f"{negative}なかった。", f"{stem}ませんでした。"),
        (f"{will}。", f"{stem}ましょう。"),
        (
            f"{past[:-1]}{'て' if past[-1] == 'た' else 'で'}。",
            f"{past[:-1]}{'て' if past[-1] == 'た' else 'で'}ください。",
        ),
    )
] + [
    line.split()
    for line in f"""
    時間がある。 時間があります。
    時間がない。 時間がありません。
    時間がなかった。 時間がありませんでした。
    彼は学生だ。 彼は学生です。
    町は静かだった。 町は静かでした。
    彼は学生ではない。 彼は学生ではありません。
    明日は雨だろう。 明日は雨でしょう。
    この本は高い。 この本は高いです。
    この本は高かった。 この本は高かったです。
    この本は高くない。 この本は高くありません。
    水が飲みたい。 水が飲みたいです。
    値は保存される。 値は保存されます。
    先生がいらっしゃる。 先生がいらっしゃいます。
    雨かもしれない。 雨かもしれません。
    行かなければならない。 行かなければなりません。
    明日行くか。 明日行きますか。
    これは何？ これは何ですか？
    明日行く？ 明日行きますか？
    なぜ行くのか。 なぜ行くのですか。
    いい天気だね。 いい天気ですね。
    触らないで。 触らないでください。
    雨が降ったが、出かけた。 雨が降りましたが、出かけました。
    高いけど、買う。 高いですけど、買います。
    雨なので、行かない。 雨ですので、行きません。
    彼が書いた本を読んだ。 彼が書いた本を読みました。
    彼は「行きます」と言った。 彼は「行きます」と言いました。
    彼は「行くが、遅れる」と言った。 彼は「行くが、遅れる」と言いました。
    {LITERAL}を開く（省略できる）。 {LITERAL}を開きます（省略できる）。
    答えは{LITERAL}だ。 答えは{LITERAL}です。
    雨だ。傘がない。 雨です。傘がありません。
    ありがとう。 ありがとうございます。
    """.strip().split("\n")
]


def rendering(text):
    words = tokenize(text).words
    return Rendering(words, [Link(at, at + 1, at) for at in range(len(words))])


def written(texts, formality, source="It is so.", approved=()):
    sentences = [(source, rendering(text)) for text in texts]
    if formality == "default":
        formality = common_formality(sentences, approved)
    return ["".join(in_register(*sentence, formality).words) for sentence in sentences]


def test_every_conjugation_goes_both_ways_and_what_is_right_already_stays():
    plain, polite = map(list, zip(*BOTH_WAYS, strict=True))
    assert written(plain, "more") == polite
    assert written(polite, "less") == plain
    assert written(polite, "more") == polite
    assert written(plain, "less") == plain


@pytest.mark.parametrize(
    ("plain", "polite"),
    [
        ("これは本である。", "これは本です。"),
        ("彼は王であった。", "彼は王でした。"),
        ("窓を開けろ。", "窓を開けてください。"),
        ("早く行け！", "早く行ってください！"),
        ("ここで泳ぐな。", "ここで泳がないでください。"),
        ("手伝ってくれ。", "手伝ってください。"),
        ("どこへ行くの？", "どこへ行くのですか？"),
        ("雨が降るかな。", "雨が降るでしょうか。"),
        ("もう知ってる。", "もう知っています。"),
        ("さあ行くぞ。", "さあ行きますよ。"),
        ("何があろうが、行く。", "何があろうが、行きます。"),
        ("それはありうる。", "それはありえます。"),
        ("おやすみなさい。", "おやすみなさい。"),
        ("これは東京の地図。", "これは東京の地図です。"),
        ("考えてごらん。", "考えてみてください。"),
    ],
)
def test_more(plain, polite):
    assert written([plain], "more") == [polite]


@pytest.mark.parametrize(
    ("polite", "plain"),
    [
        ("少々お待ちください。", "少々待って。"),
        ("資料をご確認ください。", "資料を確認して。"),
        ("こちらをご覧ください。", "こちらを見て。"),
        ("水をください。", "水をくれ。"),
        ("明日連絡いたします。", "明日連絡する。"),
        ("準備しております。", "準備している。"),
        ("教えていただけますか。", "教えてもらえるか。"),
        ("質問はございません。", "質問はない。"),
        ("雨が降りましたら、やめます。", "雨が降ったら、やめる。"),
        ("どういたしまして。", "どういたしまして。"),
        ("駅はどこですか。", "駅はどこなのか。"),
        ("確認をお願いします。", "確認を頼む。"),
        ("すみません。", "すまない。"),
        ("窓を開けなさい。", "窓を開けて。"),
    ],
)
def test_less(polite, plain):
    assert written([polite], "less") == [plain]


def test_by_default_a_text_keeps_one_register_and_gives_no_orders():
    assert written(["雨だ。"], "default") == ["雨だ。"]
    assert written(["雨だ。", "傘があります。"], "default") == ["雨です。", "傘があります。"]
    assert written(["雨だ。"] * 3 + ["傘があります。"], "default") == ["雨だ。"] * 3 + ["傘がある。"]
    assert written(["窓を開けなさい。"], "default") == ["窓を開けてください。"]
    assert written(["ごめんなさい。"], "default") == ["ごめんなさい。"]
    assert written(["雨です。", "風です。"], "default", approved=["傘がある。"]) == ["雨だ。", "風だ。"]


def test_labels_and_headings_stay():
    for formality in ("default", "more", "less"):
        for source in ("Open file", "Open file...", "How you open a file", "打开文件"):
            assert (
                written(["ファイルを開く", "ファイルを開きなさい"], formality, source)
                == ["ファイルを開く"] * 2
            )
    assert written(["私は行く"], "more", "I will go") == ["私は行きます"]
    assert written(["東京の地図。"], "more", "A map of Tokyo.") == ["東京の地図。"]
    assert written(["保存された"], "more", "File saved") == ["保存されました"]


def test_a_verb_keeps_its_links():
    polite = in_register("I read it.", rendering("本を読んだ。"), "more")
    linked = {link.start: polite.words[link.target] for link in polite.links}
    assert linked[0] == "本" and linked[2].startswith("読み") and linked[4] == "。"


def test_the_register_of_a_sentence():
    for plain, polite in BOTH_WAYS[:-1]:
        assert register_of(plain) == ("plain" if plain != "これは何？" else None), plain
        assert register_of(polite) == "polite", polite
    for text in ("", "。", "ログファイル", "ファイルを開く", "設定について", "こんにちは。", "「行きます」"):
        assert register_of(text) is None, text


PIECES = "行く 行き ます ませ ん でし た です だ ない て ください なさい "
PIECES += "お の か ね な が 、 。 ？ 「 」 （ ） 高い である"


@given(
    st.lists(st.sampled_from([*PIECES.split(), LITERAL, "a b"]), max_size=8),
    st.sampled_from(["more", "less"]),
)
def test_any_words_keep_their_markers_and_valid_links(words, formality):
    links = [Link(at, at + 1, at) for at in range(len(words))]
    found = in_register("It is.", Rendering(words, links), formality)
    assert found.words.count(LITERAL) == words.count(LITERAL)
    assert all(found.words[link.target] for link in found.links)
