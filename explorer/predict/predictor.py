"""Graph + rules + target -> a verdict for every operator, the partitions and the outcome."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from explorer.model import Graph
from explorer.predict.judge import MALFORMED, hits, judge, layers_of, reason_for
from explorer.predict.node import Node, Site
from explorer.predict.nodes import distinct_nodes
from explorer.predict.partition import partitions
from explorer.predict.prepare import Prepared, prepare
from explorer.predict.rulebook import Rule, Rulebook
from explorer.predict.target import TFLITE, Target, choices
from explorer.predict.verdict import Outcome, Prediction, Reason, Verdict

_NO_FALLBACK_RULE = "fallback-disabled"


@dataclass(frozen=True)
class Predictor:
    """One model, ready to be judged against any backends and release. What does not depend on those is done once."""

    prepared: Prepared
    nodes: Mapping[str, Node]
    book: Rulebook
    _verdicts: dict[tuple[Node, tuple[str, ...], str], Verdict] = field(default_factory=dict)

    @staticmethod
    def of(graph: Graph, book: Rulebook, switches: frozenset[str] = frozenset()) -> Predictor:
        prepared = prepare(graph, book)
        return Predictor(prepared, distinct_nodes(prepared.graph, book, switches), book)

    def predict(self, target: Target) -> Prediction:
        by_node = {node: self._verdict(node, target) for node in set(self.nodes.values())}
        verdicts = {operator_id: by_node[node] for operator_id, node in self.nodes.items()}
        delegated = {key for key, verdict in verdicts.items() if verdict.placement not in (TFLITE, None)}
        groups = partitions(self.prepared.graph, delegated)
        for operator_id, reason in list(self._neighbour_faults(target, verdicts, groups)):
            verdicts[operator_id] = _with_reason(verdicts[operator_id], reason)
        for operator_id, reason in self.prepared.faults.items():
            verdicts[operator_id] = _with_reason(verdicts[operator_id], reason)
        return Prediction(self.prepared.graph, outcome_of(verdicts), verdicts, groups)

    def _verdict(self, node: Node, target: Target) -> Verdict:
        key = (node, target.backends, target.armnn)
        if key not in self._verdicts:
            verdict = judge(node, target, self.book)
            rule = self.book.rules.get(_NO_FALLBACK_RULE)
            refused = verdict.placement == TFLITE and rule and rule.holds_on(target.armnn)
            if refused and rule and (hit := rule.when.test(node, None)):
                verdict = _with_reason(verdict, reason_for(rule, hit, node, None, target.armnn, self.book))
            self._verdicts[key] = verdict
        return self._verdicts[key]

    def _neighbour_faults(
        self, target: Target, verdicts: Mapping[str, Verdict], groups: tuple[tuple[str, ...], ...]
    ) -> Iterator[tuple[str, Reason]]:
        rules = {
            name: [rule for rule in self.book.rules_for(name) if rule.when.needs_site]
            for name in {node.type for node in self.nodes.values()}
        }
        graph = self.prepared.graph
        placements = {operator_id: verdict.placement for operator_id, verdict in verdicts.items()}
        partition_of = {operator_id: number for number, group in enumerate(groups) for operator_id in group}
        for operator_id in partition_of:
            node, backend = self.nodes[operator_id], placements[operator_id]
            if rules[node.type] and not verdicts[operator_id].fatal:
                site = Site(graph, graph.operator(operator_id), node, placements, partition_of)
                if reason := self._first_at(site, rules[node.type], backend, target.armnn):
                    yield operator_id, reason

    def _first_at(self, site: Site, rules: list[Rule], backend: str | None, release: str) -> Reason | None:
        try:
            for stage in ("build", "optimize", "load", "run"):
                for rule, hit in hits(rules, site.node, site, stage, backend, release):
                    return reason_for(rule, hit, site.node, backend, release, self.book)
        except MALFORMED:
            pass
        return None

    def release_groups(self, backends: tuple[str, ...]) -> list[list[str]]:
        """The predicted releases, in runs within which no rule that touches this model changes."""
        edges = {choices().exceptions_caught_from}
        for node in set(self.nodes.values()):
            try:
                for layer in {node, *layers_of(node, self.book)}:
                    edges.update(_edges(layer, self.book.rules_for(layer.type), backends, edges))
            except MALFORMED:
                continue
        groups: list[list[str]] = []
        for release in choices().predicted_releases:
            if release in edges or not groups:
                groups.append([])
            groups[-1].append(release)
        return groups


def _edges(layer: Node, rules: list[Rule], backends: tuple[str, ...], known: set[str]) -> Iterator[str]:
    for rule in rules:
        new = {release for release in (rule.since, rule.fixed_in) if release and release not in known}
        listed = not rule.backends or not set(rule.backends).isdisjoint(backends)
        if new and listed and (rule.when.needs_site or rule.when.test(layer, None)):
            yield from new


def _with_reason(verdict: Verdict, reason: Reason) -> Verdict:
    statuses = [(name, "fails" if reason.fatal and name == reason.backend else was) for name, was in verdict.backends]
    return replace(
        verdict,
        fatal=verdict.fatal or reason.fatal,
        reasons=(reason, *verdict.reasons) if reason.stage == "prepare" else (*verdict.reasons, reason),
        backends=tuple(statuses),
        confirmed=verdict.confirmed and reason.confirmed,
    )


def outcome_of(verdicts: Mapping[str, Verdict]) -> Outcome:
    if any(verdict.fatal for verdict in verdicts.values()):
        return "fails"
    return "unknown" if any(verdict.placement is None for verdict in verdicts.values()) else "loads"


def predict(graph: Graph, target: Target, book: Rulebook) -> Prediction:
    return Predictor.of(graph, book, target.switches).predict(target)
