"""Word's other kinds of file as the plain docx that python-docx opens: Strict, templates, and those with macros."""

import io
import re
import zipfile

_TYPES = "[Content_Types].xml"
_OTHER_KIND = re.compile(rb"application/vnd\.[\w.-]+\.(?:template|macroEnabled|macroEnabledTemplate)\.main\+xml")
_DOCUMENT = b"application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
_MACROS = re.compile(rb"<Relationship [^<>]*/(?:vbaProject|keyMapCustomizations)\"[^<>]*/>")
_STRICT = re.compile(rb"""(?<=["'])http://purl\.oclc\.org/ooxml/(\w+)/([\w/]+)(?=["'])""")
_CONFORMANCE = re.compile(rb"""\s\w+:conformance=["']strict["']""")


def as_plain_docx(content: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as source:
        if not (_OTHER_KIND.search(source.read(_TYPES)) or _STRICT.search(source.read("_rels/.rels"))):
            return content
        with zipfile.ZipFile(plain := io.BytesIO(), "w") as target:
            for name in source.namelist():
                target.writestr(name, _rewritten(name, source.read(name)))
    return plain.getvalue()


def _rewritten(name: str, part: bytes) -> bytes:
    if name == _TYPES:
        return _OTHER_KIND.sub(_DOCUMENT, part)
    if name.endswith(".rels"):
        return _STRICT.sub(_transitional, _MACROS.sub(b"", part))
    return _STRICT.sub(_transitional, _CONFORMANCE.sub(b"", part)) if name.endswith(".xml") else part


def _transitional(namespace: re.Match[bytes]) -> bytes:
    name = namespace[2].replace(b"Properties", b"-properties")
    return b"http://schemas.openxmlformats.org/%b/2006/%b" % (namespace[1], name)
