import pytest

from tsugiki.errors import InputError
from tsugiki.training.data.dictionaries import read_edict

ENTRIES = """\
猫 [ねこま] /(n) (arch) mouser/
猫 [ねこ] /(n) (1) cat (the animal)/(n) (2) wheelbarrow/(P)/
蛙 [かえる] /(n) (uk) frog/
走る [はしる] /(v5r,vi) to run/to dash/(P)/
説明 [せつめい] /(n) a gloss that is far too long to use/
森川 [もりかわ] /(s) Morikawa/
シュミット /(s) Schmidt/
ナナ /(f) Nana/
"""


@pytest.fixture
def edict(tmp_path):
    path = tmp_path / "edict"
    path.write_text(ENTRIES, encoding="euc_jp")
    return path


def test_into_english(edict):
    assert read_edict([edict], "ja", "en", lambda word: word != "かえる").glosses == {
        "猫": "cat",
        "蛙": "frog",
        "カエル": "frog",
        "走る": "run",
        "シュミット": "Schmidt",
    }


def test_into_japanese(edict):
    assert read_edict([edict], "en", "ja", lambda word: True).glosses == {
        "cat": "猫",
        "wheelbarrow": "猫",
        "frog": "かえる",
        "run": "走る",
        "dash": "走る",
    }


def test_rules_are_made_of_common_senses_and_of_compounds(edict):
    more = "太陽電池 [たいようでんち] /(n) solar cell/photocell/\n東上 [とうじょう] /(n) going east/\n"
    edict.write_text(ENTRIES + more, encoding="euc_jp")
    assert read_edict([edict], "ja", "en", lambda word: word != "太陽電池").entries == [
        ("太陽電池", "solar cell"),
        ("猫", "cat"),
        ("猫", "wheelbarrow"),
        ("走る", "run"),
        ("走る", "dash"),
    ]
    entries = dict(read_edict([edict], "en", "ja", lambda word: " " not in word).entries)
    assert entries == {
        "cat": "猫",
        "wheelbarrow": "猫",
        "run": "走る",
        "dash": "走る",
        "frog": "かえる",
        "solar cell": "太陽電池",
    }


@pytest.mark.parametrize(
    ("content", "message"), [(ENTRIES.encode(), "EUC-JP"), (b"a\tb\nc\td\n", "line 2"), (b"", "no entries")]
)
def test_other_files_are_refused(edict, content, message):
    edict.write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_edict([edict], "ja", "en", lambda word: True)
