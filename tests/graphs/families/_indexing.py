"""Random choices for the families slice, gather, pad and reduce."""

from random import Random

from tests.graphs import draw


def dimensions(rng: Random, low: int, high: int, *, empty: float = 0.0) -> list[int]:
    """Like draw.shape, but now and then with a dimension of a real model's size, or of 0."""
    dims = draw.shape(rng, low, high)
    if dims and draw.chance(rng, 0.2):
        dims[rng.randrange(len(dims))] = rng.choice((16, 17, 64))
    if dims and draw.chance(rng, empty):
        dims[rng.randrange(len(dims))] = 0
    return dims
