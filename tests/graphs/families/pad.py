"""PAD, PADV2 and MIRROR_PAD."""

from functools import partial
from random import Random

from tests.graphs import Case, GraphBuilder, draw


def pad(kind: str, rng: Random) -> Case:
    g = GraphBuilder()
    x = draw.operand(rng, g, draw.spec(rng, dims=draw.shape(rng, 0, 5)), constant=0.08)
    padded = rng.choice((0, 0.4, 0.4, 0.7, 1))
    limits = [(size if kind == "MIRROR_PAD" else 2) * draw.chance(rng, padded) for size in x.shape]
    amounts = [rng.randint(0, limit) for limit in limits for _ in "ab"]
    paddings = g.constant(amounts, dtype="INT64" if draw.chance(rng, 0.12) else "INT32", shape=[len(x.shape), 2])
    inputs, options = [x, paddings], {}
    if kind == "PADV2":
        inputs.append(draw.operand(rng, g, draw.like(rng, x, rng.choice(([], [1])), requantize=0), constant=0.85))
    if kind == "MIRROR_PAD":
        options["mode"] = rng.choice(("REFLECT", "SYMMETRIC"))
    g.op(kind, inputs, out=draw.like(rng, x, requantize=0.15), **options)
    return g.case()


GENERATORS = {kind: partial(pad, kind) for kind in ("PAD", "PADV2", "MIRROR_PAD")}
