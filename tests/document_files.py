"""Word and PDF files for tests, made from their markup."""

import io
from base64 import b64decode

import docx
import pypdf
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pypdf import annotations
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject, NumberObject, TextStringObject

NAMESPACES = (
    nsdecls("w", "m", "r", "wp", "a", "pic")
    + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:v="urn:schemas-microsoft-com:vml"'
)
PNG = b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")
LEVELS = (("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)"), ("lowerLetter", "(%4)"))


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content, properties=""):
    inside = "".join(piece if piece.startswith("<") else run(piece) for piece in content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{inside}</w:p>"


def heading(text):
    return paragraph(text, properties='<w:pStyle w:val="Heading1"/>')


def item(text, level=0, of_list=90):
    return paragraph(text, properties=f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{of_list}"/></w:numPr>')


def table(*rows):
    cells = ("".join(f"<w:tc>{paragraph(cell)}</w:tc>" for cell in row) for row in rows)
    grid = '<w:gridCol w:w="3000"/>' * len(rows[0])
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def field(instruction, result):
    sign = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f'<w:r><w:instrText xml:space="preserve">{instruction}</w:instrText></w:r>'
    return sign("begin") + code + sign("separate") + run(result) + sign("end")


def text_box(text):
    box = f"<w:pict><v:shape><v:textbox><w:txbxContent>{paragraph(text)}</w:txbxContent></v:textbox></v:shape></w:pict>"
    choices = f'<mc:Choice Requires="v">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    return f"<w:r><mc:AlternateContent>{choices}</mc:AlternateContent></w:r>"


def outside(kind, content):
    """A footnote, link, picture, included file, header or comment, for `write_word` to put where it belongs."""
    return f'<outside kind="{kind}">{content}</outside>'


def write_word(path, body, of_list=90):
    document = docx.Document()
    root, notes = parse_xml(f"<w:body {NAMESPACES}>{body}</w:body>"), []
    for number, marker in enumerate(list(root.iter("outside")), 1):
        markup = _placed(document, marker.get("kind"), marker.text, number, notes)
        holder = marker.getparent()
        holder[holder.index(marker) : holder.index(marker) + 1] = parse_xml(f"<w:p {NAMESPACES}>{markup}</w:p>")[:]
    document.element.body[:0] = root[:]
    if notes:
        content = f"<w:footnotes {NAMESPACES}>{''.join(notes)}</w:footnotes>"
        _add_part(document, "footnotes.xml", CONTENT_TYPE.WML_FOOTNOTES, RELATIONSHIP_TYPE.FOOTNOTES, content)
    levels = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (form, text) in enumerate(LEVELS)
    )
    lists = document.part.numbering_part.element
    lists.insert(0, parse_xml(f'<w:abstractNum {NAMESPACES} w:abstractNumId="90">{levels}</w:abstractNum>'))
    lists.append(parse_xml(f'<w:num {NAMESPACES} w:numId="{of_list}"><w:abstractNumId w:val="90"/></w:num>'))
    document.save(path)
    return path


def _add_part(document, name, content_type, relationship, content):
    part = Part(PackURI(f"/word/{name}"), content_type, content.encode(), document.part.package)
    return document.part.relate_to(part, relationship)


def _placed(document, kind, content, number, notes):
    if kind == "footnote":
        notes.append(f'<w:footnote w:id="{number}">{paragraph(content)}</w:footnote>')
        return f'<w:r><w:footnoteReference w:id="{number}"/></w:r>'
    if kind == "link":
        target = document.part.relate_to(content, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        return f'<w:hyperlink r:id="{target}">{run("our own site")}</w:hyperlink>'
    if kind == "picture":
        target = _add_part(document, f"media/image{number}.png", "image/png", RELATIONSHIP_TYPE.IMAGE, content)
        return f'<w:r><w:drawing><wp:inline><a:blip r:embed="{target}"/></wp:inline></w:drawing></w:r>'
    if kind == "included":
        target = _add_part(document, f"{number}.html", "text/html", RELATIONSHIP_TYPE.A_F_CHUNK, f"<p>{content}</p>")
        return f'<w:altChunk r:id="{target}"/>'
    if kind == "comment":
        document.comments.add_comment(content, "A reader")
    else:
        getattr(document.sections[0], kind).paragraphs[0].text = content
    return ""


def _dictionary(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def write_pdf(path, pages, password=None):
    """A page is a list of lines, and of (kind, content) for a field, note, link or picture."""
    writer = pypdf.PdfWriter()
    font = _dictionary(Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for number, things in enumerate(pages):
        page, pictures = writer.add_blank_page(600, 800), _dictionary()
        lines = "".join(f"({line}) Tj T* " for line in things if isinstance(line, str))
        for kind, content in (thing for thing in things if not isinstance(thing, str)):
            if kind == "picture":
                pictures[NameObject(f"/I{len(pictures)}")] = writer._add_object(_image(content))
            else:
                writer.add_annotation(number, _annotation(kind, content))
        stream = DecodedStreamObject()
        stream.set_data(f"BT /F 11 Tf 14 TL 50 750 Td {lines}ET {' '.join(f'{name} Do' for name in pictures)}".encode())
        page.replace_contents(stream)
        page[NameObject("/Resources")] = _dictionary(Font=_dictionary(F=font), XObject=pictures)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-256")
    writer.write(saved := io.BytesIO())
    path.write_bytes(saved.getvalue())
    return path


def _image(content):
    image = DecodedStreamObject()
    image.set_data(content.encode())
    image.update(_dictionary(Subtype=NameObject("/Image"), Width=NumberObject(600), Height=NumberObject(800)))
    return image


def _annotation(kind, content):
    box = (50, 50, 200, 70)
    if kind == "link":
        return annotations.Link(rect=box, url=content)
    if kind == "note":
        return annotations.Text(rect=box, text=content)
    names = {"Subtype": NameObject("/Widget"), "FT": NameObject("/Tx")}
    return _dictionary(**names, T=TextStringObject("Amount"), V=TextStringObject(content))
