"""How to start each viewer, and how to tell that its graph is on the screen."""

import subprocess
import sys
import venv
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

HOST = "127.0.0.1"
PEERS = ("netron==9.3.8", "ai-edge-model-explorer==0.1.34")

# Model Explorer asks a registry for its latest version, and has no switch for that.
_OFFLINE_MODEL_EXPLORER = (
    "from model_explorer import cmdline, server; server._get_latest_version_from_repo = lambda url: '0'; cmdline.main()"
)


@dataclass(frozen=True)
class Viewer:
    command: list
    url: str | None  # None: the one that it prints.
    ready: str  # JavaScript, true once the graph is drawn.


def explorer(model: Path | None, port: int, peers: Path | None = None) -> Viewer:
    command = [sys.executable, "-m", "explorer", "serve", *([model] if model else []), f"--port={port}", "--no-browser"]
    screen = "explorer" if model else "start"
    ready = "document.body?.dataset.ready === 'true'" if model else "window.explorer"
    return Viewer(command, None, f"{ready} && document.body.dataset.screen === '{screen}'")


def netron(model: Path, port: int, peers: Path) -> Viewer:
    command = [peers / "bin" / "netron", model, f"--host={HOST}", f"--port={port}"]
    ready = "document.body?.classList.contains('default') && document.querySelector('.graph-node')"
    return Viewer(command, f"http://{HOST}:{port}/", ready)


def model_explorer(model: Path, port: int, peers: Path) -> Viewer:
    command = [peers / "bin" / "python", "-c", _OFFLINE_MODEL_EXPLORER, model]
    command += [f"--host={HOST}", f"--port={port}", "--no_open_in_browser"]
    url = f"http://{HOST}:{port}/?data=" + quote(f'{{"models":[{{"url":"{model}"}}]}}')
    return Viewer(command, url, "window.me_test?.renderers?.[0]?.nodesToRender?.length > 0")


VIEWERS = {"explorer": explorer, "netron": netron, "model-explorer": model_explorer}


def install_peers(folder: Path) -> None:
    """They get an environment of their own, so that their dependencies never meet ours."""
    if not (folder / "bin" / "netron").exists():
        venv.create(folder, with_pip=True)
        subprocess.run([folder / "bin" / "python", "-m", "pip", "install", "--quiet", *PEERS], check=True)
