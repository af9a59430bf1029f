"""`treesim diff`."""

import os
import sys
from argparse import Namespace
from pathlib import Path

from treesim.cli.shared import load_model
from treesim.documents.reading import read_document
from treesim.jobs.diff.comparing import compare_documents
from treesim.messages import progress
from treesim.storage.atomic import write_bytes


def run(args: Namespace) -> int:
    model = load_model(args)
    old, new = (read_document(Path(name), model.tools.language, args.encoding or "") for name in (args.old, args.new))
    diff = compare_documents(model.tools, old, new, (args.old, args.new))
    for change in progress(
        "Reasons", None, "change", [change for change in diff.changes if change.status == "changed"]
    ):
        _ = change.differences  # found now, under a progress bar
    if args.html:
        write_bytes(Path(args.html), diff.to_html().encode(errors="replace"))
    if args.markdown:
        write_bytes(Path(args.markdown), diff.to_markdown().encode(errors="replace"))
    if args.docx:
        diff.to_docx(args.docx)
    in_colour = args.color == "always" or (
        args.color == "auto" and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    )
    print(diff.to_json() if args.json else "\n".join(diff.lines(in_colour)))
    return int(not (diff.is_unedited if args.strict else diff.is_same))
