"""`explorer check`: the report, in the terminal or a file."""

from __future__ import annotations

import argparse
import gc
import json
import sys
from pathlib import Path

from explorer.analysis import read_inputs, report_on
from explorer.cli.arguments import Commands, add_inputs, add_target, target_keywords
from explorer.output import check_destination, whole_file
from explorer.report.as_text import report_to_text
from explorer.report.fixable import fix_command
from explorer.report.types import Report


def add_parser(commands: Commands) -> None:
    parser = commands.add_parser(
        "check",
        help="print the report",
        description="Report on a model, a log, or both. Exits 0 if it loads or that is unknown, 1 if it fails, "
        "2 on bad input.",
    )
    add_inputs(parser)
    add_target(parser)
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write to a file")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    gc.disable()  # A graph is many small objects and no cycles, so collecting only costs time.
    if args.output:
        check_destination(args.output, force=args.force, sources=filter(None, [args.model, *args.log]))
    report = report_on(read_inputs(args.model, args.log, run=args.run_number), **target_keywords(args))
    text = _render(report, args)
    if args.output:
        with whole_file(args.output) as partial:
            partial.write_text(text, encoding="utf-8", errors="backslashreplace")
    else:
        sys.stdout.write(text)
    return 1 if report.outcome == "fails" else 0


def _render(report: Report, args: argparse.Namespace) -> str:
    if args.format == "json":
        return json.dumps(report.to_dict()) + "\n"
    return report_to_text(report, fix_command(report, args.model, args.rules))
