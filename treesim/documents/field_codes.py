"""The fields of Word's formats: an instruction, and the result that is shown for it."""

import re
from dataclasses import dataclass

from treesim.documents.builder import Look
from treesim.documents.document import FIELD, VALUE

PAGE_FIELDS = ("PAGE", "PAGEREF", "NUMPAGES", "SECTIONPAGES")
# Their results say all, and Word renames their bookmarks.
_SHOWN_FIELDS = ("", "REF", "NOTEREF", "TOC", "SEQ", "STYLEREF", "FORMCHECKBOX", "FORMDROPDOWN")


@dataclass
class Field:
    instruction: str = ""

    @property
    def lacks_result(self) -> bool:
        """Its instruction is all that there is to compare."""
        return self.instruction.strip().upper().startswith(("EQ ", "SYMBOL ", "MACROBUTTON "))

    def applied(self, look: Look) -> Look | None:
        """The look of its result; None for a page number."""
        name, *arguments = re.findall(r'"[^"]*"|\S+', self.instruction) or [""]
        if name.upper() in PAGE_FIELDS:
            return None
        if name.upper() == "HYPERLINK":
            address = " ".join(arguments).replace('"', "").replace(" \\l ", "#").replace("\\l ", "#")
            return look if address.startswith("#_Toc") else look._replace(link=address.removesuffix(" \\h"))
        if name.upper() in _SHOWN_FIELDS:
            return look
        kind = VALUE if name.upper() == "FORMTEXT" else FIELD
        return look.plus(kind)._replace(value="" if kind == VALUE else " ".join([name, *arguments]))
