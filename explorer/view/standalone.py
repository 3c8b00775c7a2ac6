"""The explorer as one HTML document that needs no server and no network."""

from __future__ import annotations

import base64
import gzip
import itertools
import time
from collections.abc import Callable
from importlib.metadata import distribution
from pathlib import Path

from explorer.report.types import Report
from explorer.view.payload import Pool, log_payload, model_payload, result_payload
from explorer.view.shell import fill_shell, import_map, stylesheet
from explorer.view.wire import Json, target_choices, to_json

# What results for other targets may cost. The nearest come first, and the page marks those that are left out.
_EXTRA_BYTES = 3_000_000
_EXTRA_SECONDS = 4.0

_POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data: blob:"
_LIBRARIES = (
    ("dash", "deps/react@18*.min.js"),
    ("dash", "deps/react-dom@18*.min.js"),
    ("dash_cytoscape", "dash_cytoscape.min.js"),
)


def standalone_page(report: Report, judge: Callable[[str, str], Report]) -> str:
    """`judge(backends, armnn)` gives the report for another target."""
    payload = {"model": model_payload(report), "log": log_payload(report), **_results(report, judge)}
    packed = base64.b64encode(gzip.compress(to_json(payload).encode(), 6, mtime=0)).decode()
    return fill_shell(
        head=f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}"><style>{stylesheet()}</style>'
        + import_map(),
        graph="",
        scripts=f'<script type="text/plain" id="payload">{packed}</script>'
        + "".join(f"<script>{_library(*library)}</script>" for library in _LIBRARIES)
        + '<script type="module">import "explorer/main-embedded.js";</script>',
    )


def _results(report: Report, judge: Callable[[str, str], Report]) -> Json:
    """`results` maps "backends release" to a result whose values are positions in `parts`: most repeat."""
    parts: Pool[str] = Pool()

    def pooled(report: Report) -> dict[str, int]:
        return {field: parts.add(to_json(value)) for field, value in result_payload(report).items()}

    own = (",".join(report.target.backends), report.target.armnn)
    results = {" ".join(own): pooled(report)}
    offered = target_choices()
    targets = itertools.product(
        dict.fromkeys([own[0], *offered["backends"]]), dict.fromkeys([own[1], *reversed(offered["armnn"])])
    )
    size_limit = sum(map(len, parts.positions)) + _EXTRA_BYTES
    deadline = time.monotonic() + _EXTRA_SECONDS
    for target in sorted(targets, key=lambda target: (target[1] != own[1], target[0] != own[0]))[1:]:
        if report.graph is None or time.monotonic() > deadline or sum(map(len, parts.positions)) > size_limit:
            break
        results[" ".join(target)] = pooled(judge(*target))
    return {"choices": offered, "opening": " ".join(own), "results": results, "parts": list(parts.positions)}


def _library(package: str, pattern: str) -> str:
    """Found without importing the package, which is slow."""
    folder = Path(str(distribution(package).locate_file(package)))
    if not folder.is_dir() or not (found := sorted(folder.glob(pattern))):
        raise FileNotFoundError(f"{package} has no {pattern}")
    return found[-1].read_text(encoding="utf-8").replace("</script", "<\\/script")
