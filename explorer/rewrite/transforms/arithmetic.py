"""Operators that the delegate lacks, written in arithmetic that it has."""

from __future__ import annotations

from explorer.rewrite.draft import Op
from explorer.rewrite.emit import Emitter, require
from explorer.rewrite.registry import local


@local("square-by-mul", "SQUARE")
def square_by_mul(op: Op, emit: Emitter) -> None:
    emit.op("MUL", op.inputs[0], op.inputs[0], out=op.output)


@local("gelu-by-sigmoid", "GELU", exact=False)
def gelu_by_sigmoid(op: Op, emit: Emitter) -> None:
    """GELU's tanh form, since (1 + tanh(u)) / 2 is sigmoid(2u)."""
    (x,) = op.operands
    require(x.dtype == "FLOAT32")
    cubic = emit.op("MUL", emit.op("MUL", x, x), emit.constant([0.0713548163], "FLOAT32"))
    inner = emit.op("MUL", x, emit.op("ADD", cubic, emit.constant([1.5957691216], "FLOAT32")))
    emit.op("MUL", x, emit.op("LOGISTIC", inner), out=op.output)
