"""Verdicts -> one finding for each root cause, the one that matters most first."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from explorer.model import Operator
from explorer.predict.rulebook import Rulebook
from explorer.predict.target import REFERENCE, TFLITE, Target
from explorer.predict.verdict import Prediction, Reason, Verdict
from explorer.report import advice
from explorer.report.cost import crossing_bytes
from explorer.report.roots import Root, Tracer, Trail
from explorer.report.types import Finding, Rewrite, Severity
from explorer.report.wording import count, listing, percent, sentence, size, tally

Fate: TypeAlias = Literal["fatal", "wrong", "fallback", "reference", "moved"]

_FATES: Mapping[Fate, tuple[Severity, str, str]] = {  # The worst first, each with its verb for one and for many.
    "fatal": ("fatal", "stops the model loading", "stop the model loading"),
    "wrong": ("warning", "computes wrong values", "compute wrong values"),
    "fallback": ("warning", "falls back to TFLite", "fall back to TFLite"),
    "reference": ("warning", "runs on the slow CpuRef", "run on the slow CpuRef"),
    "moved": ("note", "moves to a later backend", "move to a later backend"),
}
_SCHEMES = {
    "dynamic-range": (
        "Dynamic-range quantization",
        "The weights are 8-bit and the activations float (hybrid quantization). TFLite has kernels for that mix, and "
        "Arm NN has none.",
    ),
    "fp16-weights": (
        "FLOAT16 weights",
        "Each weight is stored as FLOAT16 behind a DEQUANTIZE, so the operators that read it see non-constant weights.",
    ),
    "16x8": ("16x8 quantization", "The activations are quantized INT16, which few of Arm NN's kernels take."),
}
_DYNAMIC = (
    "The delegate takes only graphs in which every size is fixed, so TFLite refuses it for the whole model before "
    "asking about any operator. Nothing falls back, and often nothing is printed but a bare RuntimeError or "
    '"Failed to apply EXTERNAL delegate".'
)
_SUBJECTS = {
    "operator": "is not implemented", "data-type": "with an unsupported type",
    "quantization": "with unsupported quantization", "shape": "with an unsupported shape",
    "parameter": "with an unsupported parameter", "non-constant": "with a non-constant operand",
}  # fmt: skip
_STAGE_ORDER = {"prepare": 0, "visit": 1, "validate": 1, "build": 2, "optimize": 3, "load": 4, "run": 5}


@dataclass(frozen=True, slots=True)
class _Case:
    operator: Operator
    fate: Fate
    reason: Reason


def findings_of(prediction: Prediction, target: Target, book: Rulebook, macs: Mapping[str, int]) -> tuple[Finding, ...]:
    tracer, groups = Tracer(prediction.graph), dict[Root, list[_Case]]()
    for operator in prediction.graph.operators():
        for fate, reason in _fates(prediction.verdicts[operator.id], target):
            groups.setdefault(tracer.root(operator, reason), []).append(_Case(operator, fate, reason))
    findings = [_finding(root, cases, prediction, tracer, book, macs) for root, cases in groups.items()]
    blocker = first_blocker(prediction)
    return tuple(sorted(findings, key=lambda finding: (blocker not in finding.operators, *importance(finding))))


def importance(finding: Finding) -> tuple[float, ...]:
    severity = ("fatal", "warning", "note").index(finding.severity)
    return severity, -finding.compute_share, -finding.crossing_bytes, -len(finding.operators)


def first_blocker(prediction: Prediction) -> str | None:
    """The fatal operator that the delegate meets first: partitions load in turn, each a stage at a time."""
    fatal = {key: verdict for key, verdict in prediction.verdicts.items() if verdict.fatal}
    turn = {key: number for number, group in enumerate(prediction.partitions) for key in group} if fatal else {}

    def order(key: str) -> tuple[int, int, int]:
        stage = min((_STAGE_ORDER[reason.stage] for reason in fatal[key].reasons if reason.fatal), default=5)
        return int(key.partition(":")[0]), turn.get(key, -1) if stage > 1 else -1, stage

    return min(fatal, key=order, default=None)


def _fates(verdict: Verdict, target: Target) -> list[tuple[Fate, Reason]]:
    """What is wrong with an operator, each with the reason that decides it."""
    if not verdict.reasons:
        return []
    refusals = [reason for reason in verdict.reasons if reason.stage != "run"]
    fates: list[tuple[Fate, Reason]] = [("wrong", reason) for reason in verdict.reasons if reason.stage == "run"]
    if verdict.fatal and refusals:
        deciding = next((reason for reason in refusals if reason.fatal), refusals[-1])
        # With fallback disabled, the thing to change is still whatever made the operator fall back.
        return [("fatal", refusals[0] if deciding.rule == "fallback-disabled" else deciding)]
    if refusals and verdict.placement == TFLITE:
        fates.append(("fallback", next(r for r in refusals if r.label == refusals[-1].label)))
    elif refusals and verdict.placement not in (None, target.backends[0]):
        fates.append(("reference" if verdict.placement == REFERENCE else "moved", refusals[0]))
    return fates


def _finding(
    root: Root, cases: list[_Case], prediction: Prediction, tracer: Tracer, book: Rulebook, macs: Mapping[str, int]
) -> Finding:
    by_fate = {fate: found for fate in _FATES if (found := [case for case in cases if case.fate == fate])}
    worst = next(iter(by_fate.values()))
    lead, operators = worst[0], [case.operator for found in by_fate.values() for case in found]
    traced = root.kind in ("free-dimension", "element-type", "high-rank")
    trail = tracer.trail(root, lead.operator, lead.reason) if traced else None
    share = sum(macs.get(operator.id, 0) for operator in operators) / (sum(macs.values()) or 1)
    crossing = crossing_bytes(prediction.graph, operators, prediction.verdicts)
    cures = {case.reason.fixed_in for case in worst}
    fixed_in = None if None in cures else max(filter(None, cures))
    return Finding(
        severity=_FATES[lead.fate][0],
        cause=root.cause,
        title=f"{_subject(root, operators)}: {_consequences(by_fate)}",
        explanation=" ".join(filter(None, [*_story(root, lead, trail), *_toll(by_fate, share, crossing)])),
        operators=tuple(dict.fromkeys(operator.id for operator in operators)),
        rewrites=_rewrites(root, [*worst, *cases], tracer, book) + _upgrade(fixed_in),
        path=trail.operators if trail else (),
        messages=tuple(dict.fromkeys(case.reason.message for case in [*worst, *cases] if case.reason.message))[:8],
        confirmed=any(case.reason.confirmed for case in worst),
        fixed_in=fixed_in,
        compute_share=share,
        crossing_bytes=crossing,
    )


def _subject(root: Root, operators: list[Operator]) -> str:
    labels = listing((operator.label for operator in operators), 3)
    if root.kind in _SCHEMES:
        return _SCHEMES[root.kind][0]
    if root.kind in ("free-dimension", "data-dependent"):
        return f"{labels} makes a dynamic tensor"
    if root.kind == "rule":
        return f"{labels} {_SUBJECTS.get(root.cause, '')}".rstrip()
    what = root.detail or "5-D or higher"
    if root.inputs:
        return f"The {what} {'input' if len(root.inputs) == 1 else 'inputs'} {listing(map(repr, root.inputs), 3)}"
    return f"{what} tensors"


def _consequences(by_fate: Mapping[Fate, list[_Case]]) -> str:
    clauses: list[str] = []
    for fate, cases in by_fate.items():
        subject = f"{len(cases):,}" if clauses else count(len(cases), "operator")
        clauses.append(f"{subject} {_FATES[fate][1 if len(cases) == 1 else 2]}")
    return ", ".join(clauses)


def _story(root: Root, lead: _Case, trail: Trail | None) -> list[str]:
    who = f"On {lead.reason.backend}, " if lead.reason.backend else ""
    meaning = lead.reason.meaning
    example = f"{who}{lead.operator.label} {lead.operator.id}: {meaning}" if meaning else ""
    if root.kind in _SCHEMES:
        return [_SCHEMES[root.kind][1], example]
    if root.kind == "free-dimension":
        start = f"That size is worked out at run time, starting from {trail.entry}." if trail else ""
        return [example, start, _DYNAMIC]
    if root.kind == "data-dependent":
        return [example, _DYNAMIC]
    what = root.detail if root.kind == "element-type" else "The fifth dimension"
    return [f"{what} enters at {trail.entry}." if trail else "", example]


def _toll(by_fate: Mapping[Fate, list[_Case]], share: float, crossing: int) -> list[str]:
    sentences = []
    if sum(map(len, by_fate.values())) > 1:
        for fate, cases in by_fate.items():
            sentences.append(f"{tally(case.operator.label for case in cases)} {_FATES[fate][1 + (len(cases) > 1)]}.")
    costs = [
        f"that is {percent(share)} of the model's multiply-accumulates" if share else "",
        f"{size(crossing)} are copied to and from TFLite in each inference" if crossing else "",
    ]
    if share or crossing:
        sentences.append(sentence(", and ".join(filter(None, costs))) + ".")
    return sentences


def _rewrites(root: Root, cases: list[_Case], tracer: Tracer, book: Rulebook) -> tuple[Rewrite, ...]:
    ids: list[str] = []
    for case in {(case.reason, case.operator.type): case for case in cases}.values():
        rule, tensor = book.rules.get(case.reason.rule or ""), tracer.blamed(case.operator, case.reason)
        dtype = tensor.dtype if tensor and root.cause == "data-type" else None
        ids += advice.offered(roots=root.kind, causes=root.cause, dtypes=dtype)
        ids += rule.rewrites if rule else ()
        ids += advice.offered(roots=root.kind, causes=root.cause, dtypes=dtype, operators=case.operator.type)
    return advice.in_order(ids)


def _upgrade(fixed_in: str | None) -> tuple[Rewrite, ...]:
    if fixed_in is None:
        return ()
    explanation = (
        f"Release notes and sources say that {fixed_in} no longer has this fault. Check with --armnn {fixed_in}."
    )
    return (Rewrite("newer-release", f"Move to Arm NN {fixed_in} or later", explanation, "release"),)
