"""It loads but is slow."""

import pytest

import explorer
from tests.logs.texts import BUILT, OPENING, PARSED, load_failure, unsupported

BENCHMARK = (
    "INFO: Inference timings in us: Init: 2450000, First inference: 90000, Warmup (avg): 5, Inference (avg): 1.5e+04\n"
)


def executions(*times):
    return "".join(f"Info: Execution time: {ms:.2f} ms.\n" for ms in times)


@pytest.fixture
def report_on(tmp_path):
    def analyze(text):
        (tmp_path / "run.log").write_text(text)
        return explorer.analyze(logs=[tmp_path / "run.log"]).to_dict()

    return analyze


@pytest.mark.parametrize(
    ("text", "load", "first", "steady"),
    [
        (BUILT, 16.4, None, None),
        (BUILT + executions(80), 16.4, 80, None),
        (BUILT * 2 + executions(80, 20, 4, 1, 5, 2), 20.3, 100, 6),
        (BUILT * 2 + executions(80, 20, 4), 20.3, None, None),
        (unsupported("WHILE") + BUILT + executions(80, 20), 16.4, None, None),
        (BUILT + executions(80, 9) + BENCHMARK, 2450, 90, 15),
        (BUILT + executions(1) + "Info: Inference time: 30.00 ms\nInfo: Inference time: 4.00 ms\n", 16.4, 30, 4),
    ],
)
def test_the_three_times_are_told_apart_and_none_is_invented(report_on, text, load, first, steady):
    report = report_on(OPENING + text)
    assert report["log"]["times_ms"] == pytest.approx({"load": load, "first": first, "steady": steady})
    assert [f["severity"] for f in report["findings"] if f["title"].startswith("Loading")] == ["note"]


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("backends:CpuAcc", ["set-threads"]),
        ("backends:GpuAcc", ["cache-gpu-kernels", "tune-gpu-kernels"]),
        ("backends:GpuAcc;cached-network-filepath:k.bin", ["tune-gpu-kernels"]),
    ],
)
def test_advice_suits_the_backends_and_the_options_already_set(report_on, options, advice):
    (note,) = report_on(f"External delegate options: [{options}]\n" + OPENING + BUILT + BENCHMARK)["findings"]
    assert note["title"] == "Loading takes 2.45 s, the first inference 90 ms, each later one 15 ms"
    assert [rewrite["id"] for rewrite in note["rewrites"]] == advice


def test_a_failure_gets_no_advice_on_speed(report_on):
    report = report_on(OPENING + BUILT + PARSED + load_failure("Gather", "Tensor type is not supported."))
    assert [finding["severity"] for finding in report["findings"]] == ["fatal"]
