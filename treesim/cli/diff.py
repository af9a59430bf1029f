"""`treesim diff`."""

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from treesim.cli.shared import load_model, write_page
from treesim.common.notices import progress
from treesim.documents.loading import read_document
from treesim.jobs.diff.comparing import compare_documents
from treesim.storage.outputs import write_document


def run(args: Namespace) -> int:
    model = load_model(args)
    old, new = (read_document(Path(name), model.tools.language, args.encoding or "") for name in (args.old, args.new))
    diff = compare_documents(model.tools, old, new, (args.old, args.new))
    changed = [change for change in diff.changes if change.status == "changed"]
    for change in progress("Reasons", None, "change", changed):
        _ = change.differences  # found now, under a progress bar
    diff = replace(diff, warnings=list(args.warnings))
    if args.html:
        write_page(args, diff.to_html())
    if args.markdown:
        write_document(Path(args.markdown), diff.to_markdown(), args.force)
    if args.docx:
        diff.to_docx(args.docx, comments=not args.no_comments, force=args.force)
    in_colour = args.color == "always" or (
        args.color == "auto" and sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    )
    print(diff.to_json() if args.json else "\n".join(diff.lines(in_colour)))
    return int(not (diff.is_unedited if args.strict else diff.is_same))
