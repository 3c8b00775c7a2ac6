"""The tool, route, release, backends and options that a run shows."""

from __future__ import annotations

import re
from collections import Counter

from explorer.errors import ExplorerError
from explorer.logs.attempts import group_attempts
from explorer.logs.runs import Transcript
from explorer.predict.target import DELEGATE, choices, parse_switches, routes_for

_OPTION = re.compile(r"""([a-z][a-z0-9-]{2,40})["']? ?: ?(?:"([^"]{0,200})"|'([^']{0,200})'|([^;"'\[\]}]{1,200}))""")
_COMPUTE = re.compile(r"(?:^| )(?:-c|--compute)[ =]([\w,]{1,80})")
_EXECUTOR = re.compile(r" (?:-T|--tflite-executor)[ =]?(\w+)| (-D|--armnn-tflite-delegate)\b")
_MODEL_FORMAT = re.compile(r" (?:-m|--model-path)[ =]\S{0,400}\.(\w+)")
# A later tool in this list says more than an earlier one.
_TOOLS = ("delegate", "opaque delegate", "TfLite parser", "ONNX parser", "Python", "benchmark_model", "ExecuteNetwork")


def tool_of(run: Transcript) -> str | None:
    tools = {event.message.signature.tool for event in run.events}
    return next((tool for tool in reversed(_TOOLS) if tool in tools), None)


def route_of(run: Transcript) -> str | None:
    """A route's own messages say more than the command line."""
    tools = {event.message.signature.tool for event in run.events}
    if spoke := [name for name, route in choices().routes.items() if not tools.isdisjoint(route.log_tools)]:
        return spoke[0]
    commands = [e.message.text for e in run.having("command") if e.message.signature.tool == "ExecuteNetwork"]
    if not commands or commands[-1].rstrip().endswith("\\"):  # The rest of a continued line is not at hand.
        return None
    if executor := _EXECUTOR.search(commands[-1]):
        return "parser" if executor[1] == "parser" else DELEGATE
    model = _MODEL_FORMAT.search(commands[-1])
    # Unless told otherwise, ExecuteNetwork takes the format's parser.
    return next((name for name in routes_for(model[1] if model else "tflite") if name != DELEGATE), None)


def version_of(run: Transcript) -> str | None:
    return next((event.message.fields.get("version") for event in run.having("banner")), None)


def given_options(run: Transcript) -> dict[str, str]:
    """As the command line or the code gives them, with "backends". The last word before the run counts."""
    began = next((e.line for e in run.having("created", "refusal", "declined", "partition", "failure")), run.last_line)
    before: dict[str, str] = {}
    after: dict[str, str] = {}
    for line, message in run.having("command", "settings", "heading"):
        found = {key: "".join(values).strip() for key, *values in _OPTION.findall(message.text)}
        if message.role == "heading":
            found = {"backends": message.fields.get("backend", "")}
        elif computes := _COMPUTE.findall(message.text):
            found["backends"] = ",".join(computes)  # `-c A B` keeps only A.
        (before if line <= began else after).update(found)
    return after | before


def valid_options(given: dict[str, str]) -> dict[str, str]:
    valid = {}
    for key, value in given.items():
        try:
            parse_switches({key: value})
        except ExplorerError:
            continue
        valid[key] = value
    return valid


def requested_backends(run: Transcript) -> list[str]:
    return re.findall(r"\w+", given_options(run).get("backends", ""))


def backends_of(run: Transcript) -> tuple[str, ...] | None:
    """From the most direct evidence that there is."""
    dropped = {event.message.fields.get("backend") for event in run.having("dropped")}
    added = [event.message.fields.get("backend", "") for event in run.having("added")]
    preferred = [name for e in run.having("unplaced") for name in e.message.fields.get("backends", "").split()]
    known = [*choices().predicted_backends, *choices().other_backends]
    for listed in (added, preferred, requested_backends(run)):
        if usable := tuple(dict.fromkeys(name for name in listed if name in known and name not in dropped)):
            return usable
    return _backends_that_answered(run) or None


def _backends_that_answered(run: Transcript) -> tuple[str, ...]:
    attempts = group_attempts(run.events, None)
    answered = [[refusal.message.fields.get("backend", "") for refusal in attempt.refusals] for attempt in attempts]
    # Each listed backend refuses, in order, before "not supported by any specified backend".
    for attempt, backends in zip(attempts, answered, strict=True):
        if attempt.falls_back and backends and all(backends):
            return tuple(backends)
    ran = Counter(layer.backend for net in run.meter.measurements().networks for layer in net.layers)
    ran = Counter({name: n for name, n in ran.items() if name in choices().predicted_backends})
    if not ran:
        return ()
    first = next((backends for backends in answered if backends and all(backends)), [])
    return tuple(dict.fromkeys([*first, *(name for name, _ in ran.most_common())]))
