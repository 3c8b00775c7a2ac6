"""Prints disagreements for a person to read: grouped by kind, with the smallest example of each."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from tests.graphs.case import Case, Json, operators, size
from tests.graphs.judge import Disagreement

NOISE = re.compile(r"(WARNING|ERROR|RuntimeError): |TfLiteArmnnDelegate: |not supported by armnn|(?<=in )(\S+) \S+/")


@dataclass(frozen=True)
class Finding:
    name: str  # FAMILY/GENERATOR/SEED/NUMBER, which draws the case again.
    case: Case
    disagreement: Disagreement


def kind_of(case: Case, disagreement: Disagreement) -> tuple[str, ...]:
    """Equal for disagreements that one change to the rules would probably cure."""
    types = {name: operator["type"] for name, _, operator in operators(case)}
    real = re.sub(r"\d+", "N", disagreement.real) if disagreement.kind != "partitions" else ""
    ours = re.findall(r"\[([a-z][^\]]*)\]", disagreement.ours)
    return disagreement.kind, types.get(disagreement.operator, "model"), disagreement.target, real, *ours


def group(findings: Sequence[Finding]) -> list[list[Finding]]:
    """The commonest kind first, each from its smallest case. A list of backends adds only what its members do not."""
    on_one_backend = {finding.name for finding in findings if "," not in finding.disagreement.target}
    groups = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: size(finding.case)):
        if "," not in finding.disagreement.target or finding.name not in on_one_backend:
            groups[kind_of(finding.case, finding.disagreement)].append(finding)
    return sorted(groups.values(), key=len, reverse=True)


def describe_finding(finding: Finding, count: int) -> str:
    fault = finding.disagreement
    lines = [f"{count} x {fault.kind} on {fault.target}  ({finding.name})", describe_case(finding.case, fault.operator)]
    return "\n".join([*lines, f"    real: {shorten(fault.real)}", f"    ours: {fault.ours}"])


def shorten(real: str) -> str:
    return NOISE.sub(lambda match: f"{match[2]} " if match[2] else "", real)[:900]


def describe_case(case: Case, marked: str | None = None) -> str:
    rows = list(operators(case))
    lines = [f"    with {case['delegate_options']}"] if "delegate_options" in case else []
    for name, graph, operator in rows:
        inputs, outputs = (
            ", ".join(_operand(graph, index, numbered=len(rows) > 1) for index in operator[side])
            for side in ("inputs", "outputs")
        )
        options = " ".join(f"{key}={value}" for key, value in operator.get("options", {}).items())
        label = f"{'  > ' if name == marked else '    '}{name} " if len(rows) > 1 else "    "
        lines.append(
            f"{label}{operator.get('custom_code', operator['type'])}({inputs}) -> {outputs} {options}".rstrip()
        )
    return "\n".join(lines)


def _operand(graph: Json, index: int, numbered: bool) -> str:
    if index < 0:
        return "-"
    tensor = graph["tensors"][index]
    text = f"{f't{index}:' if numbered else ''}{tensor['dtype']}{tensor['shape']}"
    if "signature" in tensor:
        text += f"~{tensor['signature']}"
    if quant := tensor.get("quant"):
        scales = quant["scale"]
        text += f"q({scales[0]:.4g},{quant['zero_point'][0]})" if len(scales) == 1 else f"q(axis={quant['axis']})"
    if "data" in tensor:
        steers = tensor["dtype"] in ("INT32", "INT64") and len(tensor["data"]) <= 12
        text += f"={tensor['data']}" if steers else "=const"
    return text.replace(" ", "") + ("=variable" if tensor.get("variable") else "")
