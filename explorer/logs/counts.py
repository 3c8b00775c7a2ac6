"""Holds placements against the log's totals: the nodes handed to Arm NN, and the partitions that it built."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass

from explorer.logs.placement import Evidence
from explorer.logs.types import Log
from explorer.model import Graph
from explorer.predict.partition import partitions
from explorer.predict.target import TFLITE
from explorer.predict.verdict import Verdict

_MOST_TRIED = 40


@dataclass(frozen=True, slots=True)
class Miscount:
    text: str
    lines: tuple[int, ...]


def delegated_in(verdicts: Mapping[str, Verdict]) -> set[str]:
    return {key for key, verdict in verdicts.items() if verdict.placement not in (TFLITE, None)}


def impossible_totals(log: Log, graph: Graph) -> list[int]:
    """The lines that count more nodes than any subgraph has, or a total that none has."""
    sizes = {len(subgraph.operators) for subgraph in graph.subgraphs}
    handovers = log.measured.handovers
    wrong = [h.line for h in handovers if h.nodes > max(sizes, default=0) or (h.out_of and h.out_of not in sizes)]
    return wrong if len(wrong) == len(handovers) else []  # An application may load several models.


def miscount(log: Log, graph: Graph, delegated: Set[str]) -> Miscount | None:
    """A whole multiple is no miscount: an application may apply the delegate again."""
    if log.outcome != "loads" or log.abridged:
        return None
    handed = sum(handover.nodes for handover in log.measured.handovers)
    if handed and (not delegated or handed % len(delegated)):
        lines = tuple(handover.line for handover in log.measured.handovers)
        return Miscount(f"Nodes handed to Arm NN: {handed:,} in the log, {len(delegated):,} here.", lines)
    expected = len(partitions(graph, delegated))
    if log.partitions and (not expected or log.partitions % expected):
        lines = tuple(event.line for event in log.events if event.message.role == "partition")
        return Miscount(f"Partitions built: {log.partitions:,} in the log, {expected:,} here.", lines)
    return None


def ruled_out(log: Log, graph: Graph, evidence: Evidence) -> set[str]:
    """Where one fallback fits several operators, those that would give another number of partitions."""
    if len(evidence.doubts) != 1 or log.outcome != "loads" or log.abridged or not log.partitions:
        return set()
    candidates = set(evidence.doubts[0].operators)
    if len(candidates) > _MOST_TRIED:
        return set()
    delegated = delegated_in(evidence.verdicts) | candidates
    wrong = {key for key in candidates if len(partitions(graph, delegated - {key})) != log.partitions}
    return wrong if wrong != candidates else set()
