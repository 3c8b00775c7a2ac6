import json
import subprocess
import sys

import pytest

import explorer
from tests.graphs import GraphBuilder
from tests.helpers import command, sample

HEALTHY, FAILING = sample("mobilenet_v2.int8"), sample("feather_like.fp32")


def test_the_public_surface_is_small():
    assert explorer.__all__ == ["ExplorerError", "Report", "analyze", "fix", "show"]
    assert all(callable(getattr(explorer, name)) for name in explorer.__all__)


@pytest.mark.parametrize(("model", "status", "start"), [(HEALTHY, 0, "Loads on"), (FAILING, 1, "Fails to load on")])
def test_check_leads_with_the_verdict_and_names_the_target(capsys, model, status, start):
    found, out, err = command(capsys, "check", model)
    assert (found, err) == (status, "")
    assert out.startswith(start)
    assert "GpuAcc,CpuAcc on Arm NN 23.08 (by default)" in out


def test_json_is_the_same_as_to_dict(capsys):
    _, out, _ = command(capsys, "check", FAILING, "--backends", "CpuAcc", "--armnn", "v24.02", "--format", "json")
    assert json.loads(out) == explorer.analyze(str(FAILING), backends=["CpuAcc"], armnn="24.02").to_dict()


def test_a_log_gives_the_release_unless_an_argument_does(tmp_path):
    log = tmp_path / "run.log"
    log.write_text("Info: ArmNN v33.1.0\n")
    assert explorer.analyze(HEALTHY, logs=[log]).to_dict()["target"]["armnn"] == "23.11"
    assert explorer.analyze(HEALTHY, logs=[log], armnn="25.02").to_dict()["target"]["armnn"] == "25.02"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["check"], "Give a model, a log, or both"),
        (["chekc"], "Did you mean check?"),
        (["check", "nowhere.tflite"], "nowhere.tflite: no such file"),
        (["check", HEALTHY.parent], "is a directory"),
        (["check", sample("mobilenet_v2.int8", ".log")], "it is text"),
        (["check", HEALTHY, "--log", "nowhere.log"], "nowhere.log"),
        (["check", HEALTHY, "--backends", "GpuAc"], "Did you mean GpuAcc?"),
        (["check", HEALTHY, "--backends", "cpuacc"], "Did you mean CpuAcc?"),
        (["check", HEALTHY, "--backends", ","], "No backend"),
        (["check", HEALTHY, "--armnn", "24.2"], "Did you mean 24.02?"),
        (["check", HEALTHY, "--armnn", "33.0.0"], "Did you mean 23.08?"),
        (["check", HEALTHY, "--option", "infer_output_shape=1"], "Did you mean infer-output-shape?"),
        (["check", HEALTHY, "--option", "infer-output-shape=maybe"], "true or false"),
        (["check", HEALTHY, "--option", "infer-output-shape"], "KEY=VALUE"),
        (["check", HEALTHY, "--format", "pdf"], "invalid choice"),
        (["check", HEALTHY, "-o", HEALTHY, "--force"], "one of the inputs"),
        (["explain", "GATHR"], "Did you mean GATHER?"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(capsys, arguments, words):
    status, out, err = command(capsys, *arguments)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert words in err


@pytest.mark.parametrize("target", [["--backends", "VsiNpu"], ["--backends", "EthosNAcc,CpuAcc"], ["--armnn", "21.11"]])
def test_what_has_no_rules_is_not_predicted(capsys, target):
    status, out, _ = command(capsys, "check", HEALTHY, *target, "--format", "json")
    report = json.loads(out)
    assert (status, report["outcome"], report["confirmed"]) == (0, "unknown", False)
    assert {operator["placement"] for operator in report["operators"]} == {None}
    assert report["headline"].startswith("Not predicted")


def test_an_existing_file_is_replaced_only_on_request(capsys, tmp_path):
    out = tmp_path / "report.txt"
    out.write_text("mine")
    assert command(capsys, "check", HEALTHY, "-o", out)[0] == 2
    assert out.read_text() == "mine"
    assert command(capsys, "check", HEALTHY, "-o", out, "--force")[0] == 0
    assert out.read_text().startswith("Loads")
    assert list(tmp_path.iterdir()) == [out]


def test_names_cannot_steer_the_terminal(capsys, tmp_path):
    g = GraphBuilder()
    x = g.input("FLOAT32", [2])
    g.custom("Evil\x1b[2J\x07", [x], x)
    _, out, _ = command(capsys, "check", g.write(tmp_path / "model.tflite"))
    assert "Evil\\x1b[2J\\x07" in out
    assert "\x1b" not in out


def test_check_does_not_import_the_page():
    script = f"import sys; from explorer.cli import main; main(['check', {str(HEALTHY)!r}]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "explorer.analysis" in modules
    assert not {"dash", "plotly", "ai_edge_litert", "networkx"} & set(modules)
