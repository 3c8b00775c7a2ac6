"""Finds the data that ships with the package, and reads its YAML."""

from __future__ import annotations

from pathlib import Path
from typing import Any, Literal

import yaml

from explorer.errors import ExplorerError

_PACKAGE = Path(__file__).resolve().parent
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def data_dir(name: Literal["rules", "assets", "sample_models"]) -> Path:
    """The folder at the root of a checkout, else the copy inside the installed package."""
    in_checkout = _PACKAGE.parent / name
    if (_PACKAGE.parent / "pyproject.toml").is_file() and in_checkout.is_dir():
        return in_checkout
    return _PACKAGE / "_data" / name


class Entry(dict[str, Any]):
    """A YAML mapping that remembers where it was written, so that a fault in it is refused by file and line."""

    where: str

    def error(self, problem: str) -> ExplorerError:
        return ExplorerError(f"{self.where}: {problem}")

    def check_keys(self, required: set[str], optional: set[str]) -> None:
        if unknown := self.keys() - required - optional:
            raise self.error(f"unknown key {min(map(str, unknown))!r}; known: {', '.join(sorted(required | optional))}")
        if missing := required - self.keys():
            raise self.error(f"missing key {min(missing)!r}")


def read_yaml(path: Path) -> Entry:
    """Read a file whose top level is a mapping. Every mapping in it is an Entry."""

    class Loader(_Loader):  # type: ignore[misc, valid-type]
        pass

    def construct_entry(loader: Any, node: Any) -> Entry:
        entry = Entry(loader.construct_mapping(node, deep=True))
        entry.where = f"{path}:{node.start_mark.line + 1}"
        return entry

    Loader.add_constructor("tag:yaml.org,2002:map", construct_entry)
    try:
        document = yaml.load(path.read_bytes(), Loader)
    except OSError as error:
        raise ExplorerError(f"Cannot read {path}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise ExplorerError(f"{path}:{line}: not valid YAML: {error.problem}") from None
    except (yaml.YAMLError, ValueError):
        raise ExplorerError(f"{path}:1: not valid YAML text") from None
    if not isinstance(document, Entry):
        raise ExplorerError(f"{path}:1: the top level must be a mapping")
    return document
