"""The scripts of Japanese and Chinese, as bodies of regular-expression character classes."""

import re

HIRAGANA = "ぁ-ゖゝゞ"
KATAKANA = "ァ-ヺーヽヾㇰ-ㇿ"
HAN = "々〆〇〻㐀-䶿一-鿿\uf900-\ufaff\U00020000-\U0003ffff"
CJK = HIRAGANA + KATAKANA + HAN
CJK_CHARACTER = re.compile(f"[{CJK}]")

TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}  # for str.translate
