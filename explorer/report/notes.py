"""Findings about the model as a whole, which no single refusal shows."""

from __future__ import annotations

from collections.abc import Mapping

from explorer.predict.target import Target, choices
from explorer.predict.verdict import Prediction
from explorer.report.types import Finding
from explorer.report.wording import count, listing, tally


def notes_on(prediction: Prediction, target: Target, macs: Mapping[str, int]) -> tuple[Finding, ...]:
    return tuple(filter(None, [_not_predicted(prediction, target)]))


def _not_predicted(prediction: Prediction, target: Target) -> Finding | None:
    unknown = [key for key, verdict in prediction.verdicts.items() if verdict.placement is None and not verdict.fatal]
    if not unknown:
        return None
    vendors = [name for name in target.backends if name not in choices().predicted_backends]
    if target.armnn < choices().first_predicted:
        why = f"The rules start at Arm NN {choices().first_predicted}, and {target.armnn} is older."
    elif vendors:
        why = f"There are no rules for {listing(vendors)}, which would be asked about them."
    else:
        why = f"No rule covers {tally(prediction.graph.operator(key).label for key in unknown)}."
    explanation = f"{why} A log from the device shows where they really run."
    title = f"Not predicted: {count(len(unknown), 'operator')}"
    return Finding("note", "backend" if vendors else "unknown", title, explanation, tuple(unknown), confirmed=False)
