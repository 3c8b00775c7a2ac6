"""Random choices that the families share. Each favours what real models hold and still reaches the odd corners."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, TypeVar

import numpy as np

from tests.graphs.builder import GraphBuilder, Quant, Spec, Tensor

T = TypeVar("T")

DTYPES = {"FLOAT32": 6, "INT8": 4, "UINT8": 3, "INT16": 2, "INT32": 3, "INT64": 2, "FLOAT16": 1, "BOOL": 1}
RANKS = {0: 1, 1: 2, 2: 3, 3: 3, 4: 5, 5: 2, 6: 1}
ACTIVATIONS = {"NONE": 8, "RELU": 2, "RELU6": 2, "RELU_N1_TO_1": 1, "TANH": 1, "SIGN_BIT": 0.3}
QUANTIZED = ("INT8", "UINT8", "INT16")
SCALES = (1 / 256, 1 / 128, 0.02, 0.05, 0.1, 0.5)


def chance(rng: Random, probability: float) -> bool:
    return rng.random() < probability


def weighted(rng: Random, weights: Mapping[T, float]) -> T:
    return rng.choices(list(weights), list(weights.values()))[0]


def dtype(rng: Random, among: Sequence[str] = tuple(DTYPES)) -> str:
    return weighted(rng, {name: DTYPES.get(name, 1) for name in among})


def rank(rng: Random, low: int = 0, high: int = 6) -> int:
    return weighted(rng, {number: RANKS.get(number, 1) for number in range(low, high + 1)})


def shape(rng: Random, low: int = 0, high: int = 6) -> list[int]:
    """A shape whose rank is from low to high."""
    return [rng.choice((1, 1, 2, 2, 3, 4, 5)) for _ in range(rank(rng, low, high))]


def broadcastable(rng: Random, full: Sequence[int]) -> list[int]:
    """A shape that broadcasts to the given one: the same, shorter, or with some dimensions of 1."""
    dims = list(full[rng.randint(0, len(full)) :] if chance(rng, 0.4) else full)
    return [1 if chance(rng, 0.5) else dim for dim in dims] if chance(rng, 0.4) else dims


def broadcast_pair(rng: Random, low: int = 0, high: int = 6) -> tuple[list[int], list[int]]:
    full = shape(rng, low, high)
    first, second = broadcastable(rng, full) if chance(rng, 0.2) else full, broadcastable(rng, full)
    return (second, first) if chance(rng, 0.3) else (first, second)


def axis(rng: Random, of_rank: int) -> int:
    """An axis, sometimes counted from the end."""
    return rng.randrange(max(of_rank, 1)) - (of_rank if chance(rng, 0.3) else 0)


def activation(rng: Random) -> str:
    return weighted(rng, ACTIVATIONS)


def per_tensor(rng: Random, kind: str) -> Quant:
    zero_points = {"INT8": (0, -128, -3, 5), "UINT8": (0, 128, 120)}.get(kind, (0,))
    return Quant(rng.choice(SCALES), rng.choice(zero_points))


def per_channel(rng: Random, dims: Sequence[int], along: int) -> Quant:
    return Quant([rng.choice(SCALES) for _ in range(dims[along])], 0, along % len(dims))


def quant(
    rng: Random, kind: str, dims: Sequence[int] = (), *, none: float = 0.08, channel: float = 0.04
) -> Quant | None:
    """For 8 and 16-bit integers: mostly per tensor, sometimes absent, and sometimes per channel if given a shape."""
    if kind not in QUANTIZED or chance(rng, none):
        return None
    if dims and chance(rng, channel):
        return per_channel(rng, dims, rng.randrange(len(dims)))
    return per_tensor(rng, kind)


def spec(rng: Random, kind: str | None = None, dims: Sequence[int] | None = None) -> Spec:
    """Draws whatever is not given, and the quantization."""
    kind = kind or dtype(rng)
    dims = shape(rng) if dims is None else dims
    return Spec(kind, dims, quant(rng, kind, dims))


def like(rng: Random, other: Spec, dims: Sequence[int] = (), *, requantize: float = 0.3) -> Spec:
    """The same type with another shape (none, for an output), and sometimes another scale."""
    if other.quant is None:
        return Spec(other.dtype, dims)
    keep = isinstance(other.quant.scale, int | float) and not chance(rng, requantize)
    return Spec(other.dtype, dims, other.quant if keep else per_tensor(rng, other.dtype))


def operand(rng: Random, graph: GraphBuilder, of: Spec, *, constant: float = 0.2, values: Any = (1, 2, 3)) -> Tensor:
    """An input of the graph or, with the given probability, a constant filled with the values."""
    if chance(rng, constant):
        return graph.constant(values, of.quant, dtype=of.dtype, shape=of.shape)
    return graph.input(of.dtype, of.shape, of.quant, of.signature)


def parameter(rng: Random, graph: GraphBuilder, values: Any, *, constant: float = 0.9, int64: float = 0.1) -> Tensor:
    """Integers that steer an operator, such as axes or paddings: usually a constant INT32."""
    kind = "INT64" if chance(rng, int64) else "INT32"
    if chance(rng, constant):
        return graph.constant(values, dtype=kind)
    return graph.input(kind, np.shape(values))
