"""The shipped model states whom a Japanese sentence means."""

import re

import pytest

from tsugiki import Translator


@pytest.mark.parametrize("backend", ["pbmt", "t2s"])
def test_a_dropped_i_or_you_is_stated(backend):
    texts = ["昨日は徹夜した。", "これを手で縫ったんですか。"]
    mine, yours = Translator().translate(texts, "ja", "en", backend=backend)
    assert re.search(r"\bI\b", mine) and re.search(r"(?i)\byou\b", yours)


@pytest.mark.parametrize("backend", ["pbmt", "t2s"])
def test_it_is_stated_only_once(backend):
    texts = ["急いでいるんです。", "金曜日までに見積書を送っていただけますか。"]
    mine, yours = Translator().translate(texts, "ja", "en", backend=backend, quality="fast")
    assert len(re.findall(r"\bI\b", mine)) == len(re.findall(r"(?i)\byou\b", yours)) == 1
