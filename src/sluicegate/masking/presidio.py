"""Presidio's recognizers, as checks on a candidate.

`import presidio_analyzer` takes seconds and 100 MB, because the package imports spaCy and every
recognizer that it has. The ones used here need none of that. So their own files are run as
private modules, and a package answers only for the names that are asked of it. `sys.modules` is
not touched: other code in the process gets the ordinary Presidio.
"""

import builtins
import importlib.machinery
import importlib.util
import re
import threading
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

_ROOT = "presidio_analyzer"
_RECOGNIZERS = f"{_ROOT}.predefined_recognizers"
_EXPORT = re.compile(r"^from (\S+) import (?:\(([^)]*)\)|(.*))", re.MULTILINE)
_loading = threading.Lock()


@cache
def recognizer_names() -> list[str]:
    """Those that can judge a candidate offline. The one for emails would fetch a list."""
    return [
        name
        for name, home in _exports(_RECOGNIZERS).items()
        if (".country_specific." in home or ".generic." in home)
        and name != "EmailRecognizer"
        and "validate_result(" in _path(home).read_text(encoding="utf-8")
    ]


@cache
def recognizer_check(name: str) -> Callable[[str], bool]:
    """Whether the recognizer accepts a candidate. Its `analyze` is not used: that fails open."""
    with _loading:
        recognizer = getattr(_module(_RECOGNIZERS), name)()

    def check(candidate: str) -> bool:
        try:
            accepted = recognizer.validate_result(candidate) is not False
            return accepted and not recognizer.invalidate_result(candidate)
        except (ValueError, IndexError):  # too short for its checksum, or a letter for a digit
            return False

    return check


def _path(module: str) -> Path:
    spec = importlib.util.find_spec(_ROOT)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(_ROOT)
    path = Path(spec.origin).parent.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def _exports(package: str) -> dict[str, str]:
    """The names that a package imports, each with the module that it comes from."""
    source = re.sub("#.*", "", _path(package).read_text(encoding="utf-8"))
    return {
        name: importlib.util.resolve_name(home, package)
        for home, *names in _EXPORT.findall(source)
        for name in re.findall(r"\w+", "".join(names))
    }


@cache
def _module(name: str) -> ModuleType:
    module, path = ModuleType(name), _path(name)
    if name == f"{_ROOT}.nlp_engine":
        vars(module)["NlpArtifacts"] = None  # recognizers name it in annotations only
    elif path.name == "__init__.py":
        vars(module)["__getattr__"] = lambda key: getattr(_module(_exports(name)[key]), key)
    else:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        importlib.machinery.SourceFileLoader(name, str(path)).exec_module(module)
    return module


def _import(
    name: str, scope: Any = None, local: Any = None, names: Sequence[str] = (), level: int = 0
) -> ModuleType:
    if level:
        name = importlib.util.resolve_name("." * level + name, scope["__name__"].rpartition(".")[0])
    if name.partition(".")[0] == _ROOT:
        return _module(name)
    return builtins.__import__(name, scope, local, names)
