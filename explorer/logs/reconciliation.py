"""Sets a log against a prediction. The log wins wherever it speaks."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from explorer.logs.blame import blame
from explorer.logs.fit import operands_of
from explorer.logs.placement import Doubt, Evidence, place
from explorer.logs.profile import operator_of, workloads
from explorer.logs.types import Log
from explorer.model import Graph
from explorer.predict.partition import partitions
from explorer.predict.target import TFLITE, Target
from explorer.predict.verdict import Outcome, Prediction


@dataclass(frozen=True)
class Reconciled:
    prediction: Prediction
    operator_lines: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    outcome_from_log: bool = False
    doubts: tuple[Doubt, ...] = ()
    strays: tuple[int, ...] = ()  # Lines that fit no operator of this model.
    # Why the log was set aside, leaving the prediction as it was: the id of a conclusion.
    set_aside: str | None = None


def reconcile(log: Log, prediction: Prediction, target: Target) -> Reconciled:
    if log.backends and log.backends != target.backends and _list_is_stated(log):
        return Reconciled(prediction, set_aside="other-backends")
    graph = prediction.graph
    nodes = [operands_of(graph, operator) for operator in graph.operators()]
    evidence = place(log, nodes, prediction.verdicts, target.backends)
    _observe(log, graph, evidence)
    if evidence.foreign:
        return Reconciled(prediction, strays=tuple(evidence.strays), set_aside="other-model")
    delegated = {key for key, verdict in evidence.verdicts.items() if verdict.placement not in (TFLITE, None)}
    groups = partitions(graph, delegated)
    blame(log, nodes, evidence, groups)
    return Reconciled(
        Prediction(graph, _outcome(log, prediction, evidence), evidence.verdicts, groups),
        {key: tuple(sorted(set(lines))) for key, lines in evidence.lines.items()},
        outcome_from_log=log.outcome != "unknown",
        doubts=tuple(evidence.doubts),
        strays=tuple(sorted(evidence.strays)),
    )


def _list_is_stated(log: Log) -> bool:
    """A profile shows only the backends that got work, and a parser's run may never reach them."""
    return any(
        e.message.role in ("added", "settings", "command", "heading", "unplaced", "rejected") for e in log.events
    )


def _observe(log: Log, graph: Graph, evidence: Evidence) -> None:
    for workload in workloads(log.events):
        if operator_id := operator_of(workload, graph):
            verdict = evidence.verdicts[operator_id]
            reasons = tuple(
                r
                for r in verdict.reasons
                if not r.fatal and (r.backend not in (None, workload.backend) or r.stage == "run")
            )
            answers = tuple((name, "accepts" if name == workload.backend else was) for name, was in verdict.backends)
            evidence.verdicts[operator_id] = replace(
                verdict,
                placement=workload.backend,
                fatal=False,
                reasons=reasons,
                backends=answers,
                confirmed=True,
                evidence="observed",
            )
            evidence.note(operator_id, [workload.line])
        elif all(workload.node >= len(subgraph.operators) for subgraph in graph.subgraphs):
            evidence.strays.append(workload.line)
            evidence.foreign = True


def _outcome(log: Log, prediction: Prediction, evidence: Evidence) -> Outcome:
    if log.outcome != "unknown":
        return log.outcome
    if any(verdict.fatal for verdict in evidence.verdicts.values()):
        return "fails"
    return "unknown" if prediction.outcome == "fails" else prediction.outcome
