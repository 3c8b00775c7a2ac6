"""In the lab, such a mean is off by over a tenth of its range, and one over a single axis by under a step."""

import pytest

from tests.graphs import GraphBuilder, Quant, Spec
from tests.helpers import report_of, rules_fired
from tests.rewrite.equivalence import assert_equivalent


def mean(shape, output_scale):
    g = GraphBuilder()
    x = g.input("INT8", shape, Quant(0.05, 0))
    g.op("MEAN", [x, g.constant([1, 2])], out=Spec("INT8", [1, 8], Quant(output_scale, 0)), keep_dims=False)
    return g


@pytest.mark.parametrize(
    ("shape", "output_scale", "backend", "clips"),
    [
        ([1, 4, 4, 8], 0.01, "CpuAcc", True),
        ([1, 4, 4, 8], 0.05, "CpuAcc", False),
        ([1, 16, 1, 8], 0.01, "CpuAcc", False),
        ([1, 4, 4, 8], 0.01, "GpuAcc", False),
    ],
)
def test_partial_means_are_clipped_on_cpuacc(tmp_path, shape, output_scale, backend, clips):
    fired = rules_fired(report_of(mean(shape, output_scale), tmp_path, backend))
    assert fired == ({"cpu-mean-clips-partial-results"} if clips else set())


def test_one_axis_cures_it():
    assert_equivalent(mean([1, 4, 4, 8], 0.01), "reduce-one-axis", backends="CpuAcc", tolerance=0.01)
