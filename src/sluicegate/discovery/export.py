"""Writes a caller's `mcp_services/` tree for an editor."""

from collections.abc import Mapping
from pathlib import Path

from sluicegate.catalog.modules import HEADER
from sluicegate.core.errors import ConfigError


def write_tree(folder: Path, files: Mapping[str, str], *, prune: bool) -> None:
    """Replace an earlier export, and `prune` what is left of it. Others' files stay."""
    try:
        found = [path for path in (folder / "mcp_services").rglob("*.ts") if not path.is_dir()]
        ours = {path for path in found if _is_generated(path)}
        wanted = {folder / name: text for name, text in files.items()}
        if theirs := sorted(wanted.keys() & set(found) - ours):
            raise ConfigError(f"{theirs[0]}: not a generated file. Move it, or export elsewhere.")
        for path in ours - wanted.keys() if prune else ():
            path.unlink()
            if not any(path.parent.iterdir()):
                path.parent.rmdir()
        for path, text in wanted.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise ConfigError(f"{error.filename or folder}: {error.strerror}.") from None


def _is_generated(path: Path) -> bool:
    return not path.is_symlink() and HEADER.strip().encode() in path.read_bytes()[:100]
