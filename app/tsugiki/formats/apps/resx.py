"""The `.resx` and `.resw` resources of .NET."""

from functools import partial

from tsugiki.errors import InputError
from tsugiki.formats.apps.keyed.members import Member, Strings
from tsugiki.formats.apps.keyed.readers import joined_units, read_keyed
from tsugiki.formats.apps.xml_members import elements, hold, member_of, read_root, strings_of, text_value
from tsugiki.formats.common.messages import UNKNOWN
from tsugiki.formats.files.xml_tree import Node
from tsugiki.formats.format import File

_KIND = "a .NET resource file"


def _resource(node: Node) -> Member:
    name = node.attributes.get("name", "")
    member = member_of(node, f"{node.name}/{name}")
    is_string = node.attributes.get("type", "System.String").partition(",")[0] == "System.String"
    # The forms designer keeps its own notes under names that start with >>.
    if node.name != "data" or not is_string or "mimetype" in node.attributes or name.startswith(">>"):
        member.is_own = True
    elif any("{Locked}" in comment.text() for comment in node.children("comment")):
        member.is_own = member.is_locked = True
    else:
        member.value = text_value(next(iter(node.children("value")), node), UNKNOWN)
        member.is_blank = not member.value.text
        member.value = member.value if node.children("value") or not elements(node) else None
    return member


def parse_resx(file: File) -> Strings:
    content, root = read_root(file, "root", _KIND)
    if elements(root) and not (root.children("data") or root.children("resheader")):
        raise InputError(f"it is not {_KIND}: it has no <data> or <resheader> element.")
    return strings_of(
        file, content, hold(member_of(root, "root"), root, map(_resource, elements(root)), content)
    )


read_resx = partial(read_keyed, parse_resx)
resx_units = partial(joined_units, parse_resx)
