import numpy as np

from tests.graphs import GraphBuilder, Spec
from tests.rewrite.equivalence import assert_equivalent, seeded


def weights(rng, *shape, dtype="float32"):
    return np.random.default_rng(rng.randrange(1000)).uniform(-1, 1, shape).astype(dtype)


def types(result):
    return [op.type for op in result.judged.draft.ops()]


@seeded
def test_computed_weights(rng):
    g, units, depth = GraphBuilder(), rng.randint(2, 5), rng.randint(2, 5)
    w = g.op("DEQUANTIZE", [g.constant(weights(rng, units, depth, dtype="float16"))], Spec("FLOAT32", [units, depth]))
    for kind in ["COS", *rng.sample(["NEG", "SQUARE", "TANH"], rng.randint(0, 2))]:
        w = g.op(kind, [w], w)
    g.op("FULLY_CONNECTED", [g.input("FLOAT32", [1, depth]), w, None], Spec("FLOAT32", [1, units]))
    assert types(assert_equivalent(g, "fold-constants")) == ["FULLY_CONNECTED"]


@seeded
def test_arithmetic_on_a_static_shape(rng):
    g, shape = GraphBuilder(), [rng.randint(1, 4) for _ in range(3)]
    x = g.input("FLOAT32", shape)
    sizes = g.op("UNPACK", [g.op("SHAPE", [x], Spec("INT32", [3]), out_type="INT32")], [Spec("INT32")] * 3, num=3)
    merged = g.op("MUL", sizes[:2], Spec("INT32"))
    target = g.op("PACK", [sizes[2], merged], Spec("INT32", [2]), values_count=2)
    flat = g.op("RESHAPE", [x, target], Spec("FLOAT32", [1, 1], signature=[-1, -1]))
    g.op("TANH", [flat], Spec("FLOAT32", [shape[2], shape[0] * shape[1]]))
    assert types(assert_equivalent(g, "fold-constants")) == ["RESHAPE", "TANH"]


def test_a_small_constant_is_not_blown_up_where_its_operator_is_delegated():
    g = GraphBuilder()
    x = g.input("FLOAT32", [200, 200])
    row = g.op("SQUARE", [g.constant([1.0, 2.0], shape=[1, 200])], Spec("FLOAT32", [1, 200]))
    g.op("ADD", [x, g.op("TILE", [row, g.constant([200, 1])], x)], x)
    assert types(assert_equivalent(g, "fold-constants")) == ["TILE", "ADD"]


@seeded
def test_tied_embeddings(rng):
    g, words, depth = GraphBuilder(), rng.randint(2, 6), rng.randint(2, 6)
    table = g.constant(weights(rng, words, depth))
    rows = g.op("GATHER", [table, g.input("INT32", [3])], Spec("FLOAT32", [3, depth]))
    g.op("FULLY_CONNECTED", [rows, table, None], Spec("FLOAT32", [3, words]))
    gather, dense = assert_equivalent(g, "unshare-weights").judged.draft.ops()
    assert gather.inputs[0].data is dense.inputs[1].data
