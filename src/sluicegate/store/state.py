"""Everything that outlasts a process: the database and the keys."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sluicegate.core.errors import ConfigError
from sluicegate.store.database import Database, sqlite_url
from sluicegate.store.keys import Keys
from sluicegate.store.migrate import migrate


@dataclass(frozen=True, slots=True)
class State:
    database: Database
    keys: Keys


@contextlib.contextmanager
def open_state(
    folder: Path, database_url: str | None, keys_dir: Path | None, *, read_only: bool = False
) -> Iterator[State]:
    """With `read_only`, nothing is created or migrated, so a reviewer's access is enough."""
    file = folder / "sluicegate.db"
    keys = Keys(keys_dir or folder / "keys")
    if database_url is None and read_only and not file.exists():
        raise ConfigError(f"{file}: no such file. Nothing has run with this configuration yet.")
    if database_url is None and not read_only:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not file.exists():
                if not any(folder.iterdir()):  # ours alone: keep its keys and log out of git
                    (folder / ".gitignore").write_text("*\n")
                file.touch(mode=0o600)
        except OSError as error:
            raise ConfigError(f"state_dir: cannot use {folder}: {error.strerror}.") from error
    with contextlib.closing(Database(database_url or sqlite_url(file))) as database:
        if not read_only:
            keys.ensure()
            migrate(database)
        yield State(database, keys)
