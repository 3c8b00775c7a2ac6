"""Follows a refusal back to what causes it, so that hundreds of them become one finding."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeAlias

from explorer.model import ABSENT, Graph, Operator, Subgraph, Tensor
from explorer.predict.verdict import Cause, Reason

if TYPE_CHECKING:
    import networkx as nx

RootKind: TypeAlias = Literal[
    "free-dimension", "data-dependent", "dynamic-range", "fp16-weights", "16x8", "element-type", "high-rank", "rule"
]

# Types that Arm NN computes in. A refusal of one of these is about the operator, not about where the type enters.
_ORDINARY_TYPES = ("FLOAT32", "INT8", "UINT8", "INT32")
_HIGH_RANK = 5


@dataclass(frozen=True)
class Root:
    """Equal roots make one finding."""

    kind: RootKind
    cause: Cause
    detail: str = ""  # The element type, or for a rule its identity.
    inputs: tuple[str, ...] = ()  # The model's inputs through which it enters, if it does.


@dataclass(frozen=True)
class Trail:
    """Where a cause enters the model, and its way from there to an operator."""

    entry: str
    operators: tuple[str, ...]


@dataclass
class Tracer:
    graph: Graph
    _flows: dict[tuple[int, str], nx.DiGraph[int]] = field(default_factory=dict)
    _inputs: dict[tuple[int, str], dict[int, tuple[str, ...]]] = field(default_factory=dict)

    def blamed(self, operator: Operator, reason: Reason) -> Tensor | None:
        """The tensor at fault. Of two whose types differ, that is the one of an unusual type."""
        operands = _operands(self.graph.subgraphs[operator.subgraph], operator)
        named = None if reason.slot is None else operands[reason.slot]
        if reason.cause != "data-type" or (named and named.dtype not in _ORDINARY_TYPES):
            return named
        return next((t for t in operands if t and t.dtype not in _ORDINARY_TYPES), named)

    def root(self, operator: Operator, reason: Reason) -> Root:
        subgraph = self.graph.subgraphs[operator.subgraph]
        tensor = self.blamed(operator, reason)
        if reason.cause == "dynamic-shape" and reason.stage == "prepare":
            sized = tensor is not None and self._computed_from_shapes(subgraph, tensor)
            return Root("free-dimension" if sized else "data-dependent", reason.cause, "" if sized else operator.label)
        if reason.stage != "run" and (scheme := _scheme(subgraph, operator, reason)):
            return scheme
        if tensor and reason.cause == "data-type" and tensor.dtype not in _ORDINARY_TYPES and reason.stage != "run":
            return Root("element-type", reason.cause, tensor.dtype, self._entering(subgraph, tensor, tensor.dtype))
        if tensor and reason.cause == "shape" and len(tensor.shape) >= _HIGH_RANK:
            return Root("high-rank", reason.cause, "", self._entering(subgraph, tensor, "rank"))
        # Two backends word one fault differently, and one rule covers many operators that are not implemented.
        shared = reason.rule if reason.stage == "run" else f"{reason.label or operator.label} {reason.stage}"
        return Root("rule", reason.cause, operator.label if reason.cause == "operator" else str(shared))

    def trail(self, root: Root, operator: Operator, reason: Reason) -> Trail | None:
        import networkx as nx

        subgraph, tensor = self.graph.subgraphs[operator.subgraph], self.blamed(operator, reason)
        if tensor is None:
            return None
        flow = self._flow(subgraph, {"element-type": root.detail, "high-rank": "rank"}.get(root.kind, "values"))
        if tensor.index not in flow:
            return None
        paths = nx.single_source_shortest_path(flow.reverse(copy=False), tensor.index)
        sources = [index for index in paths if not flow.in_degree(index)]
        start = min(sources, key=lambda index: (index not in subgraph.inputs, subgraph.tensors[index].constant, index))
        way = [subgraph.producers[index].id for index in reversed(paths[start]) if index in subgraph.producers]
        return Trail(_describe_entry(subgraph, subgraph.tensors[start]), tuple(dict.fromkeys([*way, operator.id])))

    def _flow(self, subgraph: Subgraph, carried: str) -> nx.DiGraph[int]:
        """The tensors that carry a type, a high rank or computed values, each linked to those made from it."""
        import networkx as nx

        if (subgraph.index, carried) not in self._flows:
            flow: nx.DiGraph[int] = nx.DiGraph()
            flow.add_nodes_from(tensor.index for tensor in filter(_carries(carried), subgraph.tensors))
            for operator in subgraph.operators:
                outputs = [index for index in operator.outputs if index in flow]
                if carried != "values" or operator.type != "SHAPE":  # SHAPE reads no values.
                    flow.add_edges_from((i, o) for o in outputs for i in operator.inputs if i in flow and i != o)
            self._flows[subgraph.index, carried] = flow
        return self._flows[subgraph.index, carried]

    def _entering(self, subgraph: Subgraph, tensor: Tensor, carried: str) -> tuple[str, ...]:
        """The names of the model's inputs that are connected to the tensor by what it carries."""
        if (subgraph.index, carried) not in self._inputs:
            names: dict[int, tuple[str, ...]] = {}
            entering = [index for index in subgraph.inputs if _carries(carried)(subgraph.tensors[index])]
            if entering:
                import networkx as nx

                for component in nx.weakly_connected_components(self._flow(subgraph, carried)):
                    found = tuple(subgraph.tensors[index].name for index in entering if index in component)
                    names |= dict.fromkeys(component, found)
            self._inputs[subgraph.index, carried] = names
        return self._inputs[subgraph.index, carried].get(tensor.index, ())

    def _computed_from_shapes(self, subgraph: Subgraph, tensor: Tensor) -> bool:
        """Whether its values come from tensors' shapes and constants alone, and so not from the data."""
        import networkx as nx

        flow = self._flow(subgraph, "values")
        if tensor.index not in flow:
            return False
        sources = (index for index in (tensor.index, *nx.ancestors(flow, tensor.index)) if not flow.in_degree(index))
        producers = [subgraph.producers.get(index) for index in sources]
        return all(producers) and any(producer and producer.type == "SHAPE" for producer in producers)


def _carries(carried: str) -> Callable[[Tensor], bool]:
    if carried == "values":
        return lambda tensor: not tensor.constant
    if carried == "rank":
        return lambda tensor: len(tensor.shape) >= _HIGH_RANK
    return lambda tensor: tensor.dtype == carried


def _operands(subgraph: Subgraph, operator: Operator) -> list[Tensor | None]:
    return [None if index == ABSENT else subgraph.tensors[index] for index in operator.inputs + operator.outputs]


def _describe_entry(subgraph: Subgraph, tensor: Tensor) -> str:
    if producer := subgraph.producers.get(tensor.index):
        return f"{producer.label} {producer.id}"
    return f"the {'constant' if tensor.constant else 'input'} {tensor.name!r} ({tensor.type_and_shape})"


def _scheme(subgraph: Subgraph, operator: Operator, reason: Reason) -> Root | None:
    """The quantization scheme, where that is what the operator is refused for."""
    if reason.cause == "non-constant":
        producers = (subgraph.producers.get(index) for index in operator.inputs)
        halved = any(producer and expands_fp16_weights(subgraph, producer) for producer in producers)
        return Root("fp16-weights", "non-constant") if halved else None
    if reason.cause not in ("data-type", "quantization"):
        return None
    if expands_fp16_weights(subgraph, operator):
        return Root("fp16-weights", "non-constant")
    if is_hybrid(subgraph, operator):
        return Root("dynamic-range", "quantization")
    if any(t and t.dtype == "INT16" and t.quantization for t in _operands(subgraph, operator)):
        return Root("16x8", "quantization")
    return None


def expands_fp16_weights(subgraph: Subgraph, operator: Operator) -> bool:
    sources = [subgraph.tensors[index] for index in operator.inputs[:1]] if operator.type == "DEQUANTIZE" else []
    return any(source.constant and source.dtype == "FLOAT16" for source in sources)


def is_hybrid(subgraph: Subgraph, operator: Operator) -> bool:
    """Float activations with 8-bit weights, as dynamic-range quantization leaves them."""
    inputs = [subgraph.tensors[index] for index in operator.inputs if index != ABSENT]
    weights = any(t.constant and t.quantization and t.dtype in ("INT8", "UINT8", "INT4") for t in inputs)
    return weights and any(t.dtype == "FLOAT32" and not t.constant for t in inputs)
