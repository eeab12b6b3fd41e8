"""Finds the repository's top-level folders, which a wheel carries inside the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = _PACKAGE / "_shipped" if (_PACKAGE / "_shipped").is_dir() else _PACKAGE.parent.parent


def shipped(path: str) -> Path:
    return _ROOT / path
