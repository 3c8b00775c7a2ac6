"""A log reads the same however it was saved or pasted, and bad input gets one message."""

import gzip
import io
import random
import textwrap

import pytest

from explorer.errors import ExplorerError
from explorer.logs import excerpt, read_logs, runs, sources
from explorer.logs.signatures import catalogue
from explorer.report.from_log import log_findings, log_headline
from tests.logs.texts import BUILT, OPENING, PARSED, gist, load_failure, read, refusal, rejection, unsupported

CLEAN = (
    OPENING
    + rejection("GATHER")
    + unsupported("GATHER")
    + PARSED
    + load_failure("Convolution2d", "input & weight must have identical data types.")
)


def each_line(form):
    return "".join(form.format(line) + "\n" for line in CLEAN.splitlines())


PASTED = {
    "quoted": each_line("> {}"),
    "fenced": f"Output:\n```text\n{CLEAN}```\n",
    "backticks": each_line("`{}`"),
    "colours": each_line("\x1b[33m{}\x1b[0m"),
    "logcat": each_line("03-09 10:11:12.131  4021  4055 W tflite  : {}"),
    "time stamps": each_line("2024-03-09T10:11:12.131Z {}"),
    "strange prefix": each_line("<worker 3> {}"),
    "one line": CLEAN.replace("\n", " "),
    "wrapped at words": "\n".join(textwrap.fill(line, 50) for line in CLEAN.splitlines()),
    "wrapped in words": "\n".join(line[n : n + 41] for line in CLEAN.splitlines() for n in range(0, len(line), 41)),
    "stderr first": "".join(sorted(CLEAN.splitlines(True), key=lambda line: not line[:4].isupper())),
}
SAVED = {
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a bom": CLEAN.encode("utf-16-be"),
    "stray bytes": b"\xff\0\0" + CLEAN.encode().replace(b"GATHER", b"GAT\x80HER"),
    "gzip": gzip.compress(CLEAN.encode()),
}


def test_the_clean_log():
    outcome, stage, release, backends, faults = gist(read(CLEAN))
    assert (outcome, stage, release, backends) == ("fails", "load", "23.08", ("GpuAcc",))
    assert [fault for fault, _ in faults] == ["hybrid-weights", "int64-kernel-missing"]


@pytest.mark.parametrize("form", PASTED)
def test_pasted(form):
    assert gist(read(PASTED[form])) == gist(read(CLEAN))


@pytest.mark.parametrize("form", SAVED)
def test_saved_or_piped(form, tmp_path, monkeypatch):
    (tmp_path / "run.log").write_bytes(SAVED[form])
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(SAVED[form])))
    assert gist(read_logs([tmp_path / "run.log"])) == gist(read_logs(["-"])) == gist(read(CLEAN))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such file"),
        (b"", "is empty"),
        (b" \r\n\n", "is empty"),
        (b"\x1c\0\0\0TFL3" + bytes(50), "is a TFLite model"),
        (random.Random(1).randbytes(4000), "binary data"),
        (gzip.compress(CLEAN.encode())[:-30], "truncated gzip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files(content, message, tmp_path):
    if content is not None:
        (tmp_path / "run.log").write_bytes(content)
    with pytest.raises(ExplorerError, match=message):
        read_logs([tmp_path / "run.log"])


def test_the_size_limit_counts_after_decompression(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "SIZE_LIMIT", 10_000)
    (tmp_path / "run.gz").write_bytes(gzip.compress(CLEAN.encode() * 100))
    with pytest.raises(ExplorerError, match="the limit for a log"):
        read_logs([tmp_path / "run.gz"])


def test_a_long_log_keeps_a_bounded_part_and_its_failure(monkeypatch):
    monkeypatch.setattr(excerpt, "HEAD_LINES", 10)
    monkeypatch.setattr(runs, "MOST_EVENTS", 50)
    log = read(OPENING + refusal("ADD") * 1000 + load_failure("Gather", "Tensor type is not supported.") + "x\n" * 1000)
    assert (log.outcome, log.abridged, log.line_count) == ("fails", True, 2004)
    assert len(log.events) < 60
    assert len(log.lines) < 600
    assert [line.number for line in log.lines if line.kind == "fatal"] == [1004]


def test_runs_in_a_thread():
    thread = f"{OPENING}{BUILT}\nThat one works, but when I try my other model I get this:\n\n{CLEAN}"
    assert [run.outcome for run in read(thread).runs] == ["loads", "fails"]
    assert (read(thread).number, read(thread, run=1).outcome) == (2, "loads")
    with pytest.raises(ExplorerError, match="no run 3: the log holds runs 1 to 2"):
        read(thread, run=3)


def test_a_thread_names_the_failures_of_its_other_runs():
    thread = CLEAN + OPENING + load_failure("Gather", "Tensor type is not supported.")
    for run, causes in ((None, ["quantization", "data-type"]), (1, ["quantization"])):
        findings = log_findings(read(thread, run), None, ())
        assert [finding.cause for finding in findings if finding.severity == "fatal"] == causes


def test_no_text_crashes_the_reader():
    draw = random.Random(7)
    patterns = [p for entry in (*catalogue().signatures, *catalogue().reasons) for p in entry.patterns]
    fillers = ["", " ", "0", "7", "²", "9" * 5000, "GpuAcc", "CONSTANT", "ADD", "{}", "{x}", "\n", "\0", "\ud800", "'"]
    fillers += [literal for pattern in patterns[::9] for literal in pattern.literals]
    for _ in range(300):
        lines = ["".join(part + draw.choice(fillers) for part in p.literals) for p in draw.choices(patterns, k=6)]
        lines += draw.choices(CLEAN.splitlines(), k=3)
        draw.shuffle(lines)
        log = read("\n".join(line[: draw.choice([None, None, 30])] for line in lines))
        findings = log_findings(log, None, ())
        assert log_headline(log, findings)
        assert (log.outcome == "fails") == any(fault.severity == "fatal" for fault in log.faults)
        assert all(1 <= line <= log.line_count for finding in findings for line in finding.lines)
