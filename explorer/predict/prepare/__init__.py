"""What TFLite does before it asks the delegate: it prepares each kernel, which fixes shapes or finds them dynamic."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from explorer.model import Graph
from explorer.predict.judge import MALFORMED, hits, reason_for
from explorer.predict.nodes import node_of
from explorer.predict.rulebook import Rulebook
from explorer.predict.target import choices
from explorer.predict.verdict import Reason


@dataclass(frozen=True)
class Prepared:
    graph: Graph  # With the shapes, and the values computed ahead, that the delegate will see.
    faults: Mapping[str, Reason]  # The operators at which TFLite gives up on the delegate, by id.


def prepare(graph: Graph, book: Rulebook) -> Prepared:
    release, faults = choices().lab_release, {}
    for operator in graph.operators():
        rules = [rule for rule in book.rules_for(operator.type) if rule.stage == "prepare"]
        if rules:
            node = node_of(graph.subgraphs[operator.subgraph], operator, book)
            try:
                for rule, hit in hits(rules, node, None, "prepare", None, release):
                    faults[operator.id] = reason_for(rule, hit, node, None, release, book)
            except MALFORMED:
                continue
    return Prepared(graph, faults)
