"""The Dash app: the page, its Cytoscape component, and the few routes that the viewer calls."""

from __future__ import annotations

import logging
import mimetypes
import socket
from importlib.resources import files
from typing import cast
from urllib.parse import parse_qsl, urlsplit

import dash
import dash_cytoscape
from flask import Blueprint, Flask, Response, current_app, request, send_file
from werkzeug.serving import BaseWSGIServer, make_server

from explorer.errors import ExplorerError
from explorer.resources import data_dir
from explorer.view.payload import to_json
from explorer.view.session import Session
from explorer.view.shell import fill_shell, stylesheet

HOST = "127.0.0.1"
DEFAULT_PORT = 8050
_LOCAL_NAMES = ("127.0.0.1", "localhost", "::1")
_POLICY = (
    "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "frame-ancestors 'none'"
)

api = Blueprint("explorer", __name__)


def _session() -> Session:
    return cast(Session, current_app.extensions["explorer"])


def _json(payload: object, status: int = 200) -> Response:
    return Response(to_json(payload), status, {"Cache-Control": "no-store"}, mimetype="application/json")


@api.before_app_request
def refuse_other_sites() -> Response | None:
    """Any port is allowed in Host, since an SSH tunnel may use another one at its near end."""
    if urlsplit(f"//{request.host}").hostname not in _LOCAL_NAMES:
        return _json({"error": "This server answers only to localhost."}, 403)
    if request.headers.get("Origin", f"http://{request.host}") != f"http://{request.host}":
        return _json({"error": "This server answers only to its own page."}, 403)
    return None


@api.after_app_request
def keep_the_page_local(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


@api.errorhandler(ExplorerError)
def bad_input(error: ExplorerError) -> Response:
    return _json({"error": str(error)}, 400)


@api.get("/api/greeting")
def greeting() -> Response:
    return _json(_session().greeting())


@api.get("/api/view")
def view() -> Response:
    return _json(_session().view(request.args))


@api.get("/api/result")
def result() -> Response:
    return _json(_session().result(request.args))


@api.get("/api/comparison")
def comparison() -> Response:
    return _json(_session().comparison([dict(parse_qsl(source)) for source in request.args.getlist("column")]))


@api.put("/api/files")
def upload() -> Response:
    return _json({"key": _session().files.receive(request.args.get("name", ""), request.stream)})


@api.post("/api/fixes")
def start_fix() -> Response:
    return _json({"key": _session().start_fix(request.args)})


@api.get("/api/fixes/<key>")
def fix_state(key: str) -> Response:
    return _json(_session().fixes.state(key))


@api.get("/api/fixes/<key>/model")
def fixed_model(key: str) -> Response:
    file = _session().fixes.file(key)
    return send_file(file.path, "application/octet-stream", as_attachment=True, download_name=file.name)


@api.get("/plotly.js")
def plotly_script() -> Response:
    return send_file(str(files("plotly") / "package_data" / "plotly.min.js"))


def create_app(session: Session) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Some systems say text/plain, and browsers refuse such modules.
    server = Flask(__name__, static_folder=None)
    server.extensions["explorer"] = session
    server.register_blueprint(api)
    app = dash.Dash(
        __name__,
        server=server,  # type: ignore[arg-type]  # Dash documents this, and annotates it wrongly.
        assets_folder=str(data_dir("assets")),
        include_assets_files=False,
        title="Arm NN Explorer",
        update_title="",
        index_string=fill_shell(
            head=f"<style>{stylesheet()}</style>",
            graph="{%app_entry%}",
            scripts='{%config%}{%scripts%}{%renderer%}<script type="module" src="/assets/js/main-served.js"></script>',
        ),
    )
    # The viewer feeds this component itself; see assets/js/cytoscape.js.
    app.layout = dash_cytoscape.Cytoscape(
        id="cytoscape", layout={"name": "preset"}, autoRefreshLayout=False, style={"width": "100%", "height": "100%"}
    )
    return server


def bind(app: Flask, port: int | None) -> BaseWSGIServer:
    """Listen on loopback. A busy port is an error only if it was asked for."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        listener = socket.create_server((HOST, DEFAULT_PORT if port is None else port))
    except (OSError, OverflowError) as error:
        if port is not None:
            why = "ports go from 0 to 65535" if isinstance(error, OverflowError) else "it is in use or reserved"
            raise ExplorerError(f"Cannot listen on port {port}: {why}. Choose another, or leave out --port.") from None
        listener = socket.create_server((HOST, 0))
    with listener:
        return make_server(HOST, listener.getsockname()[1], app, threaded=True, fd=listener.fileno())
