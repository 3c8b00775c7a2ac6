"""Predicates for SOFTMAX, LOG_SOFTMAX and the normalizations."""

from __future__ import annotations

from explorer.predict.conditions import Hit, predicate
from explorer.predict.node import Node


@predicate
def softmax_output_quantization_unfit(node: Node) -> Hit | None:
    """Compute Library takes one output scale and zero point for each 8-bit type, compared exactly."""
    output = node["output"]
    if output.dtype not in ("INT8", "UINT8"):
        return None
    scale, zero_point = 1 / 256, 0
    if output.dtype == "INT8":
        scale, zero_point = (16 / 256, 127) if node.type == "LOG_SOFTMAX" else (1 / 256, -128)
    if (output.scale, output.zero_point) == (scale, zero_point) and not output.per_channel:
        return None
    found = f"its output has scale {output.scale:.9g} and zero point {output.zero_point}"
    return Hit(f"{found}, and only {scale} and {zero_point} are taken", output)
