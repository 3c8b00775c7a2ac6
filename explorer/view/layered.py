"""Places boxes that already have a layer: their order, their x, and a lane for each edge that skips layers."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

_GAP = 26
_SWEEPS = 4
_LANE_WEIGHT = 6.0  # Lanes pull harder than boxes, which keeps long edges straight.

# One place in a layer: its width (0 for a lane), and the places in the layer above that lead to it.
Slot: TypeAlias = tuple[int, tuple[int, ...]]
Layer: TypeAlias = tuple[Slot, ...]


@dataclass(frozen=True)
class Placement:
    xs: list[int]  # Each box's centre.
    lanes: list[list[int]]  # Each edge's x in every layer that it skips.


def place(ranks: list[int], widths: list[int], edges: list[tuple[int, int]]) -> Placement:
    """Every edge must lead to a higher rank."""
    layers: list[list[tuple[int, list[int]]]] = [[] for _ in range(max(ranks, default=-1) + 1)]

    def add_slot(rank: int, width: int, above: list[int]) -> int:
        layers[rank].append((width, above))
        return len(layers[rank]) - 1

    slots = [add_slot(rank, width, []) for rank, width in zip(ranks, widths, strict=True)]
    lanes = []
    for source, target in edges:
        above, lane = slots[source], []
        for rank in range(ranks[source] + 1, ranks[target]):
            above = add_slot(rank, 0, [above])
            lane.append((rank, above))
        layers[ranks[target]][slots[target]][1].append(above)
        lanes.append(lane)

    xs = _place_layers([tuple((width, tuple(above)) for width, above in layer) for layer in layers])
    return Placement(
        [xs[rank][slot] for rank, slot in zip(ranks, slots, strict=True)],
        [[xs[rank][slot] for rank, slot in lane] for lane in lanes],
    )


def _place_layers(layers: list[Layer]) -> list[tuple[int, ...]]:
    """Cut wherever a layer has one slot. A transformer's blocks then repeat, and are placed once."""
    if len(layers) < 2:
        return list(_place_segment(tuple(layers)))
    cuts = sorted({0, len(layers) - 1, *(rank for rank, layer in enumerate(layers) if len(layer) == 1)})
    xs: list[tuple[int, ...]] = []
    for first, last in pairwise(cuts):
        xs[first:] = _place_segment(tuple(layers[first : last + 1]))
    return xs


@lru_cache(maxsize=512)
def _place_segment(layers: tuple[Layer, ...]) -> tuple[tuple[int, ...], ...]:
    ups = [[above for _, above in layer] for layer in layers]
    downs: list[list[list[int]]] = [[[] for _ in layer] for layer in layers]
    for rank in range(1, len(layers)):
        for slot, above in enumerate(ups[rank]):
            for parent in above:
                downs[rank - 1][parent].append(slot)

    xs = [_spread(layer, [0.0] * len(layer), [1.0] * len(layer), list(range(len(layer)))) for layer in layers]

    def settle(rank: int, *, look_up: bool, look_down: bool, reorder: bool) -> None:
        layer = layers[rank]
        if len(layer) < 2:
            return  # A cut stays at 0, so that segments line up.
        wishes, weights = [], []
        for slot, (width, _) in enumerate(layer):
            near = [(rank - 1, other) for other in ups[rank][slot]] if look_up and rank else []
            near += [(rank + 1, other) for other in downs[rank][slot]] if look_down else []
            pulls = [(xs[r][s], 1.0 if width or layers[r][s][0] else _LANE_WEIGHT) for r, s in near]
            pulls = pulls or [(xs[rank][slot], 0.01)]
            weights.append(sum(weight for _, weight in pulls))
            wishes.append(sum(x * weight for x, weight in pulls) / weights[-1])
        order = sorted(range(len(layer)), key=lambda slot: (wishes[slot] if reorder else 0, xs[rank][slot]))
        xs[rank] = _spread(layer, wishes, weights, order)

    ranks = range(len(layers))
    for _ in range(_SWEEPS // 2):
        for rank in ranks:
            settle(rank, look_up=True, look_down=False, reorder=True)
        for rank in reversed(ranks):
            settle(rank, look_up=False, look_down=True, reorder=True)
    for _ in range(_SWEEPS):
        for rank in (*ranks, *reversed(ranks)):
            settle(rank, look_up=True, look_down=True, reorder=False)
    return tuple(tuple(round(x) for x in layer) for layer in xs)


def _spread(layer: Layer, wishes: list[float], weights: list[float], order: list[int]) -> list[float]:
    """The positions nearest to the wishes that keep the order and do not overlap (pool adjacent violators)."""
    offsets = [0.0]
    for left, right in pairwise(order):
        offsets.append(offsets[-1] + (layer[left][0] + layer[right][0]) / 2 + _GAP)
    pools: list[tuple[float, float, int]] = []  # Mean, weight, number of slots.
    for slot, offset in zip(order, offsets, strict=False):
        mean, weight, count = wishes[slot] - offset, weights[slot], 1
        while pools and pools[-1][0] > mean:
            left_mean, left_weight, left_count = pools.pop()
            mean = (mean * weight + left_mean * left_weight) / (weight + left_weight)
            weight, count = weight + left_weight, count + left_count
        pools.append((mean, weight, count))
    xs = [0.0] * len(layer)
    means = (mean for mean, _, count in pools for _ in range(count))
    for slot, offset, mean in zip(order, offsets, means, strict=False):
        xs[slot] = mean + offset
    return xs
