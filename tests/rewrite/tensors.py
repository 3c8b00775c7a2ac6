"""Random tensors for the tests of rewrites that move elements."""

from tests.graphs import GraphBuilder, Quant, Spec

MOVABLE = ("FLOAT32", "INT8", "INT32")


def sizes(rng, low, high, smallest=1):
    return [rng.randint(smallest, 4) for _ in range(rng.randint(low, high))]


def spec(dtype, shape, free=False):
    """With `free`, the first dimension is a free batch."""
    signature = [-1, *shape[1:]] if free else None
    return Spec(dtype, list(shape), quant=Quant(0.05, -3) if dtype == "INT8" else None, signature=signature)


def tensor(g, dtype, shape, free=False):
    wanted = spec(dtype, shape, free)
    return g.input(dtype, wanted.shape, wanted.quant, signature=wanted.signature)


def single(kind, dtype, shape, result, *constants, free=False, **options):
    """A model of one operator, which reads an input and these INT32 constants."""
    g = GraphBuilder()
    operands = [tensor(g, dtype, shape, free), *map(g.constant, constants)]
    g.op(kind, operands, out=spec(dtype, result, free), **options)
    return g
