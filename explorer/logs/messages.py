"""Recognises one message: which signature it has, what fills its holes, and what its reason means."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from explorer.logs.names import backend_of, names
from explorer.logs.patterns import squeeze
from explorer.logs.signatures import OPENING_LENGTH, Role, Signature, catalogue, fill

LONGEST_MESSAGE = 2000  # Characters; the rest of a longer one is ignored.
_SOURCE_BEFORE = re.compile(
    r"^(?:\w{1,20}Error: ?)?(?:(?:ERROR )?in \S{1,200} \S{1,300}:\d{1,6}: ?|\S{0,300}lite/\S{1,80}\.(?:cc|h):\d{1,6} )?"
)
_ENOUGH = 16  # Characters of a reason, without its spaces, that tell it from the others.
_THROWER = re.compile(r"at function Parse([A-Z]\w{1,40})|^([A-Z]\w{1,40})Layer:")
_WRAPPER_AFTER = re.compile(r"\) caught from \w{1,20}\.| at function ")


@dataclass(frozen=True, slots=True, eq=False)
class Message:
    """Shared by identical lines, so it holds no line number."""

    signature: Signature
    text: str
    fields: Mapping[str, str]
    reason: Signature | None  # What the {reason} inside it is, if that is known.
    weight: int  # How much of the text was recognised.

    @property
    def role(self) -> Role:
        return "failure" if self.signature.role == "symptom" and self.reason else self.signature.role

    @property
    def layer(self) -> str:
        return self.fields.get("layer", "")

    @property
    def explained_by(self) -> Signature:
        return self.signature if self.signature.speaker else self.reason or self.signature

    @property
    def meaning(self) -> str:
        return fill(self.explained_by.meaning, self.fields)


def recognise(text: str, starts_before: int | None = None) -> Message | None:
    text = text[:LONGEST_MESSAGE]
    squeezed = squeeze(text)
    if not catalogue().openings.search(squeezed[: None if starts_before is None else starts_before + OPENING_LENGTH]):
        return None
    for pattern, signature in [(p, s) for key, p, s in catalogue().ranked if key in squeezed]:
        fields = pattern.match(text, squeezed, starts_before)
        if fields is not None and signature.applies(fields):
            return explain(signature, text, fields, pattern.weight)
    return None


def explain(signature: Signature, text: str, fields: dict[str, str], weight: int = 0) -> Message:
    """Tidy the fields, and look up the reason among them."""
    reason = None
    if signature.layer:
        fields["layer"] = signature.layer
    if signature.role == "thrown":
        fields.setdefault("reason", text)
    if given := fields.get("reason"):
        if signature.role in ("symptom", "exception", "thrown") and (thrower := _THROWER.search(given)):
            fields.setdefault("layer", thrower[1] or thrower[2])
        if signature.role == "refusal" and (backend := backend_of(given)):
            fields["backend"] = backend
        # Where in the library's source it was raised means nothing to the reader.
        fields["reason"] = _WRAPPER_AFTER.split(_SOURCE_BEFORE.sub("", " ".join(given.split())))[0]
        reason, inner, reason_weight = _find_reason(fields)
        fields, weight = inner | fields, weight + reason_weight
        if not fields["reason"] and signature.role != "refusal":
            del fields["reason"]
    if dtype := fields.get("dtype"):
        fields["dtype"] = names().element_types.get(dtype, dtype)
    return Message(signature, text, fields, reason, weight)


def _find_reason(fields: dict[str, str]) -> tuple[Signature | None, dict[str, str], int]:
    squeezed = squeeze(fields["reason"])
    for reason in catalogue().reasons:
        for pattern in reason.patterns:
            inner = pattern.match(fields["reason"], squeezed)
            if inner is not None and reason.applies(inner | fields):
                return reason, inner, pattern.weight
    return _find_cut_reason(squeezed, fields), {}, 0


def _find_cut_reason(squeezed: str, fields: dict[str, str]) -> Signature | None:
    """A line that was cut short can still end with enough of a known reason."""
    for reason in catalogue().reasons:
        for pattern in reason.patterns:
            start = squeezed.rfind(pattern.key[:_ENOUGH])
            if (
                len(pattern.key) > _ENOUGH
                and start >= 0
                and pattern.key.startswith(squeezed[start:])
                and reason.applies(fields)
            ):
                return reason
    return None
