"""What the server needs of the page's JSON before any model is read. It imports nothing slow."""

from __future__ import annotations

import json
from typing import Any, TypeAlias

from explorer.predict.target import choices

Json: TypeAlias = dict[str, Any]

_BACKEND_LISTS = ("GpuAcc,CpuAcc", "GpuAcc", "CpuAcc", "CpuAcc,GpuAcc", "GpuAcc,CpuAcc,CpuRef", "CpuRef")


def to_json(payload: object) -> str:
    return json.dumps(payload, separators=(",", ":"), check_circular=False)


def target_choices() -> dict[str, list[str]]:
    """What the page's two menus offer."""
    return {"backends": list(_BACKEND_LISTS), "armnn": choices().predicted_releases}
