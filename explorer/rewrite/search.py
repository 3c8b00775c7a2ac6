"""Finds the rewrites that help on a target, from our own predictions. It runs no model."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import explorer.rewrite.transforms  # noqa: F401 (registers them)
from explorer.errors import unknown_name
from explorer.predict.rulebook import Rulebook
from explorer.predict.target import Target
from explorer.rewrite.draft import Draft
from explorer.rewrite.local_pass import LocalPass
from explorer.rewrite.registry import TRANSFORMS, Phase, Transform
from explorer.rewrite.scoring import Cost, Judged, judge_draft
from explorer.rewrite.tidy import tidy

_MAX_ROUNDS = 8


@dataclass(frozen=True)
class Step:
    """The model just after a change, for finding which one is at fault when results differ."""

    transforms: tuple[Transform, ...]
    draft: Draft


@dataclass(frozen=True)
class Result:
    judged: Judged
    steps: tuple[Step, ...] = ()

    @property
    def rewrites(self) -> Mapping[str, bool]:
        """The ids of those applied, in order, each with whether it was exact everywhere."""
        exact: dict[str, bool] = {}
        for transform in (transform for step in self.steps for transform in step.transforms):
            exact[transform.id] = exact.get(transform.id, True) and transform.exact
        return exact


@dataclass(frozen=True)
class Plan:
    before: Judged
    after: Result
    without: Mapping[str, Cost]  # For each rewrite applied: the end result if it is left out.


def rewrite_ids() -> list[str]:
    return list(dict.fromkeys(transform.id for transform in sorted(TRANSFORMS, key=lambda t: t.phase)))


def choose_transforms(allow: Collection[str] = (), skip: Collection[str] = (), exact: bool = False) -> list[Transform]:
    for name in (*allow, *skip):
        if name not in rewrite_ids():
            raise unknown_name("rewrite", name, rewrite_ids())
    wanted = (t for t in TRANSFORMS if t.id not in skip and (t.id in allow or not t.opt_in))
    return [transform for transform in wanted if transform.exact or not exact]


def plan(
    draft: Draft,
    target: Target,
    book: Rulebook,
    transforms: Sequence[Transform],
    progress: Callable[[str], None] = lambda _: None,
) -> Plan:
    """Apply everything, and then drop each rewrite that the result does not need.

    Many help only together: narrowing INT64 gains nothing until the INT32 slices that it makes are replaced.
    """
    before = judge_draft(draft, target, book)
    progress("Trying rewrites")
    best = apply_all(before, transforms, target, book)
    without: dict[str, Cost] = {}
    # The approximate ones go first, so that an exact one is kept where either would do.
    while untried := sorted(best.rewrites.keys() - without.keys(), key=lambda name: (best.rewrites[name], name)):
        progress(f"Trying without {untried[0]}")
        fewer = [transform for transform in transforms if transform.id != untried[0]]
        other = apply_all(before, fewer, target, book)
        if other.judged.cost <= best.judged.cost:
            best, transforms = other, fewer
        else:
            without[untried[0]] = other.judged.cost
    return Plan(before, best, {name: without[name] for name in best.rewrites})


def apply_all(start: Judged, transforms: Sequence[Transform], target: Target, book: Rulebook) -> Result:
    """Run rounds until one changes nothing, and return the best model that a round ended with."""
    best = current = Result(start)
    for _ in range(_MAX_ROUNDS):
        previous = current
        for phase in Phase:
            for transform in (t for t in transforms if t.phase == phase and t.whole):
                assert transform.whole
                changed = transform.whole(current.judged.draft, current.judged.verdicts)
                current = _after(current, changed, [transform], target, book)
            if phase == Phase.LOCAL:
                local = LocalPass([t for t in transforms if t.local], target, book)
                current = _after(current, local.run(current.judged), local.used, target, book)
        if current.judged.cost < best.judged.cost:
            best = current
        if current is previous or not any(current.judged.cost[:3]):
            break
    return best


def _after(result: Result, draft: Draft, used: Sequence[Transform], target: Target, book: Rulebook) -> Result:
    if draft is result.judged.draft:
        return result
    draft = tidy(draft)
    return Result(judge_draft(draft, target, book), (*result.steps, Step(tuple(dict.fromkeys(used)), draft)))
