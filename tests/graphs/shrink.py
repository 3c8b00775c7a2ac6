"""Makes a disagreement's graph smaller for as long as it disagrees in the same way."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence

from tests.graphs.case import Case, Json, count_operators, size
from tests.graphs.describe import Finding, kind_of
from tests.graphs.judge import judge_case
from tests.graphs.truth import observe

ROUNDS = 8


def shrink(findings: Sequence[Finding]) -> list[Finding]:
    """All findings take each step together, so that a round starts the lab once for each backend list."""
    best = list(findings)
    for target in sorted({finding.disagreement.target for finding in findings}):
        active = [n for n, finding in enumerate(best) if finding.disagreement.target == target]
        for _ in range(ROUNDS):
            owners = [(n, case) for n in active for case in simpler(best[n].case)]
            results = zip(owners, observe([case for _, case in owners], [target]), strict=True)
            valid = [(n, result) for (n, _), result in results if not result.invalid]
            active = []
            for n, result in sorted(valid, key=lambda pair: size(pair[1].case)):
                if n in active or size(result.case) >= size(best[n].case):
                    continue
                kind = kind_of(best[n].case, best[n].disagreement)
                faults = judge_case(result.case, result.truth).disagreements
                if same := next((fault for fault in faults if kind_of(result.case, fault) == kind), None):
                    best[n] = Finding(f"{findings[n].name}, shrunk", result.case, same)
                    active.append(n)
    return best


def simpler(case: Case) -> Iterator[Case]:
    """Yield cases that are one step simpler. TFLite will refuse many of them."""
    indices = range(len(case["subgraphs"][0]["operators"]))
    if count_operators(case) > 1 and len(indices) > 1:
        yield from (keep_operators(case, [index]) for index in indices)
        yield from (keep_operators(case, [other for other in indices if other != index]) for index in indices)
    yield from _smaller_shapes(case)
    for number, graph in enumerate(case["subgraphs"]):
        for index, operator in enumerate(graph["operators"]):
            # Only options whose absence means "off": a stride or a count of 0 would make the operator nonsense.
            for key, value in operator.get("options", {}).items():
                if key == "fused_activation_function" or isinstance(value, bool):
                    changed = copy.deepcopy(case)
                    del changed["subgraphs"][number]["operators"][index]["options"][key]
                    yield changed
    for index, tensor in enumerate(case["subgraphs"][0]["tensors"]):
        for key in ("data", "signature"):
            if key in tensor:
                changed = copy.deepcopy(case)
                del changed["subgraphs"][0]["tensors"][index][key]
                changed["subgraphs"][0]["inputs"] += [index] if key == "data" else []
                yield changed


def keep_operators(case: Case, kept: Sequence[int]) -> Case:
    """Cut the first subgraph down to these operators. What they read from the others becomes an input."""
    case = copy.deepcopy(case)
    graph = case["subgraphs"][0]
    operators = [graph["operators"][index] for index in kept]
    read, written = ({index for op in operators for index in op[side]} - {-1} for side in ("inputs", "outputs"))
    used = sorted(read | written | {index for op in operators for index in op.get("intermediates", ())})
    renumber = {old: new for new, old in enumerate(used)} | {-1: -1}
    fed = [index for index in sorted(read - written) if not {"data", "variable"} & graph["tensors"][index].keys()]
    results = [index for index in sorted(written) if index not in read or index in graph["outputs"]]
    for operator in operators:
        for side in {"inputs", "outputs", "intermediates"} & operator.keys():
            operator[side] = [renumber[index] for index in operator[side]]
    graph |= {
        "tensors": [graph["tensors"][index] for index in used],
        "operators": operators,
        "inputs": [renumber[index] for index in fed],
        "outputs": [renumber[index] for index in results],
    }
    if not any("subgraph" in key for operator in operators for key in operator.get("options", ())):
        del case["subgraphs"][1:]
    return case


def _tensors(case: Case) -> list[Json]:
    return [tensor for graph in case["subgraphs"] for tensor in graph["tensors"]]


def _smaller_shapes(case: Case) -> Iterator[Case]:
    """Equal dimensions change together, since they usually have to match."""
    shapes = [tensor["shape"] for tensor in _tensors(case)]
    for dim in sorted({dim for shape in shapes for dim in shape if dim > 1}):
        for smaller in range(1, min(dim, 3)):
            changed = copy.deepcopy(case)
            for tensor in _tensors(changed):
                for key in {"shape", "signature"} & tensor.keys():
                    tensor[key] = [smaller if value == dim else value for value in tensor[key]]
            yield changed
    highest = max(map(len, shapes))
    if highest > 1:
        changed = copy.deepcopy(case)
        for tensor in _tensors(changed):
            if len(tensor["shape"]) == highest:
                for key in {"shape", "signature"} & tensor.keys():
                    del tensor[key][0]
        yield changed
