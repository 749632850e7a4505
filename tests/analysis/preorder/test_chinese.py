import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tsugiki.analysis.preorder.head_final import rules_for
from tsugiki.analysis.trees.head_rules import grammar_of
from tsugiki.engine.inspection import describe


def order(text, kind="head-final"):
    return describe([text], "zh", "tokens", kind)[0]


@pytest.mark.parametrize(
    ("text", "plain", "refined"),
    [
        ("我去过东京", "我 东京 过 去", "我 东京 去 过"),
        ("我不看电视", "我 电视 不 看", "我 电视 看 不"),
        ("天气是真好啊", "啊 天气 真好 是", "天气 真好 是 啊"),
        ("水果包括苹果等", "水果 等 苹果 包括", "水果 苹果 等 包括"),
    ],
)
def test_the_papers_examples(text, plain, refined):
    assert order(text, "head-final-plain") == plain
    assert order(text) == refined
    assert order(f"{text}。") == f"{refined} 。"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("她喝了一杯咖啡", "她 一 杯 咖啡 喝 了"),
        ("他拿着一把伞", "他 一 把 伞 拿 着"),
        ("我沒看過這部電影", "我 这 部 电影 看 过 没"),
        ("他不是我的朋友", "他 我 的 朋友 是 不"),
        ("他不能喝牛奶", "他 牛奶 喝 能 不"),
        ("你喜欢东京吗？", "你 东京 喜欢 吗 ？"),
        ("我们学习数学、物理等科目", "我们 数学 、 物理 等 科目 学习"),
        ("我在车站等你", "我 车站 在 你 等"),
        ("啊，我忘了钥匙", "啊 ， 我 钥匙 忘 了"),
        ("我喜欢猫和狗", "我 猫 和 狗 喜欢"),
        ("他吃了饭，看了电视", "他 饭 吃 了 ， 电视 看 了"),
        ("他在学校学习汉语", "他 学校 在 汉语 学习"),
        ("我们在公园里散步", "我们 公园 里 在 散步"),
        ("我对音乐感兴趣", "我 音乐 对 兴趣 感"),
        ("我把书放在桌子上", "我 书 把 桌子 上 在 放"),
        ("鱼被猫吃了", "鱼 猫 吃 被 了"),
        ("他还没写完作业", "他 还 作业 写 完 没"),
        ("他在看电视", "他 电视 看 在"),
        ("我去买面包", "我 面包 买 去"),
        ("我不知道他去了哪里", "我 他 哪里 去 了 知道 不"),
        ("他说：“我不去。”", "他 说 ： “ 我 去 不 。 ”"),
        ("如果你有时间，请给我打电话", "你 时间 有 如果 ， 我 给 电话 打 请"),
    ],
)
def test_everyday_sentences(text, expected):
    assert order(text) == expected


def test_the_rules_name_only_roles_that_exist():
    rules = rules_for("zh", "head-final")
    assert {*rules.in_place, *rules.after} <= set(grammar_of("zh").roles)


@pytest.mark.parametrize("kind", ["head-final", "head-final-plain"])
@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("我你不没去看在把被的了过等和吗啊书，。a1", min_size=1, max_size=25))
def test_an_order_is_a_permutation(kind, text):
    assert sorted(order(text, kind).split()) == sorted(order(text, "none").split())
