"""Predicates that hold for any operator that works element by element."""

from __future__ import annotations

from explorer.predict.conditions import Hit, Roles, predicate
from explorer.predict.node import Node, Operand
from explorer.predict.predicates.common import first, named


def empty_hit(operand: Operand) -> Hit:
    found = f"{named(operand)} is empty (shape {list(operand.shape)})"
    return Hit(found, operand, {"index": operand.shape.index(0)})


@predicate
def zero_dimension_at(node: Node, *, of: Roles) -> Hit | None:
    """Like `empty`, and gives the {index} of the first dimension of 0."""
    return next((empty_hit(operand) for operand in node.select(of) if 0 in operand.shape), None)


@predicate
def uint8_made_without_scale(node: Node) -> Hit | None:
    """The optimizer checks the scale of each layer that has no backend yet. Most constants already have one."""
    rank = len(node["output"].dims)

    def faulty(operand: Operand) -> bool:
        reshaped = len(operand.dims) < rank and node["output"].dtype != "BOOL"
        checked = operand.role == "alpha" if operand.constant else operand.is_output or reshaped
        return checked and operand.dtype == "UINT8" and operand.scale == 0

    return first(node, ("outputs", "inputs"), faulty, lambda _: "is UINT8 without a scale")


@predicate
def empty_constant(node: Node, *, of: Roles) -> Hit | None:
    return first(node, of, lambda o: o.constant and 0 in o.shape, lambda _: "is an empty constant")
