"""JSON and YAML files that have all their strings under a language's code, as Rails's do."""

from tsugiki.errors import InputError
from tsugiki.formats.apps.keyed.members import Member
from tsugiki.formats.apps.locales import CODE


def mark_language(content: str, members: list[Member]) -> str:
    """Return the code, or "". Its member gets the same key in every language, so that files can be joined."""
    if not members or not all(CODE.fullmatch(m.key) and (m.children or m.is_blank) for m in members):
        return ""
    if len(members) > 1:
        codes = ", ".join(member.key for member in members[:10])
        raise InputError(f"it holds several languages ({codes}). Put each in a file of its own.")
    (member,) = members
    code, at = member.key, content.find(member.key, member.body)
    member.key, member.name = "", (at, at + len(code))
    return code
