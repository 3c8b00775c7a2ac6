"""The releases on which a verdict would be different."""

from __future__ import annotations

from dataclasses import replace

from explorer.predict.predictor import Predictor
from explorer.predict.target import TFLITE, Target
from explorer.predict.verdict import Prediction
from explorer.report.types import OtherRelease


def other_releases(predictor: Predictor, target: Target, own: Prediction) -> tuple[OtherRelease, ...]:
    runs: list[tuple[tuple[str, ...], OtherRelease]] = []
    for releases in predictor.release_groups(target):
        prediction = own if target.armnn in releases else predictor.predict(replace(target, armnn=releases[0]))
        tallied = _tally(prediction)
        earlier = runs.pop()[0] if runs and runs[-1][1] == tallied else ()
        runs.append(((*earlier, *releases), tallied))
    return tuple(replace(tallied, releases=releases) for releases, tallied in runs if tallied != _tally(own))


def _tally(prediction: Prediction) -> OtherRelease:
    verdicts = prediction.verdicts.values()
    fallbacks = sum(verdict.placement == TFLITE for verdict in verdicts)
    return OtherRelease((), prediction.outcome, fallbacks, sum(verdict.fatal for verdict in verdicts))


def describe(other: OtherRelease) -> str:
    """For example "24.05 to 26.12: loads, 2 fall back"."""
    span = " to ".join(dict.fromkeys([other.releases[0], other.releases[-1]]))
    return f"{span}: {other.outcome}, {f'{other.fatal:,} fatal, ' if other.fatal else ''}{other.fallbacks:,} on TFLite"
