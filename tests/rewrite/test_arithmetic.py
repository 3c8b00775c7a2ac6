from tests.graphs import GraphBuilder
from tests.rewrite.equivalence import assert_equivalent, seeded


def unary(rng, kind, **options):
    g = GraphBuilder()
    shape = [rng.randint(1, 4) for _ in range(rng.randint(0, 3))]
    x = g.input("FLOAT32", [1, *shape], signature=rng.choice([None, [-1, *shape]]))
    g.op(kind, [x], out=x, **options)
    return g


@seeded
def test_square(rng):
    assert_equivalent(unary(rng, "SQUARE"), "square-by-mul", batch=2)


@seeded
def test_gelu(rng):
    tanh_form = rng.random() < 0.5
    tolerance = 1e-5 if tanh_form else 2e-2
    assert_equivalent(unary(rng, "GELU", approximate=tanh_form), "gelu-by-sigmoid", tolerance=tolerance, batch=2)
