"""The language that a file's name or folder states, as in `ja.json`, `values-ja` and `ja.lproj`."""

import re
from locale import locale_alias
from pathlib import PurePath

_SERVED = ("en", "ja", "zh")
_ANY = "|".join(sorted({name.partition("_")[0] for name in locale_alias if re.match("[a-z]{2,3}_", name)}))
# After other words only these count, since `sign_in` and `user_id` name no language. Nor does `en-ja`.
_COMMON = "en|ja|zh|ar|bg|ca|cs|da|de|el|es|fa|fi|fr|he|hu|ko|nb|nl|pl|pt|ro|ru|sk|sl|sr|sv|th|tr|uk|vi"
_REGION = r"(?:[-_](?:r?[A-Z]{2}|[Hh]an[st]|Latn|Cyrl|419|us|gb|jp|cn|tw|hk|br)){0,2}"
CODE = re.compile(rf"(?P<language>{_ANY}){_REGION}")
_IN_FILE = re.compile(rf"(?:\A|(?<=\.)|(?<=[_-])(?<!\b(?:en|ja|zh)-)(?={_COMMON})){CODE.pattern}\Z")
_IN_FOLDER = re.compile(
    rf"(?:\A(?={CODE.pattern.replace('?P<language>', '?:')}\Z|[\w-]+\.lproj\Z)|(?<=\Avalues-)(?:b\+)?)"
    rf"(?P<language>[a-z]{{2,3}}){_REGION}(?:\+\w+)*(?![^.-])"
)
# What each platform puts before the language in a file's name.
_JOINTS = {".properties": "_", ".ts": "_", ".arb": "_"}


def named_language(path: PurePath, folders: int = 1) -> str:
    """The language that the name states, or one of the nearest `folders`; "" if none does."""
    marks = [_IN_FILE.search(path.stem), *map(_IN_FOLDER.search, path.parent.parts[::-1][:folders])]
    languages = [mark["language"] for mark in marks if mark]
    return min(languages, key=lambda language: language not in _SERVED, default="")  # en/hr.json is English


def folder_language(folder: PurePath) -> str:
    return named_language(folder / "-")


def _renamed(name: str, mark: re.Pattern[str], target: str) -> str:
    return mark.sub(lambda found: target if found["language"] in _SERVED else found[0], name)


def _translated_folder(name: str, target: str) -> str:
    if _IN_FOLDER.search(name):
        return _renamed(name, _IN_FOLDER, target)
    return re.sub(r"\ABase(?=\.lproj\Z)", target, re.sub(r"\Avalues(?![^-])", f"values-{target}", name))


def translated_path(path: PurePath, target: str, must_differ: bool) -> PurePath:
    """The name that the platform gives to the same file in `target`. `path` is relative to its folder."""
    folders = [_translated_folder(part, target) for part in path.parent.parts]
    renamed = PurePath(*folders, _renamed(path.stem, _IN_FILE, target) + path.suffix)
    if renamed == path and must_differ:
        renamed = path.with_stem(path.stem + _JOINTS.get(path.suffix, ".") + target)
    return renamed.with_suffix(".po") if path.suffix == ".pot" else renamed
