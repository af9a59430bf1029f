"""`treesim check`."""

from argparse import Namespace

from treesim.cli.row_by_row import add_columns, in_columns, look_over_pairs, read_pair_chunks
from treesim.cli.shared import load_model, warn_about_paths, write_page
from treesim.common.notices import notify
from treesim.errors import InputError
from treesim.results.verdict import DIFFERENT, SAME, UNSURE, Verdict


def run(args: Namespace) -> int:
    if args.file and not (args.a is not None or args.json or args.html):
        return _check_file(args)
    if args.file or args.b is None or args.output:
        raise InputError(
            'Give two texts, as in treesim check "A" "B" [--json] [--html F], or else --file PAIRS [-o OUT].'
        )
    warn_about_paths(args)
    verdict = load_model(args).check(str(args.a), str(args.b))
    if args.html:
        write_page(args, verdict.to_html())
    print(verdict.to_json() if args.json else verdict)
    return int(not verdict)


def _check_file(args: Namespace) -> int:
    model = load_model(args, writes_table=True, kept_whole="file")
    chunks, columns = read_pair_chunks(args)
    look_over_pairs(args, chunks, columns)
    names = ["verdict", "probability", "relation"]
    if not args.no_reasons:
        names.append("reason")

    def cells_of(verdict: Verdict) -> list[object]:
        cells: list[object] = [verdict.label, round(verdict.probability, 6), verdict.relation]
        if not args.no_reasons:
            cells.append("; ".join(filter(None, [*(each.message for each in verdict.differences), verdict.note])))
        return cells

    tally = add_columns(args, model, chunks, in_columns(columns), names, lambda _, texts: model.check(*texts), cells_of)
    notify(", ".join(f"{tally.verdicts[label]:,} {label}" for label in (SAME, DIFFERENT, UNSURE)) + ".")
    return tally.exit_status(tally.rate(SAME) == 1)
