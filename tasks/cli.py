"""The `treesim` command: the library's commands, plus those that look after the pipeline's workspace."""

import argparse
from collections.abc import Sequence
from contextlib import chdir
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from treesim.cli import flags as cli
from treesim.cli.running import run
from treesim.common.optional import require
from treesim.config import environment
from treesim.storage.atomic import remove, size


def main(argv: Sequence[str] | None = None) -> int:
    parser, commands = cli.build_parser()
    status = cli.add_command(commands, "status", _status, "show what is cached, what would run, and why")
    status.epilog = "The flags are EvaluateAll's, or with --corpus DailyEvaluation's. Others are as last run."
    for flag in (
        "datasets",
        "corpus",
        "models",
        "config",
        "parser",
        "vectors",
        "encoder",
        "nli",
        "weights",
        "tree",
        "kernel",
    ):
        status.add_argument(f"--{flag}")
    status.add_argument("--model", dest="models", help="the same as --models")
    for flag in ("mu", "lam"):
        status.add_argument(f"--{flag}", type=float)
    cli.add_reading_flags(status)
    clean = cli.add_command(commands, "clean", _clean, "remove stage outputs that the latest runs do not use")
    clean.add_argument("--dry-run", action="store_true", help="only list them")
    clean.add_argument("--cache", action="store_true", help="also remove the sentence caches and kept search corpora")
    return run(parser, argv)


def _status(args: argparse.Namespace) -> None:
    require("luigi", "The pipeline")
    from treesim.storage.manifest import read_versioned
    from treesim_tasks.planning.planner import OVERRIDE_FLAGS, Request, split_names
    from treesim_tasks.planning.status import describe_status
    from treesim_tasks.stage import Site

    site, request, folder = Site(str(environment.home())), Request(), Path.cwd()
    record = site.reports / "latest" / "run.json"
    latest = read_versioned(record, "the record of a run") if record.exists() else {}
    corpus = args.corpus or ("" if args.datasets else latest.get("daily", {}).get("corpus", ""))
    if latest.get("goal") == ("DailyEvaluation" if corpus else "EvaluateAll"):
        request = Request(**latest["request"])
        if not (args.datasets or args.corpus or args.models or args.config) and Path(latest["folder"]).is_dir():
            folder = Path(latest["folder"])  # where its relative paths start
    request = replace(
        request,
        datasets=split_names(args.datasets or "") or request.datasets,
        models=split_names(args.models or "") or request.models,
        config=args.config or request.config,
        overrides={**request.overrides, **cli.given(args, OVERRIDE_FLAGS)},
        reading={**request.reading, **cli.given(args, cli.READING_FLAGS)},
    )
    flags = {
        "corpus": corpus,
        "datasets": ",".join(request.datasets),
        "models": ",".join(request.models),
        "config": request.config,
    }
    flags = {name: value for name, value in flags.items() if value} | {**request.overrides, **request.reading}
    shown = [f"--{name.replace('_', '-')} {value}" for name, value in flags.items()]
    print("DailyEvaluation" if corpus else "EvaluateAll", *shown, "in", site.home)
    with chdir(folder):
        print(describe_status(site, request, corpus))


def _clean(args: argparse.Namespace) -> None:
    has_pipeline = find_spec("luigi")  # treesim-slim has only the caches
    paths, total = _unused_outputs(sweeps=not args.dry_run) if has_pipeline else [], 0
    if args.cache:
        caches = {
            environment.sentence_cache(environment.home()),
            environment.sentence_cache(None),
            environment.kept_corpora(),
        }
        paths += sorted(path for path in caches if path and path.exists())
    for path in paths:
        total += size(path)
        if args.dry_run:
            print(path)
        else:
            remove(path)
            if path.exists():
                raise PermissionError(13, "Could not be removed", str(path))
    print(f"{'Would remove' if args.dry_run else 'Removed'} {len(paths)} outputs, {total / 1e6:.1f} MB.")


def _unused_outputs(sweeps: bool) -> list[Path]:
    from treesim_tasks.planning import workspace
    from treesim_tasks.stage import Site

    site = Site(str(environment.home()))
    unused = list(workspace.unused(site))
    if sweeps:
        workspace.sweep(site)
    return unused
