"""The smallest family, to copy from."""

from random import Random

from tests.graphs import Case, GraphBuilder, draw


def relu(rng: Random) -> Case:
    g = GraphBuilder()
    x = draw.operand(rng, g, draw.spec(rng), constant=0.05)
    g.op("RELU", [x], out=draw.like(rng, x))
    return g.case()


def add(rng: Random) -> Case:
    g = GraphBuilder()
    left, right = draw.broadcast_pair(rng)
    x = draw.operand(rng, g, draw.spec(rng, dims=left), constant=0.1)
    y = draw.operand(rng, g, draw.like(rng, x, right), constant=0.3)
    g.op("ADD", [x, y], out=draw.like(rng, x), fused_activation_function=draw.activation(rng))
    return g.case()


GENERATORS = {"RELU": relu, "ADD": add}
