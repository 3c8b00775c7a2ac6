"""The comparison must be able to fail: each kind of falsified recording is caught."""

import pytest

from explorer.samples import samples
from tests.graphs import GraphBuilder, Spec
from tests.graphs.judge import judge_case, judge_model
from tests.graphs.recordings import FOLDER
from tests.graphs.shrink import keep_operators
from tests.lab.probe import read_recording

LOADS = {"outcome": "loads", "partitions": [["0:0"]], "dynamic": [], "rejected": {}, "fails_alone": {}}


def chain(*kinds):
    g = GraphBuilder()
    x = g.input("FLOAT32", [1, 4])
    for kind in kinds:
        x = g.op(kind, [x], out=Spec("FLOAT32", [1, 4]))
    return g.case()


@pytest.mark.parametrize(
    ("change", "kinds"),
    [
        ({}, []),
        ({"rejected": {"0:0": []}}, ["placement"]),
        ({"partitions": []}, ["partitions"]),
        ({"outcome": "throws"}, ["outcome"]),
        ({"outcome": "refused", "dynamic": ["0:0"]}, ["dynamic missed"]),
        ({"outcome": "throws", "fails_alone": {"0:0": ["RuntimeError: no"]}}, ["fatal missed"]),
        ({"outcome": "crashes", "fails_alone": {"0:0": ["Assertion `x' failed."]}}, []),
    ],
)
def test_a_falsified_recording_disagrees(change, kinds):
    judgement = judge_case(chain("RELU"), {"CpuAcc": LOADS | change})
    assert [fault.kind for fault in judgement.disagreements] == kinds


@pytest.mark.parametrize(
    ("key", "line", "kind"),
    [
        ("rejected", "WARNING: X: not supported by armnn: something else", "message"),
        ("fails_alone", "RuntimeError: something else", "fatal message"),
    ],
)
def test_other_words_disagree(key, line, kind):
    sample = samples()[0]
    run = read_recording(FOLDER / "models" / f"{sample.name}.truth.json.gz")["GpuAcc"]
    run[key] = {name: [line] for name in run[key]}
    assert {fault.kind for fault in judge_model(sample.model, {"GpuAcc": run}).disagreements} == {kind}


def test_shrinking_turns_a_dropped_operators_result_into_an_input():
    assert keep_operators(chain("RELU", "TANH", "ABS"), [1, 2]) == chain("TANH", "ABS")
