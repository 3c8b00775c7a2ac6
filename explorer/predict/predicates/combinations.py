"""Predicates about operators that load one by one, but not side by side in a partition."""

from __future__ import annotations

from explorer.model import Operator
from explorer.predict.conditions import Hit, predicate
from explorer.predict.node import Operand, Site
from explorer.predict.predicates.pad_folding import _foldable, _pads_with_zero, _pool_axes, _pool_folds

# GpuAcc's code for these takes each of its tensors for a whole one, never a view of another.
_NEED_WHOLE_TENSORS = (
    "ABS", "BATCH_MATMUL", "CAST", "EXP", "LOG", "LOGICAL_AND", "LOGICAL_NOT", "LOGICAL_OR", "NEG", "RSQRT", "SIN",
    "SQRT",
)  # fmt: skip
_FUSABLE = ("RELU", "RELU6", "RELU_N1_TO_1", "TANH", "LOGISTIC", "HARD_SWISH", "LEAKY_RELU", "ELU")
_LOWEST = {"FLOAT32": float("-inf"), "INT8": -128, "UINT8": 0}


def _gpu_can_view(parts: list[Operand], whole: Operand) -> bool:
    return all((part.shape[-2:], part.quantization) == (whole.shape[-2:], whole.quantization) for part in parts)


def _needs_whole_tensors(site: Site, operator: Operator) -> bool:
    on_gpu = site.shares_partition(operator) and site.placements[operator.id] == "GpuAcc"
    return on_gpu and operator.type in _NEED_WHOLE_TENSORS


@predicate
def split_view_taken_for_whole(site: Site) -> Hit | None:
    parts = site.node.select(["outputs"])
    for part in parts if _gpu_can_view(parts, site.node["input"]) else ():
        for reader in site.readers(part):
            if _needs_whole_tensors(site, reader):
                return Hit(f"{reader.type} {reader.id} reads straight from a part of its input", part)
    return None


def _private_writer(site: Site, part: Operand) -> Operator | None:
    """The operator of this partition that computes the part, if nothing but this one operand uses it."""
    writer, index = site.producer(part), site.tensor(part).index
    if not writer or not site.shares_partition(writer) or writer.type in ("SPLIT", "SPLIT_V"):
        return None
    subgraph = site.graph.subgraphs[writer.subgraph]
    becomes_constant = writer.type == "DEQUANTIZE" and subgraph.tensors[writer.inputs[0]].constant
    uses = sum(reader.inputs.count(index) for reader in site.readers(part)) + (index in subgraph.outputs)
    return writer if uses == 1 and not becomes_constant else None


@predicate
def joined_view_taken_for_whole(site: Site) -> Hit | None:
    """The parts become views of the output all together or not at all."""
    parts = site.node.select(["inputs"])
    writers = [writer for part in parts if (writer := _private_writer(site, part))]
    for writer in writers if len(writers) == len(parts) and _gpu_can_view(parts, site.node["output"]) else ():
        if _needs_whole_tensors(site, writer):
            return Hit(f"{writer.type} {writer.id} writes straight into a part of its output", site.node["output"])
    return None


def _pads_with_lowest(site: Site, pad: Operator) -> bool:
    operand = site.node["input"]
    stored: tuple[float, ...] | None = (operand.zero_point if pad.type == "PAD" else 0,)
    if pad.type == "PADV2":
        stored = site.graph.subgraphs[pad.subgraph].tensors[pad.inputs[2]].values
    return stored == (_LOWEST.get(operand.dtype),)


@predicate
def pool_window_within_folded_pad(site: Site) -> Hit | None:
    found = _foldable(site, ("PAD", "PADV2", "MIRROR_PAD"))
    if found is None:
        return None
    pad, amounts = found
    takes_maximum = site.node.type == "MAX_POOL_2D"
    folds = _pads_with_lowest(site, pad) if takes_maximum else _pads_with_zero(site, pad) and _pool_folds(site, pad)
    for (window, *own), added in zip(_pool_axes(site.node), amounts, strict=True):
        if folds and window <= max(map(sum, zip(own, added, strict=True))):
            return Hit(f"the {pad.type} before it adds a border as wide as its window of {window}", site.node["input"])
    return None


@predicate
def activation_on_other_backend(site: Site) -> Hit | None:
    """The only reader is an activation that this backend would fuse, though the other accelerated one took it."""
    output, subgraph = site.node["output"], site.graph.subgraphs[site.operator.subgraph]
    readers = site.readers(output)
    if len(readers) != 1 or site.tensor(output).index in subgraph.outputs or not site.shares_partition(readers[0]):
        return None
    reader = readers[0]
    fusable = reader.type in _FUSABLE and subgraph.tensors[reader.outputs[0]].quantization == output.quantization
    if fusable and {site.placements[reader.id], site.placements[site.operator.id]} == {"GpuAcc", "CpuAcc"}:
        return Hit(f"the {reader.type} after it runs on {site.placements[reader.id]}", output)
    return None
