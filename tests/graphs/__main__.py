"""Compare the explorer with the real delegate on generated graphs."""

from __future__ import annotations

import argparse
import re
import sys
from collections import Counter
from random import Random

from tests.graphs import families, recordings
from tests.graphs.case import Case, Json
from tests.graphs.describe import Finding, describe_case, describe_finding, group, shorten
from tests.graphs.judge import judge_case
from tests.graphs.truth import Observed, observe, with_options
from tests.lab.probe import TARGETS


def draw_case(name: str) -> Case:
    family, generator, _, _ = name.split("/")
    return families.generators(family)[generator](Random(name))


def case_names(family: str, only: list[str] | None, seed: int, count: int) -> list[str]:
    """The generators take turns. A case depends on its name alone, so a longer run starts with the shorter one."""
    known = list(families.generators(family))
    if unknown := set(only or ()) - set(known):
        sys.exit(f"{family} has no generator {min(unknown)}; it has {', '.join(known)}")
    chosen = only or known
    return [f"{family}/{chosen[n % len(chosen)]}/{seed}/{n // len(chosen)}" for n in range(count)]


def observe_named(names: list[str], args: argparse.Namespace) -> dict[str, Observed]:
    """Return the cases that TFLite can prepare, and print why it refused the others."""
    options = dict(option.split("=", 1) for option in args.option)
    cases = [with_options(draw_case(name), options) for name in names]
    observed = dict(zip(names, observe(cases, args.backends, fresh=args.fresh), strict=True))
    valid = {name: result for name, result in observed.items() if not result.invalid}
    drawn, kept = (Counter(name.split("/")[1] for name in some) for some in (observed, valid))
    for generator, count in drawn.items():
        if kept[generator] < count / 2:
            why = Counter(r.invalid for name, r in observed.items() if r.invalid and name.split("/")[1] == generator)
            reason = re.sub(r"\S+/", "", why.most_common(1)[0][0])
            print(f"{generator}: TFLite refuses {count - kept[generator]} of {count}, most often: {reason[:160]}")
    return valid


def compare(observed: dict[str, Observed], args: argparse.Namespace) -> tuple[list[Json], int]:
    """Print the disagreements. Return the cases that agree, as recording entries, and the number that do not."""
    findings, agreeing = [], []
    for name, result in observed.items():
        try:
            judgement = judge_case(result.case, result.truth)
        except Exception:
            print(f"the explorer raised on {name}:\n{describe_case(result.case)}")
            raise
        findings += [Finding(name, result.case, disagreement) for disagreement in judgement.disagreements]
        if not judgement.disagreements:
            agreeing.append({"name": name, "case": result.case, "truth": result.truth, "rules": judgement.rules})
    groups = group(findings)
    for similar in groups[: args.limit]:
        print(describe_finding(similar[0], len(similar)))
    wrong = len(observed) - len(agreeing)
    print(f"{wrong} of {len(observed)} graphs disagree ({wrong / max(len(observed), 1):.2%}), in {len(groups)} kinds")
    return agreeing, wrong


def show(observed: dict[str, Observed]) -> None:
    for name, result in observed.items():
        print(f"{name}\n{describe_case(result.case)}")
        for target, run in result.truth.items():
            said = [f"{op} is dynamic" for op in run["dynamic"]]
            said += [f"{op} {key} {' | '.join(run[key][op])}" for key in ("rejected", "fails_alone") for op in run[key]]
            print(f"      {target}: {run['outcome']} {shorten('; '.join(said))}")


def parser() -> argparse.ArgumentParser:
    lab = argparse.ArgumentParser(add_help=False)
    lab.add_argument("--backends", nargs="+", default=TARGETS, help="backend lists (default: %(default)s)")
    lab.add_argument("--option", action="append", default=[], metavar="KEY=VALUE", help="a delegate option")
    lab.add_argument("--fresh", action="store_true", help="ignore the cache, and give each case its own process")
    lab.add_argument("--limit", type=int, default=25, help="how many kinds of disagreement to print")
    drawn = argparse.ArgumentParser(add_help=False, parents=[lab])
    drawn.add_argument("--family", required=True, choices=families.names())
    drawn.add_argument("--only", nargs="+", action="extend", metavar="GENERATOR")
    drawn.add_argument("--seed", type=int, default=0)
    drawn.add_argument("--count", type=int, default=100, help="cases to draw, over all the chosen generators")
    top = argparse.ArgumentParser(prog="python -m tests.graphs", description=__doc__)
    commands = top.add_subparsers(dest="command", required=True)
    commands.add_parser("compare", parents=[drawn], help="print the disagreements; exit 1 if there is one")
    commands.add_parser("record", parents=[drawn], help="compare, then add to tests/recordings/FAMILY.json.gz")
    commands.add_parser("truth", parents=[drawn], help="print what the real delegate does with each case")
    again = commands.add_parser("case", parents=[lab], help="print the truth about named cases, and compare them")
    again.add_argument("names", nargs="+", metavar="FAMILY/GENERATOR/SEED/NUMBER")
    return top


def main() -> int:
    args = parser().parse_args()
    names = args.names if args.command == "case" else case_names(args.family, args.only, args.seed, args.count)
    observed = observe_named(names, args)
    if args.command in ("truth", "case"):
        show(observed)
    if args.command == "truth":
        return 0
    agreeing, wrong = compare(observed, args)
    if args.command == "record":
        print(recordings.merge(args.family, agreeing))
    return int(wrong > 0 or not observed)


if __name__ == "__main__":
    sys.exit(main())
