"""What a model is judged against: backends, a release and the delegate's options."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from explorer.errors import ExplorerError, unknown_name
from explorer.resources import data_dir, read_yaml

TFLITE = "TFLite"  # The placement of an operator that falls back.
REFERENCE = "CpuRef"  # A slow reference, so never counted as accelerated.

_TRUE, _FALSE = ("1", "true"), ("0", "false")


@dataclass(frozen=True)
class Choices:
    """The contents of rules/targets.yaml. Releases are "YY.MM", so they compare as strings."""

    default_backends: list[str]
    lab_release: str
    first_predicted: str
    exceptions_caught_from: str
    releases: Mapping[str, str | None]
    predicted_backends: list[str]
    other_backends: list[str]
    switches: list[str]
    other_options: list[str]

    @property
    def predicted_releases(self) -> list[str]:
        return [release for release in self.releases if release >= self.first_predicted]


@cache
def choices() -> Choices:
    return Choices(**read_yaml(data_dir("rules") / "targets.yaml"))


@dataclass(frozen=True)
class Target:
    backends: tuple[str, ...]
    armnn: str
    switches: frozenset[str] = frozenset()  # The delegate's switches that are on.

    def __str__(self) -> str:
        options = "".join(f", {switch}" for switch in sorted(self.switches))
        return f"{','.join(self.backends)} on Arm NN {self.armnn}{options}"


def make_target(
    backends: Sequence[str] | str | None = None, armnn: str | None = None, options: Mapping[str, object] | None = None
) -> Target:
    """Check what the user asked for. Whatever is left out takes its default."""
    return Target(
        parse_backends(choices().default_backends if backends is None else backends),
        parse_release(choices().lab_release if armnn is None else armnn),
        parse_switches(options or {}),
    )


def parse_backends(backends: Sequence[str] | str) -> tuple[str, ...]:
    known = [*choices().predicted_backends, *choices().other_backends]
    text = backends if isinstance(backends, str) else ",".join(map(str, backends))
    names = tuple(dict.fromkeys(re.findall(r"[^,\s]+", text)))
    if not names:
        raise ExplorerError(f"No backend was given. Choose from {', '.join(choices().predicted_backends)}.")
    for name in names:
        if name not in known:
            raise unknown_name("backend", name, known)
    return names


def parse_release(armnn: str) -> str:
    """Accept "23.08", "v23.08" and a patch release such as "22.05.01"."""
    text = str(armnn).strip().removeprefix("v")
    release = re.sub(r"^(\d\d\.\d\d)\.\d\d?$", r"\1", text)
    if release in choices().releases:
        return release
    if by_banner := release_of_banner(text):
        raise ExplorerError(f"Unknown Arm NN release {armnn!r}: that is a library version. Did you mean {by_banner}?")
    if number := re.fullmatch(r"(\d\d)\.(\d\d?)", release):
        month = int(number[1]) * 12 + int(number[2])
        nearest = min(choices().releases, key=lambda known: abs(int(known[:2]) * 12 + int(known[3:]) - month))
        raise unknown_name("Arm NN release", str(armnn), [nearest])
    raise unknown_name("Arm NN release", str(armnn), choices().releases)


def release_of_banner(version: str) -> str | None:
    """The oldest release that prints "ArmNN v<version>"."""
    return next((release for release, banner in choices().releases.items() if banner == version), None)


def parse_switches(options: Mapping[str, object]) -> frozenset[str]:
    for key, value in options.items():
        if key == "backends":
            raise ExplorerError("Give the backends with --backends (backends= in Python), not as an option.")
        if key not in choices().switches and key not in choices().other_options:
            raise unknown_name("delegate option", str(key), [*choices().switches, *choices().other_options])
        if key in choices().switches and str(value).lower() not in _TRUE + _FALSE:
            raise ExplorerError(f"The option {key} takes true or false, not {value!r}.")
    return frozenset(key for key in choices().switches if str(options.get(key)).lower() in _TRUE)
