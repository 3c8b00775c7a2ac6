"""The page as a Dash app, without the parts of Dash that it does not use: they would double the time to start."""

from __future__ import annotations

import contextlib
import importlib
import re
import sys
from types import ModuleType
from typing import Any

from flask import Flask

from explorer.resources import data_dir
from explorer.view.shell import fill_shell, import_map, stylesheet

_UNUSED_SCRIPTS = re.compile(r'<script src="[^"]*/dash/(dcc/|html/|dash_table/|deps/polyfill)[^"]*"></script>')


def _import_dash() -> Any:
    """Dash imports Plotly's Figure only to annotate a component that we never use, so it gets a stand-in."""
    stand_in = ModuleType("plotly.graph_objects")
    vars(stand_in)["Figure"] = object
    sys.modules.setdefault(stand_in.__name__, stand_in)
    try:
        with contextlib.suppress(ImportError, AttributeError):  # A later Dash may want more of it.
            return importlib.import_module("dash")
    finally:
        if sys.modules[stand_in.__name__] is stand_in:
            del sys.modules[stand_in.__name__]
    return importlib.import_module("dash")


def add_page(server: Flask) -> None:
    dash = _import_dash()
    import dash_cytoscape

    class Page(dash.Dash):  # type: ignore[misc, name-defined]
        def _setup_plotlyjs(self) -> None:
            """The viewer loads plotly.js itself, when a chart is first shown."""

        def interpolate_index(self, **parts: str) -> Any:
            return super().interpolate_index(**parts | {"scripts": _UNUSED_SCRIPTS.sub("", parts["scripts"])})

    app = Page(
        __name__,
        server=server,
        assets_folder=str(data_dir("assets")),
        include_assets_files=False,
        title="Arm NN Explorer",
        update_title="",
        index_string=fill_shell(
            head=f"<style>{stylesheet()}</style>{import_map()}",
            graph="{%app_entry%}",
            scripts='{%config%}{%scripts%}{%renderer%}<script type="module">import "explorer/main-served.js";</script>',
        ),
    )
    # The viewer feeds this component itself; see assets/js/cytoscape.js.
    app.layout = dash_cytoscape.Cytoscape(
        id="cytoscape", layout={"name": "preset"}, autoRefreshLayout=False, style={"width": "100%", "height": "100%"}
    )
