"""Taking Office files apart, and translating them word by word."""

import io
import zipfile

from lxml import etree

from text.stand_in import translate
from tsugiki.formats.reading import read_file


def saved(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def members(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def edited(content, name, old, new):
    files = members(content)
    assert old.encode() in files[name]
    return zipped(files | {name: files[name].replace(old.encode(), new.encode())})


def texts(name, content, source="en"):
    return [text.text for text in read_file(name, content, source, "en" if source == "ja" else "ja").texts]


def translated(name, content, source="en", rearrange=list, wording=None):
    """`wording` gives whole translations. The identity is checked on the way, and so is every part's XML."""
    contents = read_file(name, content, source, "en" if source == "ja" else "ja")
    originals = [text.text for text in contents.texts]
    assert contents.write(originals) == content
    given = wording or {}
    written = contents.write(
        [given.get(text) or translate(text, source, "html", rearrange) for text in originals]
    )
    for member, xml in members(written).items():
        if member.endswith(".xml"):
            etree.fromstring(xml)
    return written


def found(content, name, path):
    """Look up an XPath in one part, with the prefixes that its root declares."""
    root = etree.fromstring(members(content)[name])
    return root.xpath(path, namespaces={prefix or "x": uri for prefix, uri in root.nsmap.items()})
