"""Files with the same suffixes also hold settings, data and code, which a translation would ruin."""

import re
from pathlib import PurePath

from tsugiki.errors import InputError
from tsugiki.formats.apps.keyed.members import Strings, leaves
from tsugiki.formats.apps.locales import named_language
from tsugiki.formats.apps.prose import is_prose
from tsugiki.formats.format import File
from tsugiki.text.document import SOURCES

_TOOLS = re.compile(
    r"\..*|(?:package|composer)(?:-lock)?|[tj]sconfig.*|.*\.(?:config|schema)|pubspec|docker-.*"
)
# In a language's folder, these may be the names of parts of an app.
_SETTINGS = re.compile(
    r"manifest|angular|appsettings.*|compose|mkdocs|_config|(?:open|async)api|swagger"
    r"|application(?:-\w+)?|gradle(?:-wrapper)?|log4j2?|logging|pom|local|sonar-project"
)
_FOR_STRINGS = re.compile("(?i)messages|strings|translation|locale|labels|i18n|l10n|lang|bundle|texts")
# Keys that a file of settings has together.
_SIGNS = [
    {"compilerOptions"},
    {"devDependencies"},
    {"lockfileVersion"},
    {"manifest_version"},
    {"nbformat"},
    {"name", "version", "dependencies"},
    {"name", "version", "scripts"},
    {"name", "version", "main"},
    {"apiVersion", "kind"},
    {"openapi", "paths"},
    {"on", "jobs"},
    {"$schema", "properties"},
]


class OtherFileError(InputError):
    """A file is sound, but is of another kind than its name suggests."""


def _reason(path: PurePath, strings: Strings) -> str:
    is_named = named_language(path) in SOURCES
    if _TOOLS.fullmatch(path.stem) or (_SETTINGS.fullmatch(path.stem) and not is_named):
        return "its name is that of a file of settings"
    if strings.language or is_named or _FOR_STRINGS.search(path.stem):
        return ""
    keys = {member.key for member in strings.root.children}
    if signs := next((signs for signs in _SIGNS if signs <= keys), None):
        return f"it has the keys of a file of settings ({', '.join(sorted(signs))})"
    values = [leaf for leaf in leaves(strings.root) if not (leaf.is_own or leaf.is_blank)][:1000]
    texts = [leaf.value.text for leaf in values if leaf.value and is_prose(leaf.value.text, leaf.key)]
    # A setting is often one word in small letters, or in capitals.
    shown = sum(not (text.isascii() and text.isalpha() and not text.istitle()) for text in texts)
    if 4 * shown < len(values):
        return "few of its values are text to show"
    return ""


def check_holds_strings(file: File, strings: Strings) -> None:
    path = PurePath(file.name)
    if reason := _reason(path, strings):
        raise OtherFileError(
            f"it does not hold an app's strings: {reason}. If it does, name it for its language, as in "
            f"en{path.suffix}."
        )
