"""Reads Arm NN's profile, whose workloads name the nodes that they ran."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from explorer.logs.names import operator_types
from explorer.logs.types import Event
from explorer.model import Graph

_BACKENDS = {"Cl": "GpuAcc", "Neon": "CpuAcc", "Ref": "CpuRef"}
_BACKEND = re.compile(r"_(Cl|Neon|Ref)[A-Z][A-Za-z0-9]{0,60}$")
_LAYER = re.compile(r"([A-Za-z][A-Za-z0-9]{0,60}):(\d{1,9})")  # Fused layers list each of their parts.
_HELPERS = ("Constant", "Reshape_for")  # Layers that only feed a node's own.


class Workload(NamedTuple):
    line: int
    backend: str
    layer: str
    node: int


def workloads(events: Iterable[Event]) -> Iterator[Workload]:
    for line, message in events:
        name = message.fields.get("name", "")
        if message.role == "workload" and not name.startswith(_HELPERS) and (backend := _BACKEND.search(name)):
            for layer, node in _LAYER.findall(name):
                yield Workload(line, _BACKENDS[backend[1]], layer, int(node))


def operator_of(workload: Workload, graph: Graph) -> str | None:
    """A workload gives no subgraph, so it counts only where one subgraph has such a node."""
    candidates = [sub.operators[workload.node] for sub in graph.subgraphs if workload.node < len(sub.operators)]
    if len(candidates) > 1:
        candidates = [op for op in candidates if op.type in operator_types(workload.layer)] or candidates
    return candidates[0].id if len(candidates) == 1 else None
