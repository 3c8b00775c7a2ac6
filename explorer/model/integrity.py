"""Refuses a graph whose parts do not fit together, so that later stages can index it freely."""

from __future__ import annotations

from collections.abc import Iterable

from explorer.model.graph import ABSENT, Graph, Subgraph
from explorer.model.tables import BrokenFileError

MAX_RANK = 64


def check_integrity(graph: Graph) -> None:
    if not graph.subgraphs:
        raise BrokenFileError("it has no subgraphs")
    for subgraph in graph.subgraphs:
        _check_tensors(subgraph)
        _check_acyclic(subgraph)
    for operator in graph.operators():
        if operator.options and operator.calls:
            _check_range(f"operator {operator.id}", "subgraph", operator.calls, 0, len(graph.subgraphs))
    for signature in graph.signatures:
        _check_range("a signature", "subgraph", [signature.subgraph], 0, len(graph.subgraphs))
        ports = [*signature.inputs.values(), *signature.outputs.values()]
        _check_range("a signature", "tensor", ports, 0, len(graph.subgraphs[signature.subgraph].tensors))


def _check_range(user: str, kind: str, indices: Iterable[int], lowest: int, count: int) -> None:
    for index in indices:
        if not lowest <= index < count:
            raise BrokenFileError(f"{user} uses {kind} {index} of {count}")


def _check_tensors(subgraph: Subgraph) -> None:
    count = len(subgraph.tensors)
    indices = set(range(count))
    _check_range(f"subgraph {subgraph.index}", "tensor", subgraph.inputs + subgraph.outputs, 0, count)
    for operator in subgraph.operators:
        if not (indices.issuperset(operator.inputs) and indices.issuperset(operator.outputs)):
            _check_range(f"operator {operator.id}", "tensor", operator.inputs, ABSENT, count)
            _check_range(f"operator {operator.id}", "tensor", operator.outputs, 0, count)
    for tensor in subgraph.tensors:
        if len(tensor.shape) > MAX_RANK:
            raise BrokenFileError(f"tensor {tensor.index} claims {len(tensor.shape):,} dimensions")


def _check_acyclic(subgraph: Subgraph) -> None:
    """Operators are stored in execution order, so each reads only what earlier ones wrote."""
    for operator in subgraph.operators:
        for tensor in operator.inputs:
            writer = subgraph.producers.get(tensor)
            if writer and writer.index >= operator.index and not subgraph.tensors[tensor].variable:
                raise BrokenFileError(
                    f"operator {operator.id} reads a tensor that operator {writer.id} has yet to write "
                    "(a cycle, or operators out of order)"
                )
